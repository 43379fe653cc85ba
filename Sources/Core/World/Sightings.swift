import Geometry
import Support

/// When a driver's real car is seen in the footage, and when several cars fit its log. All times are video times.
package struct Sightings: Equatable, Sendable {
    /// A time during which one of the objects of `Detections` is, or may be, the driver's car.
    package struct Stretch: Equatable, Sendable {
        package var times: ClosedRange<TimeSpan>
        package let object: Int

        package init(times: ClosedRange<TimeSpan>, object: Int) { (self.times, self.object) = (times, object) }
    }

    /// A car counts as seen for this long before and after a stretch, which bridges a few missed boxes.
    private static let margin = TimeSpan.seconds(0.6)

    /// The stretches in which the car is found, in order of time. They do not overlap.
    package var seen: [Stretch] = []
    /// The cars that fit the log equally well, where the driver's own car could not be chosen. They may overlap.
    package var candidates: [Stretch] = []
    /// The found car's length, width and height, in metres.
    package var size: Vector3?

    package init() {}

    /// The object that is the driver's car at a time, or nil if the car is not seen.
    package func object(at time: TimeSpan) -> Int? {
        let next = seen.partitionPoint { $0.times.upperBound >= time }
        let near = [next, next - 1].filter(seen.indices.contains).map { seen[$0] }
        return (near.first { $0.times.contains(time) } ?? near.first { $0.isNear(time) })?.object
    }

    /// The objects that may be the driver's car at a time. There are none while the car is seen.
    package func candidates(at time: TimeSpan) -> [Int] {
        object(at: time) == nil ? candidates.filter { $0.isNear(time) }.map(\.object) : []
    }

    /// The times at which several cars fit, in order. Times that are close together are joined.
    package var doubtfulTimes: [ClosedRange<TimeSpan>] {
        candidates.map(\.times).sorted { $0.lowerBound < $1.lowerBound }.reduce(into: []) { joined, times in
            guard let last = joined.last, times.lowerBound <= last.upperBound + Self.margin * 2 else {
                return joined.append(times)
            }
            joined[joined.count - 1] = last.lowerBound...max(last.upperBound, times.upperBound)
        }
    }

    fileprivate static func isNear(_ time: TimeSpan, _ times: ClosedRange<TimeSpan>) -> Bool {
        time >= times.lowerBound - margin && time <= times.upperBound + margin
    }
}

extension Sightings.Stretch {
    fileprivate func isNear(_ time: TimeSpan) -> Bool { Sightings.isNear(time, times) }
}
