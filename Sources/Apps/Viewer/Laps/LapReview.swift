import Projects
import Support
import Tracks

/// Which two laps the window compares, and the result. It is separate from the drawing, and needs no video.
struct LapReview {
    /// One lap of one of the study's logs.
    struct Pick: Equatable {
        /// The index of the log in `LapStudy.entries`.
        let entry: Int
        let number: Int
    }

    /// What a click on the Laps page asks for.
    enum Action: Equatable {
        /// Study this lap of the rider's.
        case choose(number: Int)
        /// Compare with this lap. In a scene with a video, it becomes the ghost.
        case compare(Pick)
        /// Go to the place that the chosen lap reaches after so many seconds.
        case go(elapsed: Double)
    }

    let study: LapStudy
    /// The rider's lap that is being studied.
    private(set) var row: LapSheet.Row
    /// The lap that was asked for as the other lap, if any.
    private(set) var wanted: Pick?
    /// The lap that `row` is compared with.
    private(set) var other = Pick(entry: 0, number: 0)
    private(set) var report: Result<LapReport, Failure> = .failure(Failure("no laps have been compared"))

    /// If the rider has no lap of that `number`, the best lap is studied that is not the other lap itself. The other
    /// lap is that of the driver named `ghost`, or else of the first ghost.
    init(_ study: LapStudy, number: Int? = nil, ghost: String? = nil) {
        let ghosts: [(name: String, pick: Pick)] = study.entries.enumerated().flatMap { index, entry in
            entry.drivers.compactMap { driver in
                driver.lap.flatMap(entry.sheet.row).map { (driver.name, Pick(entry: index, number: $0.lap.number)) }
            }
        }
        let (sheet, friend) = (study.entries[0].sheet, study.entries.dropFirst().first)
        let wanted =
            (ghosts.first { $0.name == ghost } ?? ghosts.first)?.pick
            ?? friend.map { Pick(entry: 1, number: $0.sheet.reference.lap.number) }
        let best = sheet.reference
        let isBestTaken = wanted == nil || wanted == Pick(entry: 0, number: best.lap.number)
        row =
            sheet.rows.first { $0.lap.number == number } ?? (isBestTaken ? sheet.best(besides: best.lap) : nil) ?? best
        (self.study, self.wanted) = (study, wanted)
        update()
    }

    mutating func choose(number: Int) {
        guard number != row.lap.number, let chosen = row(of: Pick(entry: 0, number: number)) else { return }
        row = chosen
        update()
    }

    mutating func compare(with pick: Pick) {
        wanted = pick
        update()
    }

    private func row(of pick: Pick) -> LapSheet.Row? {
        study.entries.dropFirst(pick.entry).first?.sheet.rows.first { $0.lap.number == pick.number }
    }

    /// A lap is not compared with itself, but with the best of the rider's other laps.
    private mutating func update() {
        let asked = wanted == Pick(entry: 0, number: row.lap.number) ? nil : wanted
        let best = study.entries[0].sheet.best(besides: row.lap) ?? row
        other = asked ?? Pick(entry: 0, number: best.lap.number)
        do {
            report = .success(
                try LapReport.comparing(
                    row, with: row(of: other) ?? best, of: study.entries[other.entry].owner,
                    on: study.circuits[row.lap.isReversed]))
        } catch {
            report = .failure(error)
        }
    }
}

extension LapReview {
    /// The numbers of the two laps as JSON, for the window's log.
    var logged: String { "[\(row.lap.number), \(other.number)]" }
}
