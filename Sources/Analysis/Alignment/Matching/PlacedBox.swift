import Foundation
import Geometry
import Support
import Tracks
import World

/// A frame that the detector looked at.
final class DetectedFrame: Sendable {
    let videoTime: TimeSpan
    let instant: Instant
    let camera: Camera
    let position: Coordinate
    /// The camera's position, in metres east and north of the scene's origin.
    let eye: Vector2

    /// Returns nil if the camera has no position at that time.
    init?(videoTime: TimeSpan, instant: Instant, track: any CameraTrack, frame: LocalFrame) {
        (self.videoTime, self.instant, camera) = (videoTime, instant, track.camera(at: instant))
        guard let coordinate = camera.position?.coordinate else { return nil }
        (position, eye) = (coordinate, frame.offset(to: coordinate))
    }
}

/// A detector's box, with a rough position for its object. The position comes from the box's height and from where it
/// meets the road, and needs no driver's log.
struct PlacedBox: Sendable {
    /// Two boxes show the same object if they share more than this part of the area that they cover together.
    private static let duplicateOverlap = 0.55
    /// A box is also a duplicate if this share of it lies inside a more confident box of no more than `duplicateRatio`
    /// times its area, or the other way round.
    private static let duplicateCover = 0.85
    private static let duplicateRatio = 2.2
    /// A side is cut if it is within this share of the picture's width of the picture's edge or the mask.
    private static let edgeMargin = 0.004
    /// The standard deviation of an object's height, as a share of the usual height of its kind.
    private static let heightSpread = 0.18
    /// A box that is wider than this share of the picture shows the bonnet or the cockpit of the camera's own car.
    private static let ownCarWidth = 0.85
    /// The limits on an object's distance, in metres.
    private static let distances = 1.5...300.0
    /// A box hides a side of another box only if its distance is less than this share of the other's.
    private static let nearerRatio = 0.9

    let detection: Detection
    let frame: DetectedFrame
    /// The unit directions to the middles of the box's sides, in the order of `PixelBox.sides`.
    let rays: [Vector3]
    /// The distance from the camera to the object's nearest face, in metres.
    let distance: Double
    /// For each side, whether the picture's edge, the mask or a nearer object cuts the object off there.
    private(set) var isCut: [Bool]
    /// The number of other vehicles in the same frame that stand within `MatchOptions.crowdRadius`.
    private(set) var neighbours = 0
    /// Whether the object's earlier boxes, and this one, show it to be moving.
    var isMoving = false
    /// Whether the object was lost for a moment before this box, so that its earlier boxes may show another one.
    var followsWeakLink = false

    var direction: Vector3 { (rays[0] + rays[1] + rays[2] + rays[3]).normalized }
    /// The object's nearest face, in metres east and north of the scene's origin.
    var place: Vector2 { frame.eye + direction.xy * distance }

    /// Places the boxes of one frame, and leaves out the duplicates among them and the camera's own car. `isMasked`
    /// tells whether something that is attached to the camera covers a pixel.
    static func all(
        _ detections: [Detection], in frame: DetectedFrame, road: any RoadSurface, isMasked: (Vector2) -> Bool
    )
        -> [PlacedBox]
    {
        var kept: [Detection] = []
        func isOwnCar(_ box: PixelBox) -> Bool {
            box.size.x > ownCarWidth * Double(frame.camera.size.width)
                || (isMasked(box.centre) && box.sides.count(where: isMasked) > 2)
        }
        for detection in detections.sorted(by: { $0.score > $1.score })
        where !isOwnCar(detection.box) && !kept.contains(where: { isDuplicate(detection, of: $0) }) {
            kept.append(detection)
        }
        var boxes = kept.map { PlacedBox($0, in: frame, road: road, isMasked: isMasked) }
        let (places, feet) = (boxes.map(\.place), boxes.map { $0.rays.map(\.z).min() ?? 0 })
        for index in boxes.indices {
            let sides = kept[index].box.sides
            for other in boxes.indices where other != index {
                if kept[other].kind == .vehicle, (places[other] - places[index]).length < MatchOptions.crowdRadius {
                    boxes[index].neighbours += 1
                }
                // A lorry seems nearer than it is, but its foot shows that it is behind.
                guard boxes[other].distance < nearerRatio * boxes[index].distance, feet[other] < feet[index] else {
                    continue
                }
                for side in sides.indices where kept[other].box.contains(sides[side], margin: 2) {
                    boxes[index].isCut[side] = true
                }
            }
        }
        return boxes
    }

    private static func isDuplicate(_ one: Detection, of other: Detection) -> Bool {
        let shared = one.box.overlap(with: other.box)
        guard one.kind == other.kind, shared > 0 else { return false }
        // A tracker that gives two boxes different numbers has already told the objects apart.
        if let first = one.identity, let second = other.identity, first != second { return false }
        let (small, large) = (min(one.box.area, other.box.area), max(one.box.area, other.box.area))
        return shared > duplicateOverlap * (small + large - shared)
            || (shared > duplicateCover * small && large < duplicateRatio * small)
    }

    private init(_ detection: Detection, in frame: DetectedFrame, road: any RoadSurface, isMasked: (Vector2) -> Bool) {
        let (camera, sides) = (frame.camera, detection.box.sides)
        let picture = PixelBox(camera.size)
        let rays = sides.map { camera.ray(through: $0 - Vector2(0.5, 0.5)) }
        let isCut = sides.map { side in
            let beyond = side + (side - detection.box.centre).normalized * (Self.edgeMargin * picture.high.x)
            return !picture.contains(beyond) || isMasked(beyond)
        }
        // The camera may be upside down or on its side, so the object's foot is on whichever side looks lowest.
        let foot = rays.indices.min { rays[$0].z < rays[$1].z } ?? 0
        let top = (foot + 2) % 4
        let usualHeight = detection.kind == .vehicle ? 1.55 : detection.kind == .person ? 1.7 : 1.1
        let bySize = (usualHeight / max((rays[foot] - rays[top]).length, 1e-4)).clamped(to: Self.distances)
        var distance = bySize
        let guess = VehicleState(coordinate: frame.position.moved(by: rays[foot].xy * bySize))
        if !isCut[foot], rays[foot].z < 0,
            let height = road.ground(under: guess, from: camera, at: frame.instant).map({ -$0.point.z }), height > 0
        {
            // Both estimates have a roughly constant error in inverse distance, so they are averaged in that form.
            let (byRoad, roadError) = (-rays[foot].z / height, 2 * camera.method.tiltError.deviation.radians / height)
            // If the road clearly shows a vehicle to be farther than its size does, it is a lorry or a bus.
            let tallest = usualHeight / MatchOptions.largestSize.height / bySize
            let excess = detection.kind == .vehicle ? 1 / bySize - max(byRoad, tallest) - roadError : 0
            let sizeError = max((isCut[top] ? 1 : Self.heightSpread) / bySize, excess)
            let share = sizeError.squared / (sizeError.squared + roadError.squared)
            distance = (1 / (1 / bySize).mixed(with: byRoad, share)).clamped(to: Self.distances)
        }
        (self.detection, self.frame, self.rays, self.distance, self.isCut) = (detection, frame, rays, distance, isCut)
    }
}
