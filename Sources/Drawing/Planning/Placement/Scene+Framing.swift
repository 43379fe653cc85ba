import Geometry
import Settings
import Support
import World

extension Placement {
    /// Converts the placement to the output picture that `framing` describes. The cars keep their sizes.
    func framed(by framing: Framing) -> Placement {
        guard !framing.isWhole else { return self }
        let framed = camera.framed(by: framing)
        var drivers = drivers
        for index in drivers.indices {
            guard var car = drivers[index].car else { continue }
            car.pixel = framed.pixel(of: car.ground)
            if car.visibility == .visible, car.bounds(seenBy: framed)?.overlaps(Rect(framed.size)) != true {
                car.visibility = .offscreen
            }
            drivers[index].car = car
        }
        return Placement(videoTime: videoTime, instant: instant, camera: framed, rider: rider, drivers: drivers)
    }
}

extension Scene {
    /// The half-width of the averaging window in each round of smoothing, in seconds.
    private static let smoothingReaches = [0.6, 0.6, 0.6, 0.4, 0.4, 0.25, 0.25, 0.15, 0.15, 0.1, 0.1]
    /// The time in seconds that a crop stays in place after a car leaves the view, or before a car enters it.
    private static let patience = 2.0

    /// Returns a crop for each of `frames`. The crop starts as `centred`, and is moved smoothly to follow the first
    /// visible car. `times` lists the times of all the video's frames. A frame's crop does not depend on which other
    /// frames are requested.
    package func following(_ centred: Framing, frames: Range<Int>, times: [TimeSpan]) -> [Framing] {
        let length = (times.last ?? .zero).seconds
        func count(_ seconds: Double) -> Int { (seconds * Double(times.count - 1) / length).integer(in: 0...2000) }
        let (reaches, patience) = (Self.smoothingReaches.map(count), count(Self.patience))
        let margin = reaches.reduce(patience, +)
        let wider = (frames.lowerBound - margin..<frames.upperBound + margin).clamped(to: times.indices)
        let boxes: [Rect?] = times[wider].map { time in
            let placement = placement(at: time, size: centred.footage)
            let cars = placement.drivers.lazy.filter(\.settings.isShown).compactMap(\.car)
            return cars.first { $0.visibility == .visible && $0.fade > 0 }?.bounds(seenBy: placement.camera)
        }

        /// Returns the crop's offset from the start of the footage in each frame, in pixels along one axis. `side` is
        /// the crop's length on that axis, and `whole` is the footage's length.
        func cuts(side: Int, whole: Int, span: (Rect) -> (low: Double, high: Double)) -> [Double] {
            let (side, slack) = (Double(side), Double(whole - side))
            // The range of crop positions that keep the car in view with a margin. A car that is too large for that is
            // centred.
            let allowed: [ClosedRange<Double>?] = boxes.map { box in
                guard let (low, high) = box.map(span) else { return nil }
                let middle = (max(low, 0) + min(high, Double(whole)) - side) / 2
                let play = max(0.8 * side - (high - low), 0) / 2
                return (middle - play...middle + play).clamped(to: 0...slack)
            }
            var path = allowed.indices.map { index in
                let near = (0...patience).lazy.flatMap { [index + $0, index - $0] }.filter(allowed.indices.contains)
                return near.compactMap { allowed[$0] }.first.map { ($0.lowerBound + $0.upperBound) / 2 } ?? slack / 2
            }
            for reach in reaches {
                let held = zip(path, allowed).map { cut, range in range.map { cut.clamped(to: $0) } ?? cut }
                path = held.indices.map { index in
                    // Keep the averaging window symmetric, because otherwise the crop would jerk at the start and end
                    // of the video.
                    let reach = min(reach, index, held.count - 1 - index)
                    let near = held[index - reach...index + reach]
                    return near.reduce(0, +) / Double(near.count)
                }
            }
            return path
        }
        let lefts = cuts(side: centred.size.width, whole: centred.footage.width) { ($0.x, $0.right) }
        let tops = cuts(side: centred.size.height, whole: centred.footage.height) { ($0.y, $0.bottom) }
        return frames.map { index in
            var framing = centred
            framing.left = -lefts[index - wider.lowerBound].integer(in: 0...centred.footage.width)
            framing.top = -tops[index - wider.lowerBound].integer(in: 0...centred.footage.height)
            return framing
        }
    }
}
