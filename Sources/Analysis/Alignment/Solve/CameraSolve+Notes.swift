import Geometry
import Settings
import Support
import World

extension CameraSolve {
    /// What was found, and where the picture failed.
    package func notes(for settings: SceneSettings) -> [Note] {
        [gapNote, foundLensNote, wrongLensWarning, mountingNote(settings), heightNote(settings)].compactMap { $0 }
    }

    /// The lens's span, and twice its standard deviation.
    package var fieldOfView: (span: Angle, margin: Angle?) {
        (
            span(timesFocal: 1),
            foundLens.map { (span(timesFocal: 1 - $0.deviation) - span(timesFocal: 1 + $0.deviation)) }
        )
    }

    private func span(timesFocal factor: Double) -> Angle {
        var lens = lens
        lens.focal = lens.focal * factor
        return lens.fieldOfView(width: track.size.width)
    }

    private var gapNote: Note? {
        guard !gaps.isEmpty else { return nil }
        var places = gaps.prefix(8).map { gap in
            let (from, to) = (gap.lowerBound.trimmed(places: 1), gap.upperBound.trimmed(places: 1))
            return from == to ? "at \(from) s" : "from \(from) s to \(to) s"
        }
        if gaps.count > places.count { places.append("in \((gaps.count - places.count).counted("more place"))") }
        return .note(
            "the picture does not tell how the camera moves \(places.joined(separator: ", ")); the logs stand in")
    }

    private var foundLensNote: Note? {
        fieldOfView.margin.map {
            .note(
                "camera.fov is \(fieldOfView.span.degrees.fixed(1))°, give or take \($0.degrees.fixed(1))°, by the picture"
            )
        }
    }

    /// A focal length that is too long makes the picture's turns too small, by the same factor.
    private var wrongLensWarning: Note? {
        let gain = summary.turn_gain
        guard abs(gain - 1) > 0.08, (0.3...3).contains(gain) else { return nil }
        return .warning(
            "the logs turn \(gain.fixed(2)) times as far as the picture, so the lens probably spans nearer "
                + "\(span(timesFocal: 1 / gain).degrees.fixed(0))° than \(fieldOfView.span.degrees.fixed(0))°; "
                + "run `curbside calibrate`")
    }

    private func mountingNote(_ settings: SceneSettings) -> Note? {
        guard let found = track.foundMounting else { return nil }
        let angles = Attitude.mountingKeys.filter { _, angle in
            (found[keyPath: angle] - settings.camera.mounting[keyPath: angle]).signed.magnitude > .degrees(1)
        }.map { "\($0.key) = \(found[keyPath: $0.angle].degrees.fixed(1))" }
        guard !angles.isEmpty else { return nil }
        return .note(
            "the direction of travel in the picture shows \(angles.joined(separator: ", ")), which is allowed for")
    }

    private func heightNote(_ settings: SceneSettings) -> Note? {
        guard let metres = foundHeight?.metres, abs(metres / settings.camera.height - 1) > 0.1 else { return nil }
        return .note("the picture shows the camera \(metres.fixed(2)) m over the road, which is allowed for")
    }
}

extension Attitude {
    /// The scene's key for each angle of a mounting.
    package static var mountingKeys: [(key: SettingKey, angle: KeyPath<Attitude, Angle>)] {
        [("camera.yaw", \.heading), ("camera.pitch", \.pitch), ("camera.roll", \.roll)]
    }
}
