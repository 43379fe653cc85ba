import CVision
import Foundation
import Geometry
import Support
import TestSupport

@testable import Alignment

extension SimulatedDrive {
    var tracks: FeatureTracks {
        var random = SeededRandom(seed: 7)
        let total = 120
        let attached = (0..<Int(bonnet * Double(total))).map { _ in
            Vector2(.random(in: 10...630, using: &random), .random(in: 300...350, using: &random))
        }
        var features: [(point: Vector3, velocity: Vector3, drift: Vector2)] = []
        var tracks = FeatureTracks(size: Self.size, fullFrameStride: FeatureTracks.fullFrameStride(for: times))
        func add(_ pixel: Vector2, previous: Int?) {
            let steps = pixel * Double(TrackedPointSteps)
            tracks.points.append(
                TrackedPoint(
                    x: UInt16(steps.x.rounded()), y: UInt16(steps.y.rounded()),
                    previous: UInt16(previous ?? TrackedPointIsNew)))
        }
        func isInside(_ pixel: Vector2) -> Bool { (5...635).contains(pixel.x) && (5...355).contains(pixel.y) }
        let seconds = times.map { filmedAt($0.seconds) }
        var last = 0.0
        for (frame, (time, place)) in zip(seconds, positions(at: seconds)).enumerated() {
            defer { tracks.starts.append(tracks.points.count) }
            let pixel = view(at: time, place: place)
            guard frame.isMultiple(of: tracks.fullFrameStride) || frame == seconds.count - 1 else {
                for index in stride(from: 0, to: features.count, by: 4) {
                    guard let exact = pixel(features[index].point), isInside(exact) else { continue }
                    add(exact + features[index].drift, previous: attached.count + index)
                }
                continue
            }
            let elapsed = time - last
            defer { last = time }
            for (index, pixel) in attached.enumerated() { add(pixel, previous: frame == 0 ? nil : index) }
            let isBlank = blank?.contains(time) == true
            let isCut = cut.map { time >= $0.time && last < $0.time } ?? false
            let before = isBlank || isCut ? [] : features
            features = []
            // A corner drifts by a quarter of a pixel in a second, and is lost after about a second.
            let step = 0.23 * elapsed.squareRoot()
            for (index, var feature) in before.enumerated() {
                feature.point += feature.velocity * elapsed
                feature.drift += Vector2(random.normal(step), random.normal(step))
                guard Double.random(in: 0..<1, using: &random) > 0.94 * elapsed, let exact = pixel(feature.point),
                    isInside(exact)
                else { continue }
                add(exact + feature.drift, previous: attached.count + index)
                features.append(feature)
            }
            let (worldFromCamera, eye) = (
                camera(at: time, place: place) * Attitude.bodyFromCamera, eye(at: time, place: place)
            )
            let (lens, ahead) = (lens(at: time), Angle.degrees(course(time)).direction)
            while !isBlank, features.count + attached.count < total {
                // A street: the ground, and fronts at either side. Traffic keeps to the lower left of the picture.
                let isTraffic = Double.random(in: 0..<1, using: &random) < traffic && trafficSeconds.contains(time)
                let wanted = Vector2(
                    .random(in: 8...(isTraffic ? 300 : 632), using: &random),
                    .random(in: (isTraffic ? 120 : 8)...(bonnet > 0 ? 290 : 350), using: &random))
                let ray = worldFromCamera * lens.ray(through: wanted)
                let front = Double.random(in: 5...25, using: &random) / (abs(ray.xy.cross(ahead)) + 0.001)
                let depth = hasFronts ? min(front, depth(along: ray, from: eye)) : depth(along: ray, from: eye)
                let point = eye + ray * (isTraffic ? 12 : depth)
                guard hasFronts || depth < 400, let exact = pixel(point), isInside(exact) else { continue }
                let velocity = ahead * speed(time) + Angle.degrees(course(time) + 90).direction * 3
                features.append((point, isTraffic ? Vector3(velocity, 0) : .zero, .zero))
                add(exact, previous: nil)
            }
        }
        return tracks
    }
}
