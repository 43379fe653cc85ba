import Geometry
import Support
import World

extension Segment {
    /// A mark is on an object if it is within this share of the box's diagonal of the ground under the object's centre.
    private static let markMargin = 0.3

    /// Returns the segments that may show a driver's car.
    static func all(of found: DetectedObjects, driver: Int, car: SoughtCar, model: BoxModel, clock: VideoClock)
        -> [Segment]
    {
        let verdicts = verdicts(ofMarks: car.marks, on: found.detections, track: model.track, clock: clock)
        return found.objects.enumerated().flatMap { object, boxes -> [Segment] in
            let (ranges, marks) = (ranges(of: boxes), verdicts[object] ?? [])
            let markedRanges = marks.filter(\.isOwn).map { mark in
                max(ranges.partitionPoint { boxes[$0.lowerBound].frame.instant > mark.time } - 1, 0)
            }
            switch boxes[0].detection.kind {
            case .vehicle: break
            case .cycle where !markedRanges.isEmpty || car.size.mean.x < MatchOptions.longestCycle: break
            case .cycle, .person: return []
            }
            func start(_ index: Int) -> Instant { boxes[ranges[index].lowerBound].frame.instant }
            /// The cost of a slip just before a range. There is none where the object or the driver's log ends.
            func slipCost(before index: Int) -> Double {
                let isInside = [index - 1, index].allSatisfy {
                    ranges.indices.contains($0) && car.estimate.position(at: start($0)) != nil
                }
                guard isInside else { return 0 }
                let cost = MatchOptions.slipCost
                return boxes[ranges[index].lowerBound].followsWeakLink ? cost.atWeakLink : cost.usual
            }
            return ranges.indices.compactMap { index in
                // The nearest mark decides, but only for a while, because the object may have slipped to another car.
                let delays = marks.map { (seconds: abs(($0.time - start(index)).seconds), isOwn: $0.isOwn) }
                if let nearest = delays.min(by: { $0.seconds < $1.seconds }), !nearest.isOwn,
                    nearest.seconds < MatchOptions.longestPause, !markedRanges.contains(index)
                {
                    return nil
                }
                var segment = Segment(boxes, in: ranges[index], object: object, driver: driver, car: car, model: model)
                segment?.entryCost = slipCost(before: index)
                segment?.exitCost = slipCost(before: index + 1)
                segment?.isMarked = markedRanges.contains(index)
                return segment
            }
        }
    }

    /// Returns, for each object in a marked frame, whether the mark is on it. A mark is on one object at most.
    private static func verdicts(
        ofMarks marks: [(videoTime: TimeSpan, pixel: Vector2)], on detections: Detections, track: any CameraTrack,
        clock: VideoClock
    ) -> [Int: [(time: Instant, isOwn: Bool)]] {
        var verdicts: [Int: [(time: Instant, isOwn: Bool)]] = [:]
        for mark in marks {
            let time = clock.instant(at: mark.videoTime)
            let camera = track.camera(at: time)
            let vehicles = detections.appearances(at: mark.videoTime, seenBy: camera).filter { $0.kind != .person }
            func miss(_ vehicle: Detections.Appearance) -> Double { (vehicle.foot(seenBy: camera) - mark.pixel).length }
            let owner = vehicles.filter { miss($0) < markMargin * $0.box.size.length }.min { miss($0) < miss($1) }
            for vehicle in vehicles { verdicts[vehicle.object, default: []].append((time, vehicle == owner)) }
        }
        return verdicts
    }
}
