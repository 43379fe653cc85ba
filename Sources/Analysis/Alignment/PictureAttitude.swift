import Foundation
import Geometry
import Settings
import Support
import Tracks
import World

/// The rider's attitude for every frame: the quick part from the picture, and the slow part from the logs.
package struct PictureAttitude: AttitudeSource {
    /// How the camera sits on the rider, where the direction of travel tells.
    package let foundMounting: Attitude?
    /// The seconds of video over which the logs stand in for the picture.
    package let gaps: [ClosedRange<Double>]
    package private(set) var notes: [Note] = []

    private let clock: VideoClock
    private let times: [TimeSpan]
    /// worldFromBody, before the scene's mounting.
    private let rotations: [Rotation]

    /// Nil when the picture tells nothing anywhere.
    package init?(motion: CameraMotion, anchor: AttitudeGuide, inputs: SolverInputs) {
        guard motion.times.count > 1 else { return nil }
        let fusion = Fusion(motion: motion, anchor: anchor, inputs: inputs)
        guard fusion.frames.contains(where: { $0.step != nil }) else { return nil }
        let levelled = fusion.levelled()
        let headings = fusion.headings(for: levelled)
        let cameras = zip(headings.corrections, levelled).map { Rotation(-$0, about: .unitZ) * $1 }
        guard cameras.allSatisfy(\.imaginary.isFinite) else { return nil }

        foundMounting = fusion.foundMounting.map { mounting in
            let rolls = zip(fusion.frames, cameras).map { ($0.expected.inverse * $1).vector.x }
            return Attitude(
                heading: mounting.heading, pitch: mounting.pitch, roll: mounting.roll + .radians(rolls.median ?? 0))
        }
        // The scene applies its mounting after this source. An angle that it states replaces the one that was found.
        let stated = inputs.settings.camera.mounting
        let found = foundMounting ?? stated
        var used = found
        for (key, angle) in Attitude.mountingKeys where inputs.settings.given.contains(key) {
            used[keyPath: angle] = stated[keyPath: angle]
        }
        let unmount = found.parentFromBody.inverse * used.parentFromBody * stated.parentFromBody.inverse
        (clock, times, rotations) = (inputs.clock, motion.times, cameras.map { $0 * unmount })

        gaps = Self.merged(fusion.lostRuns + headings.overruled, times: motion.times)
        notes = [gapNote, mountingNote(inputs.settings), Self.lensNote(headings, inputs: inputs)].compactMap { $0 }
    }

    package func attitude(at time: Instant) -> Attitude {
        let videoTime = clock.videoTime(at: time)
        let next = times.partitionPoint { $0 > videoTime }.clamped(to: 1...times.count - 1)
        let share = (videoTime - times[next - 1]).seconds / max((times[next] - times[next - 1]).seconds, 1e-6)
        return Attitude(worldFromBody: rotations[next - 1].mixed(with: rotations[next], share.clamped(to: 0...1)))
    }

    /// Joins runs of frames that lie within a second of each other.
    private static func merged(_ runs: [Range<Int>], times: [TimeSpan]) -> [ClosedRange<Double>] {
        var gaps: [ClosedRange<Double>] = []
        for run in runs.sorted(by: { $0.lowerBound < $1.lowerBound }) {
            var gap = times[run.lowerBound].seconds...times[run.upperBound - 1].seconds
            if let last = gaps.last, gap.lowerBound < last.upperBound + 1 {
                gap = gaps.removeLast().lowerBound...max(last.upperBound, gap.upperBound)
            }
            gaps.append(gap)
        }
        return gaps
    }

    private var gapNote: Note? {
        guard !gaps.isEmpty else { return nil }
        var places = gaps.prefix(8).map { gap in
            let (from, to) = (gap.lowerBound.trimmed(places: 1), gap.upperBound.trimmed(places: 1))
            return from == to ? "at \(from) s" : "from \(from) s to \(to) s"
        }
        if gaps.count > places.count { places.append("in \((gaps.count - places.count).counted("more place"))") }
        return .note(
            "the picture does not tell how the camera turns \(places.joined(separator: ", ")); the logs stand in")
    }

    private func mountingNote(_ settings: SceneSettings) -> Note? {
        guard let found = foundMounting else { return nil }
        let differing = Attitude.mountingKeys.filter { _, angle in
            (found[keyPath: angle] - settings.camera.mounting[keyPath: angle]).signed.magnitude > .degrees(1)
        }
        guard !differing.isEmpty else { return nil }
        let angles = differing.map { "\($0.key) = \(found[keyPath: $0.angle].degrees.fixed(1))" }
        let stated = differing.map(\.key).filter(settings.given.contains).map(\.description)
        let outcome =
            stated.isEmpty ? "which is allowed for" : "but the scene's \(stated.joined(separator: " and ")) is used"
        return .note("the direction of travel in the picture shows \(angles.joined(separator: ", ")), \(outcome)")
    }

    /// A focal length that is too long makes the picture's turns too small, by the same factor.
    private static func lensNote(_ headings: Fusion.Headings, inputs: SolverInputs) -> Note? {
        guard abs(headings.gain - 1) > max(0.08, 4 * headings.gainDeviation), (0.3...3).contains(headings.gain) else {
            return nil
        }
        var lens = inputs.lens
        lens.focal = lens.focal / headings.gain
        let (stated, likely) = (
            inputs.lens.fieldOfView(width: inputs.size.width), lens.fieldOfView(width: inputs.size.width)
        )
        return .warning(
            "the logs turn \(headings.gain.fixed(2)) times as far as the picture, so the lens probably spans nearer "
                + "\(likely.degrees.fixed(0))° than \(stated.degrees.fixed(0))°; set camera.fov, or run `curbside calibrate`"
        )
    }
}

extension Attitude {
    /// The scene's key for each angle of a mounting.
    static var mountingKeys: [(key: SettingKey, angle: WritableKeyPath<Attitude, Angle>)] {
        [("camera.yaw", \.heading), ("camera.pitch", \.pitch), ("camera.roll", \.roll)]
    }
}
