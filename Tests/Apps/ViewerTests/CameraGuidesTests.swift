import Foundation
import Geometry
import Planning
import Settings
import Support
import Testing
import Tracks
import World

@testable import Viewer

/// A camera faces north and looks 20° down. Pixels are turned back into rays here, by each lens's own formula.
struct CameraGuidesTests {
    private let size = PixelSize(width: 800, height: 600)
    private let focal = 300.0
    private let dip = 20 * Double.pi / 180

    /// The camera stands so many metres east and north of 50° N, 7° E.
    private func guides(model: Lens.Model, height: Double = 1.5, at offset: Vector2 = .zero) throws -> CameraGuides {
        let place = try #require(Coordinate(latitude: 50, longitude: 7)).moved(by: offset)
        let track = LoggedCameraTrack(
            rider: Standing(VehicleState(coordinate: place)), attitude: Attitude(heading: .zero, pitch: .radians(-dip)),
            method: .fixed, lens: Lens(focal: Vector2(focal, focal), centre: Vector2(399.5, 299.5), model: model),
            size: size)
        let scene = Scene(
            settings: SceneSettings(), clock: VideoClock(start: Instant(unixSeconds: 0)), cameraTrack: track,
            road: FlatRoad(cameraHeight: height), rider: track.rider, drivers: [])
        return CameraGuides(of: scene, at: .zero)
    }

    /// East, north and up. An equidistant fisheye's radius is the angle from the axis, and a pinhole's is its tangent.
    private func ray(through pixel: Vector2, isFisheye: Bool) -> Vector3 {
        let onPlane = (pixel - Vector2(399.5, 299.5)) / focal
        let angle = isFisheye ? onPlane.length : atan(onPlane.length)
        let (across, forward) = (onPlane.normalized * sin(angle), cos(angle))
        let north: Double = forward * cos(dip) - across.y * sin(dip)
        let up: Double = -forward * sin(dip) - across.y * cos(dip)
        return Vector3(across.x, north, up)
    }

    private func model(isFisheye: Bool) -> Lens.Model { isFisheye ? .fisheye(k1: 0, k2: 0, k3: 0, k4: 0) : .pinhole }

    /// The ends and the middle of every step, since the steps are drawn straight.
    private func drawnPixels(of lines: [[Vector2]]) -> [Vector2] {
        let middles = lines.flatMap { line in zip(line, line.dropFirst()).map { ($0 + $1) / 2 } }
        return (lines.flatMap { $0 } + middles).filter(Rect(size).contains)
    }

    @Test(arguments: [false, true])
    func theHorizonIsLevelAndSpansThePicture(isFisheye: Bool) throws {
        let pixels = drawnPixels(of: try guides(model: model(isFisheye: isFisheye)).horizon)
        #expect(pixels.allSatisfy { abs(ray(through: $0, isFisheye: isFisheye).z) < 0.001 })
        let extent = try #require(Rect(around: pixels))
        #expect(extent.width > 760)
        #expect(isFisheye ? extent.height > 40 : extent.height < 0.01)
    }

    @Test(arguments: [(false, 1.5, 2.0), (true, 1.5, 2), (true, 60, 50)], [Vector2.zero, Vector2(100.7, -31.3)])
    func theGridLiesOnTheRoadWhereverTheCameraIs(view: (isFisheye: Bool, height: Double, spacing: Double), at: Vector2)
        throws
    {
        let pixels = drawnPixels(
            of: try guides(model: model(isFisheye: view.isFisheye), height: view.height, at: at).grid)
        #expect(pixels.count > 500)
        // In squares, how far each pixel's point of the road is from the nearest line that runs north, and east.
        let misses = pixels.map { pixel -> Vector2 in
            let ray = ray(through: pixel, isFisheye: view.isFisheye)
            let squares = (at + ray.xy * (view.height / -ray.z)) / view.spacing
            return Vector2(abs(squares.x - squares.x.rounded()), abs(squares.y - squares.y.rounded()))
        }
        #expect(misses.allSatisfy { min($0.x, $0.y) < 0.02 })
        #expect(misses.contains { $0.x > 0.3 })
        #expect(misses.contains { $0.y > 0.3 })
    }
}
