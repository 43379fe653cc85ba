import Geometry
import Support
import Tracks

/// A gauge of the rider's time gap to another lap. A green bar extends to the right for time gained, and a red bar
/// extends to the left for time lost.
struct DeltaGauge {
    static let size = Vector2(480, 96)
    /// The gap at which the bar is half full, in seconds. For larger gaps the bar approaches its end but never reaches
    /// it.
    private static let halfway = 1.0

    /// The time gap, which is positive when the rider is behind.
    let gap: TimeSpan?
    /// The name and the time of the other lap.
    let rival: String
    let time: TimeSpan?

    func shapes(on face: GaugeFace) -> [FlatShape] {
        let (middle, reach, level) = (Self.size.x / 2, Self.size.x / 2 - 20, 72.0)
        let fixed: [FlatShape] = [
            face.plate, face.bar(from: middle - reach, to: middle + reach, y: level, height: 14, GaugeFace.groove),
            face.caption(FlatText.shortened(rival, toEms: 6.5), 20, 34),
            face.caption(time?.lapTime ?? "", Self.size.x - 20, 34, .right),
        ]
        let zero = face.lines([[Vector2(middle, level - 11), Vector2(middle, level + 11)]], .white, width: 2.5)
        guard let gap else { return [.group(fixed), zero, face.text(GaugeFace.blank, middle, 34, size: 40, .centre)] }
        let color = GaugeFace.color(ofGap: gap)
        let end = middle - reach * gap.seconds / (abs(gap.seconds) + Self.halfway)
        let figure = gap.signed(places: abs(gap.seconds) < 99.99 ? 2 : 0)
        return [
            .group(fixed), face.bar(from: middle, to: end, y: level, height: 14, color), zero,
            face.text(figure, middle, 34, size: 40, .centre, color: color),
        ]
    }
}
