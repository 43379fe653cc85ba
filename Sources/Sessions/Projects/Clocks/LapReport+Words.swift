import Geometry
import Planning
import Settings
import Support
import Tracks

// The text of a comparison of two laps, which the table, the plot and the window share. Each figure is rounded to what
// the logs can support.
extension LapReport {
    /// `driver` is whose the other lap is, or nil if it is the rider's.
    package func title(driver: String?) -> String {
        "Lap \(lap.number) against \(driver.map { "\($0)'s " } ?? "")lap \(other.number): \(gap.signed(places: 3)) s"
    }

    /// The seconds lost in a corner, with a sign.
    package func loss(in corner: CornerReport) -> String { TimeSpan.seconds(corner.lost).signed(places: places) }

    /// A sentence that says how far the corners' times can be trusted.
    package var precision: String { "A corner's time is good to about \(uncertainty.fixed(places)) s." }

    /// What to say in place of `worst` when that is empty.
    package var acquittal: String {
        corners.isEmpty ? "The course has no corners." : "No corner loses more than the logs' noise could explain."
    }
}

extension CornerReport {
    package var side: String { corner.turn.radians > 0 ? "right" : "left" }

    /// The metres from the line at which each lap starts to brake, rounded to `brakingStep`. The two are rounded
    /// together, so that they differ by `brakesEarlier`.
    package var brakingPoints: (own: Double?, other: Double?) {
        func rounded(_ pass: Pass) -> Double? {
            pass.braking.map { ($0.distance / brakingStep).rounded() * brakingStep }
        }
        guard let mine = rounded(own), let theirs = rounded(other), let brakesEarlier,
            abs(theirs - brakesEarlier - mine) <= brakingStep
        else { return (rounded(own), rounded(other)) }
        return (theirs - brakesEarlier, theirs)
    }

    /// Both laps' braking point, lowest speed, exit speed and distance driven, in that order, with no units.
    package func figures(in units: HUDSettings.Units) -> [(own: String, other: String)] {
        func pair(_ both: (Double?, Double?), _ figure: (Double) -> Double) -> (own: String, other: String) {
            (both.0.map(figure)?.fixed(0) ?? "-", both.1.map(figure)?.fixed(0) ?? "-")
        }
        return [
            pair(brakingPoints, units.lengthFigure), pair((own.lowestSpeed, other.lowestSpeed), units.speedFigure),
            pair((own.exitSpeed, other.exitSpeed), units.speedFigure),
            pair((own.driven, other.driven), units.lengthFigure),
        ]
    }

    /// The cause of the loss as a phrase, such as `brakes 15 m earlier`. Nil if there is no cause.
    package func reason(in units: HUDSettings.Units) -> String? {
        func slower(_ speed: (Pass) -> Double) -> String {
            let shortfall = speed(other) - speed(own)
            return units.speedFigure(shortfall) >= 0.5 ? units.speed(shortfall) + " slower" : "slower"
        }
        switch cause {
        case nil: return nil
        case .braking:
            return brakesEarlier.map { "brakes \(units.distance($0)) earlier" } ?? "brakes where the other lap does not"
        case .entry: return "slower on the way in"
        case .apex: return slower(\.lowestSpeed) + " at the apex"
        case .exit: return slower(\.exitSpeed) + " on the way out"
        case .line:
            let extra = own.driven - other.driven
            return extra >= 1 ? "a line \(units.distance(extra)) longer" : "a longer line"
        case .start: return "a standing start"
        case .pits: return "through the pits"
        case .route: return "the laps take different roads"
        case .previousLap: return "a slow start, carried over from the lap before"
        }
    }
}
