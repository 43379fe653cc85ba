import Geometry
import Settings
import Support

/// A speedometer whose dial spans 270°, with the speed written in the middle.
struct SpeedGauge {
    static let size = Vector2(280, 280)

    /// The current speed, in metres a second.
    let speed: Double?
    /// The dial reaches at least this speed, in metres a second.
    let top: Double
    let units: HUDSettings.Units

    func shapes(on face: GaugeFace) -> [FlatShape] {
        let most = max(units.speedFigure(top), 15)
        let step: Double = [5, 10, 20, 40, 50, 100, 200].first { most / $0 <= 7 } ?? (most / 700).rounded(.up) * 100
        let count = (most / step).rounded(.up).integer(in: 1...7)
        func place(_ share: Double, radius: Double) -> Vector2 {
            let direction = Angle.degrees(270 * share - 135).direction
            return Self.size / 2 + Vector2(direction.x, -direction.y) * radius
        }
        func arc(to share: Double) -> [[Vector2]] {
            let pieces = (72 * share).rounded(.up).integer(in: 1...72)
            return [(0...pieces).map { place(share * Double($0) / Double(pieces), radius: 122) }]
        }
        let ticks: [[Vector2]] = (0...2 * count).map { tick in
            let share = Double(tick) / Double(2 * count)
            return [place(share, radius: 111), place(share, radius: tick.isMultiple(of: 2) ? 105 : 109)]
        }
        let numbers: [FlatShape] = (0...count).map { tick in
            let spot = place(Double(tick) / Double(count), radius: 85)
            return face.caption((Double(tick) * step).fixed(0), spot.x, spot.y, size: 15, .centre)
        }
        let dial: [FlatShape] = [
            face.disc, face.lines(arc(to: 1), GaugeFace.groove, width: 12),
            face.lines(ticks, GaugeFace.caption, width: 2),
            face.caption(units.speedUnit, 140, 238, size: 24, .centre),
        ]
        let figure = speed.map(units.speedFigure)
        let filled = figure.map {
            face.lines(arc(to: min($0 / (step * Double(count)), 1)), GaugeFace.accent, width: 12)
        }
        let reading = face.text(
            figure?.fixed(0) ?? GaugeFace.blank, 140, 142, size: most < 99 ? 72 : most < 990 ? 60 : 46, .centre)
        return [.group(dial + numbers), filled, reading].compactMap { $0 }
    }
}
