import Geometry
import Support

/// An attitude known at a series of instants, turning steadily between them.
package struct SampledAttitude: AttitudeSource {
    package let times: [Instant]
    /// `worldFromBody` at each time.
    package let rotations: [Rotation]
    /// The attitude to use for a time that is more than 2 s outside the range of the samples. If this is nil, the
    /// nearest sample is used.
    package var fallback: (any AttitudeSource)?

    /// `times` must increase, with one entry of `rotations` for each. Returns nil if there are no samples.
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

    /// The attitude after a low-pass filter with no lag, whose time constant is `seconds`. This approximates the motion
    /// that remains in a stabilised picture.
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
