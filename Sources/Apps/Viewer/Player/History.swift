/// The states before and after the present one, for undo and redo.
struct History<State: Equatable> {
    private var past: [State] = []
    private var future: [State] = []
    /// Whether changes still join the last step, as those of one drag do.
    private var isStepOpen = false

    var canUndo: Bool { !past.isEmpty }
    var canRedo: Bool { !future.isEmpty }

    /// Changes make one step until `endStep`.
    mutating func record(from old: State, to new: State) {
        guard old != new else { return }
        if !isStepOpen { past.append(old) }
        (future, isStepOpen) = ([], true)
    }

    /// A step that ends where it began is forgotten.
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
