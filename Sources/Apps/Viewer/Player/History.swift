/// Stores earlier states for undo, and undone states for redo.
struct History<State: Equatable> {
    private var past: [State] = []
    private var future: [State] = []
    /// Whether new changes are merged into the last undo step, as they are during a drag.
    private var isStepOpen = false

    var canUndo: Bool { !past.isEmpty }
    var canRedo: Bool { !future.isEmpty }

    /// Records a change. All changes until `endStep` form one undo step.
    mutating func record(from old: State, to new: State) {
        guard old != new else { return }
        if !isStepOpen { past.append(old) }
        (future, isStepOpen) = ([], true)
    }

    /// Ends the current undo step. The step is discarded if its changes cancel each other out.
    mutating func endStep(at present: State) {
        if isStepOpen, past.last == present { past.removeLast() }
        isStepOpen = false
    }

    mutating func undo(from present: State) -> State? {
        endStep(at: present)
        guard let earlier = past.popLast() else { return nil }
        future.append(present)
        return earlier
    }

    mutating func redo(from present: State) -> State? {
        guard let later = future.popLast() else { return nil }
        past.append(present)
        return later
    }
}
