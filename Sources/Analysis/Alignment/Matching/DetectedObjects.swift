import Geometry
import Support
import World

/// A detector's boxes, linked from frame to frame into objects. No driver's log is used for this.
package struct DetectedObjects: Sendable {
    /// A frame is skipped if it is less than this many seconds after the last one used, because its boxes add little.
    private static let shortestInterval = 0.09
    /// An object ends when it has had no box for `intervals` of the usual intervals between frames, or for `seconds`
    /// if that is longer.
    private static let patience = (intervals: 2.5, seconds: 1.1)
    /// A shorter pause, measured in the same way, is a gap across which the object may have been mistaken for another.
    private static let shortestGap = (intervals: 1.5, seconds: 0.35)
    /// The usual interval is taken as at most this many seconds. Boxes that are farther apart cannot be followed.
    private static let longestInterval = 2.0
    /// A box starts a new object unless an existing one predicts it with more than this density, for each square metre.
    private static let newObjectDensity = 1.5e-4
    /// Only this many boxes of a frame are used, the largest first. This bounds the time that a crowded frame takes.
    private static let mostBoxes = 100
    /// An object's distance is averaged over this many seconds on each side of a box, so that it changes steadily.
    private static let smoothingReach = 0.6
    /// The seconds of boxes that may be needed to see that an object moves.
    private static let settlingTime = 2.0

    /// The boxes of each object, in order of time. An object has the same number here as in `detections`.
    let objects: [[PlacedBox]]
    package let detections: Detections

    /// `frameTimes` must cover every box's frame. `frame` must have its origin near the camera. `isMasked` tells
    /// whether something that is attached to the camera covers a pixel.
    package init(
        _ boxes: [Detection], frameTimes: [TimeSpan], clock: VideoClock, track: any CameraTrack, road: any RoadSurface,
        in frame: LocalFrame, isMasked: (Vector2) -> Bool = { _ in false }
    ) {
        let byFrame = Dictionary(grouping: boxes, by: \.frame)
        var frames: [(frame: DetectedFrame, boxes: [Detection])] = []
        for (number, boxes) in byFrame.sorted(by: { $0.key < $1.key }) {
            let (time, instant) = (frameTimes[number], clock.instant(at: frameTimes[number]))
            if let last = frames.last?.frame, abs((instant - last.instant).seconds) < Self.shortestInterval { continue }
            guard let seen = DetectedFrame(videoTime: time, instant: instant, track: track, frame: frame) else {
                continue
            }
            frames.append((seen, Array(boxes.sorted { $0.box.area > $1.box.area }.prefix(Self.mostBoxes))))
        }
        let steps = zip(frames, frames.dropFirst()).map { ($0.frame, $1.frame) }
        let interval = min(steps.map { ($1.instant - $0.instant).seconds }.median ?? 0, Self.longestInterval)
        let patience = max(Self.patience.intervals * interval, Self.patience.seconds)

        var (open, ended): ([ObjectTrack], [[PlacedBox]]) = ([], [])
        for (index, (frame, boxes)) in frames.enumerated() {
            func isOpen(_ track: ObjectTrack) -> Bool {
                frame.instant > frames[index - 1].frame.instant
                    && (frame.instant - track.last.frame.instant).seconds <= patience
            }
            ended += open.filter { !isOpen($0) }.map(\.boxes)
            open.removeAll { !isOpen($0) }
            let (before, after) = (frames[max(index - 1, 0)].frame, frames[min(index + 1, frames.count - 1)].frame)
            let seconds = (after.instant - before.instant).seconds
            Self.extend(
                &open, by: PlacedBox.all(boxes, in: frame, road: road, isMasked: isMasked), in: frame,
                shortestGap: max(Self.shortestGap.intervals * interval, Self.shortestGap.seconds),
                cameraVelocity: seconds > 0 ? (after.eye - before.eye) / seconds : .zero)
        }
        // A box that no other box continues is nearly always a false detection.
        objects = (ended + open.map(\.boxes)).filter { $0.count > 1 || frames.count == 1 }
        let videoInterval = steps.map { $1.videoTime - $0.videoTime }.median ?? .zero
        detections = Detections(
            objects.map(Self.object), in: frame, margin: min(videoInterval, .seconds(Self.longestInterval)) * 0.5)
    }

    /// Gives each box to the object that predicts it best, most likely pair first, or starts a new object with it.
    private static func extend(
        _ tracks: inout [ObjectTrack], by boxes: [PlacedBox], in frame: DetectedFrame, shortestGap: Double,
        cameraVelocity: Vector2
    ) {
        let readings = boxes.map(ObjectTrack.Reading.init)
        var pairs: [(density: Double, track: Int, reading: Int)] = []
        for track in tracks.indices {
            tracks[track].predict(for: frame)
            let last = tracks[track].last.detection
            for reading in readings.indices where boxes[reading].detection.kind == last.kind {
                var density = tracks[track].density(of: readings[reading])
                if let identity = last.identity, boxes[reading].detection.identity == identity { density += 1 }
                if density > newObjectDensity { pairs.append((density, track, reading)) }
            }
        }
        var (isExtended, isUsed) = (tracks.map { _ in false }, readings.map { _ in false })
        for (_, track, reading) in pairs.sorted(by: { $0.density > $1.density })
        where !isExtended[track] && !isUsed[reading] {
            let pause = (frame.instant - tracks[track].last.frame.instant).seconds
            tracks[track].add(readings[reading], isAfterGap: pause > shortestGap)
            (isExtended[track], isUsed[reading]) = (true, true)
        }
        tracks += readings.indices.filter { !isUsed[$0] }.map {
            ObjectTrack(readings[$0], cameraVelocity: cameraVelocity)
        }
    }

    private static func object(of boxes: [PlacedBox]) -> Detections.Object {
        var reach = 0
        // It takes a few boxes to see that an object moves, so its first boxes get the verdict of the later ones.
        let settled = boxes.partitionPoint { ($0.frame.instant - boxes[0].frame.instant).seconds > settlingTime }
        let startsMoving = boxes[..<settled].contains(where: \.isMoving)
        let samples = boxes.indices.map { index in
            // The window is symmetric, so that it does not bias the distance of an approaching object.
            reach = min(reach + 1, index, boxes.count - 1 - index)
            while (boxes[index + reach].frame.instant - boxes[index - reach].frame.instant).seconds > 2 * smoothingReach
            {
                reach -= 1
            }
            let distance = boxes[index - reach...index + reach].reduce(0) { $0 + $1.distance } / Double(2 * reach + 1)
            let eye = Vector3(boxes[index].frame.eye, 0)
            return Detections.Sample(
                videoTime: boxes[index].frame.videoTime, sides: boxes[index].rays.map { eye + $0 * distance },
                isMoving: (index < settled && startsMoving)
                    || boxes[index - reach...index + reach].contains(where: \.isMoving))
        }
        return Detections.Object(kind: boxes[0].detection.kind, samples: samples)
    }
}
