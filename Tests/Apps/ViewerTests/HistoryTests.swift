import Testing

@testable import Viewer

struct HistoryTests {
    private var history = History<Int>()

    @Test mutating func aDragIsOneStep() {
        for value in 0..<5 { history.record(from: value, to: value + 1) }
        history.endStep(at: 5)
        history.record(from: 5, to: 9)
        #expect(history.undo(from: 9) == 5)
        #expect(history.undo(from: 5) == 0)
        #expect(history.undo(from: 0) == nil)
        #expect(history.redo(from: 0) == 5)
        #expect(history.redo(from: 5) == 9)
        #expect(!history.canRedo)
    }

    @Test mutating func aNewChangeEndsRedo() {
        history.record(from: 0, to: 1)
        #expect(history.undo(from: 1) == 0)
        history.record(from: 0, to: 2)
        #expect(history.redo(from: 2) == nil)
    }

    @Test mutating func aDragBackToItsStartLeavesNothingToUndo() {
        history.record(from: 0, to: 1)
        history.record(from: 1, to: 0)
        history.endStep(at: 0)
        #expect(!history.canUndo)
    }
}
