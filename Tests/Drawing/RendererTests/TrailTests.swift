import Foundation
import Geometry
import Planning
import Support
import Testing
import Tracks

struct TrailTests {
    /// Round a circle of 40 m whose centre is 100 m north of the camera, in 25.6 s: steps of that length, or of a
    /// multiple, would all land on one spot.
    private struct Circling: Trajectory {
        let camera: Coordinate
        var outline: [[Coordinate]] { [] }

        func whereabouts(at time: Instant) -> Whereabouts {
            let turn = Angle.radians((time - Stage.start).seconds / 25.6 * 2 * .pi)
            var pose = VehicleState(coordinate: camera.moved(by: Vector2(0, 100) + turn.direction * 40))
            (pose.course, pose.speed, pose.odometer) = (turn + .degrees(90), 80 * .pi / 25.6, 40 * turn.radians)
            return .at(pose)
        }
    }

    @Test(arguments: [15.0, 300, 3600])
    func aTrailOfAnyLengthKeepsToTheBends(seconds: Double) throws {
        var stage = Stage(width: 1280, height: 720)
        try stage.add("car", east: 0, north: 0, heading: 0) { $0.trail = seconds }
        stage.scene.drivers[0].trajectory = Circling(camera: stage.place)
        let plan = stage.plan(at: 3.33)
        // Back from the picture to the ground, 1.5 m below the camera.
        let points = plan.trails.flatMap(\.ribs).map { rib in
            let ray = plan.camera.ray(through: (rib.left + rib.right) / 2 - Vector2(0.5, 0.5))
            return ray.xy * (-1.5 / ray.z) - Vector2(0, 100)
        }
        #expect(points.count > Int(seconds))
        #expect(points.allSatisfy { abs($0.length - 40) < 0.2 })
        // No part of the way is left out.
        let sectors = Set(points.map { Int(Angle.bearing(of: $0).degrees / 30) })
        #expect(sectors.count >= min(Int(seconds / 25.6 * 12), 12))
    }
}
