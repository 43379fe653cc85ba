import Geometry
import Support

/// A rectangle around something in the upright video. Its corners are in pixels from the picture's top left corner.
package struct PixelBox: Hashable, Sendable {
    package var low: Vector2
    package var high: Vector2

    package init(low: Vector2, high: Vector2) { (self.low, self.high) = (low, high) }

    /// The box of a whole picture.
    package init(_ size: PixelSize) { self.init(low: .zero, high: Vector2(Double(size.width), Double(size.height))) }

    /// The smallest box that contains the points. Nil if there are no points.
    package init?(around points: [Vector2]) {
        guard let box = Box(around: points.lazy.map { Vector3($0, 0) }) else { return nil }
        self.init(low: box.low.xy, high: box.high.xy)
    }

    package var size: Vector2 { high - low }
    package var centre: Vector2 { (low + high) / 2 }
    package var area: Double { size.x * size.y }
    /// The middles of the left, top, right and bottom sides, in that order.
    package var sides: [Vector2] {
        [Vector2(low.x, centre.y), Vector2(centre.x, low.y), Vector2(high.x, centre.y), Vector2(centre.x, high.y)]
    }

    /// Whether the box contains a point, after each side has been moved outwards by `margin` pixels.
    package func contains(_ point: Vector2, margin: Double = 0) -> Bool {
        max(low.x - point.x, point.x - high.x, low.y - point.y, point.y - high.y) <= margin
    }

    /// The area that two boxes share, in square pixels.
    package func overlap(with other: PixelBox) -> Double {
        max(min(high.x, other.high.x) - max(low.x, other.low.x), 0)
            * max(min(high.y, other.high.y) - max(low.y, other.low.y), 0)
    }
}

/// The vehicles and people that a detector found in the footage, each followed from box to box.
package struct Detections: Sendable {
    package enum Kind: Sendable { case vehicle, person, cycle }

    /// An object in one of the frames that the detector looked at.
    package struct Sample: Sendable {
        let videoTime: TimeSpan
        /// The middles of the box's sides, placed at the object's distance. They are in metres east and north of the
        /// origin of `frame`, and up from the camera. Interpolating them in the world cancels the camera's shake.
        let sides: [Vector3]
        let isMoving: Bool

        package init(videoTime: TimeSpan, sides: [Vector3], isMoving: Bool) {
            (self.videoTime, self.sides, self.isMoving) = (videoTime, sides, isMoving)
        }
    }

    package struct Object: Sendable {
        let kind: Kind
        /// At least one sample, in order of time.
        let samples: [Sample]

        package init(kind: Kind, samples: [Sample]) { (self.kind, self.samples) = (kind, samples) }
    }

    /// An object as it appears in any frame.
    package struct Appearance: Equatable, Sendable {
        /// The object's number, which is the same in every frame.
        package let object: Int
        package let kind: Kind
        package let box: PixelBox
        /// The middle of the object's nearest face, in metres east, north and up from the camera.
        package var point: Vector3
        package let isMoving: Bool

        package init(object: Int, kind: Kind, box: PixelBox, point: Vector3, isMoving: Bool) {
            (self.object, self.kind, self.box, self.point, self.isMoving) = (object, kind, box, point, isMoving)
        }

        /// The typical distance from the object's nearest face to its centre, in metres.
        package var halfDepth: Double { kind == .vehicle ? 1.5 : 0.3 }

        /// Returns the pixel of the ground under the object's centre, which is where a mark for it belongs.
        package func foot(seenBy camera: Camera) -> Vector2 {
            let lowest = box.sides.map { camera.ray(through: $0) }.min { $0.z < $1.z } ?? point.normalized
            // A box ends at the nearest tyres, which are about this far from the centre too.
            let ground = lowest * point.length + Vector3(lowest.xy.normalized * halfDepth, 0)
            return camera.pixel(of: ground) ?? box.centre
        }
    }

    private let objects: [Object]
    private let frame: LocalFrame
    /// How long an object is shown before its first sample and after its last.
    private let margin: TimeSpan
    /// The numbers of the objects that appear during each second of the video.
    private var bySecond: [Int: [Int]] = [:]

    package init(_ objects: [Object], in frame: LocalFrame, margin: TimeSpan) {
        (self.objects, self.frame, self.margin) = (objects, frame, margin)
        for (number, object) in objects.enumerated() {
            guard let first = object.samples.first, let last = object.samples.last else { continue }
            for second in Self.second(of: first.videoTime - margin)...Self.second(of: last.videoTime + margin) {
                bySecond[second, default: []].append(number)
            }
        }
    }

    private static func second(of time: TimeSpan) -> Int { Int(time.seconds.rounded(.down)) }

    /// Returns the objects in the frame at `videoTime`, which `camera` filmed. The boxes are in that camera's pixels.
    package func appearances(at videoTime: TimeSpan, seenBy camera: Camera) -> [Appearance] {
        guard let position = camera.position, let numbers = bySecond[Self.second(of: videoTime)] else { return [] }
        let eye = Vector3(frame.offset(to: position.coordinate), 0)
        return numbers.compactMap { number in
            let samples = objects[number].samples
            guard videoTime >= samples[0].videoTime - margin, videoTime <= samples[samples.count - 1].videoTime + margin
            else { return nil }
            let next = min(max(samples.partitionPoint { $0.videoTime > videoTime }, 1), samples.count - 1)
            let (from, to) = (samples[max(next - 1, 0)], samples[next])
            let share = next == 0 ? 0 : (videoTime - from.videoTime).seconds / (to.videoTime - from.videoTime).seconds
            let points = zip(from.sides, to.sides).map { $0.mixed(with: $1, share) - eye }
            // A camera's pixel coordinates start at the centre of the first pixel, and a box's at its corner.
            var pixels = points.compactMap { camera.pixel(of: $0).map { $0 + Vector2(0.5, 0.5) } }
            if camera.lens.model == .equirectangular, pixels.count > 1 {
                // A side that has just crossed the seam behind the camera must stay with the middle of the box.
                let (middle, width) = (pixels[1].x, Double(camera.size.width))
                pixels = pixels.map { Vector2(middle + ($0.x - middle).remainder(dividingBy: width), $0.y) }
            }
            guard pixels.count == points.count, let box = PixelBox(around: pixels) else { return nil }
            return Appearance(
                object: number, kind: objects[number].kind, box: box,
                point: points.reduce(.zero, +) / Double(points.count), isMoving: from.isMoving || to.isMoving)
        }
    }
}
