import Geometry
import Support

/// An attitude known at a series of instants, turning steadily between them.
package struct SampledAttitude: AttitudeSource {
    package let times: [Instant]
    /// `worldFromBody` at each time.
    package let rotations: [Rotation]
    /// For instants well outside the samples. Without it, the nearest sample is held.
    package var fallback: (any AttitudeSource)?

    /// `times` rise, and are as many as `rotations`. Nil when there are none.
    package init?(times: [Instant], rotations: [Rotation]) {
        guard !times.isEmpty, times.count == rotations.count else { return nil }
        (self.times, self.rotations) = (times, rotations)
    }

    /// A log's own heading, pitch and roll, exactly as logged. Nil when it has no heading.
    package init?(logged track: Track) {
        var (pitch, roll) = (Angle.zero, Angle.zero)
        var (times, rotations): ([Instant], [Rotation]) = ([], [])
        for fix in track.fixes {
            (pitch, roll) = (fix.pitch ?? pitch, fix.roll ?? roll)
            guard let heading = fix.heading else { continue }
            times.append(fix.time)
            rotations.append(Attitude(heading: heading, pitch: pitch, roll: roll).worldFromBody)
        }
        self.init(times: times, rotations: rotations)
    }

    package func attitude(at time: Instant) -> Attitude {
        let next = times.partitionPoint { $0 > time }
        guard next > 0, next < times.count else {
            let end = max(next - 1, 0)
            if let fallback, abs((time - times[end]).seconds) > 2 { return fallback.attitude(at: time) }
            return Attitude(worldFromBody: rotations[end])
        }
        let share = (time - times[next - 1]).seconds / (times[next] - times[next - 1]).seconds
        return Attitude(worldFromBody: rotations[next - 1].mixed(with: rotations[next], share))
    }

    /// Only the slow part, with no lag: what a stabilised picture keeps of its camera's motion.
    package func lowPassed(seconds: Double) -> SampledAttitude {
        var smooth = rotations
        func blend(_ index: Int, with other: Int) {
            let step = abs((times[index] - times[other]).seconds)
            smooth[index] = smooth[other].mixed(with: smooth[index], step / (step + seconds))
        }
        for index in smooth.indices.dropFirst() { blend(index, with: index - 1) }
        for index in smooth.indices.dropLast().reversed() { blend(index, with: index + 1) }
        return SampledAttitude(times: times, rotations: smooth) ?? self
    }
}
