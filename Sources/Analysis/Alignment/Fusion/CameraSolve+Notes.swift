import Geometry
import Settings
import Support
import World

extension CameraSolve {
    /// A warning names at most this many gaps.
    private static let gapsNamed = 6
    /// A solved value is reported in a note only if it differs from the scene's setting by more than these limits. The
    /// limits for the height and the focal length are fractions of the value.
    private static let notableAngle = Angle.degrees(1)
    private static let notableHeight = 0.1
    private static let notableFocal = 0.08

    /// Notes on what the solve measured, and warnings about where the picture was unusable.
    package func notes(for keys: SolverInputs.Keys) -> [Note] {
        gapWarnings + [lensNote, wrongLensWarning, mountingNote(keys), heightNote(keys)].compactMap { $0 }
    }

    /// The horizontal field of view. `margin` is twice its standard deviation, or nil if the lens was not measured.
    package var fieldOfView: (span: Angle, margin: Angle?) {
        (span(timesFocal: 1), report.focalDeviation.map { span(timesFocal: 1 - $0) - span(timesFocal: 1 + $0) })
    }

    private func span(timesFocal factor: Double) -> Angle {
        var lens = lens
        lens.focal = lens.focal * factor
        return lens.fieldOfView(width: track.size.width)
    }

    /// One warning for each reason that caused a gap.
    private var gapWarnings: [Note] {
        SolveReport.Reason.allCases.compactMap { reason in
            let gaps = report.gaps.filter { $0.reason == reason }
            guard !gaps.isEmpty else { return nil }
            var places = gaps.prefix(Self.gapsNamed).map { gap in
                let (from, to) = (gap.seconds.lowerBound.trimmed(places: 1), gap.seconds.upperBound.trimmed(places: 1))
                return from == to ? "at \(from) s" : "from \(from) s to \(to) s"
            }
            if gaps.count > places.count { places.append("in \((gaps.count - places.count).counted("more place"))") }
            return .warning(
                "the camera follows the logs alone \(places.joined(separator: ", ")), because \(reason.rawValue)"
                    + reason.advice)
        }
    }

    private var lensNote: Note? {
        fieldOfView.margin.map {
            .note(
                "the picture shows that camera.fov is \(fieldOfView.span.degrees.fixed(1))°, give or take \($0.degrees.fixed(1))°"
            )
        }
    }

    /// Warns if the scene's focal length disagrees with the logs. If the focal length is too long by some factor, the
    /// rotations measured in the picture are smaller than the logged rotations by the same factor.
    private var wrongLensWarning: Note? {
        let factor = report.wantedFocalFactor
        guard abs(factor - 1) > Self.notableFocal else { return nil }
        return .warning(
            "the logs turn \((1 / factor).fixed(2)) times as far as the picture, so the lens probably spans nearer "
                + "\(span(timesFocal: factor).degrees.fixed(0))° than \(fieldOfView.span.degrees.fixed(0))°; "
                + "run `curbside calibrate`")
    }

    private func mountingNote(_ keys: SolverInputs.Keys) -> Note? {
        guard let found = track.foundMounting else { return nil }
        let angles = Attitude.mountingKeys.filter { _, angle in
            (found[keyPath: angle] - keys.mounting[keyPath: angle]).signed.magnitude > Self.notableAngle
        }.map { "\($0.key) = \(found[keyPath: $0.angle].degrees.fixed(1))" }
        guard !angles.isEmpty else { return nil }
        return .note("the direction of travel in the picture shows \(angles.joined(separator: ", ")), and that is used")
    }

    private func heightNote(_ keys: SolverInputs.Keys) -> Note? {
        guard let metres = report.height?.metres, abs(metres / keys.height - 1) > Self.notableHeight else { return nil }
        return .note("the picture shows the camera \(metres.fixed(2)) m over the road, and that is used")
    }
}

extension Attitude {
    /// The scene's key for each angle of a mounting.
    package static var mountingKeys: [(key: SettingKey, angle: KeyPath<Attitude, Angle>)] {
        [("camera.yaw", \.heading), ("camera.pitch", \.pitch), ("camera.roll", \.roll)]
    }
}
