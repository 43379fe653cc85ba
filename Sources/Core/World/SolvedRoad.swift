import Geometry
import Support
import Tracks

/// The road that the picture shows: a height along the camera's way, and a rise or fall to either side of it.
package struct SolvedRoad: RoadSurface {
    /// The road's shape across one point of the way.
    package struct Section: Sendable {
        let height: Double
        /// Metres of rise for each metre outward.
        let leftRise: Double
        let rightRise: Double

        package init(height: Double, leftRise: Double, rightRise: Double) {
            (self.height, self.leftRise, self.rightRise) = (height, leftRise, rightRise)
        }
    }

    /// Metres to either side within which the road was seen. Farther out, the ground is taken as level.
    private static let halfWidth = 7.0

    /// The camera's metres over the road.
    package let cameraHeight: Double
    private let way: Way
    private let sections: [Section]
    private let track: SolvedCameraTrack

    /// There is a section for each point of the way, in the axes of the track.
    package init(way: Way, sections: [Section], under track: SolvedCameraTrack, cameraHeight: Double) {
        (self.way, self.sections, self.track, self.cameraHeight) = (way, sections, track, cameraHeight)
    }

    package func ground(under pose: VehicleState, from camera: Camera, at time: Instant) -> Ground? {
        guard let position = camera.position,
            let passing = way.passing(track.localFrame.offset(to: pose.coordinate), at: time)
        else { return nil }
        /// The road's height so many sections farther on, and metres farther right.
        func height(ahead: Int = 0, right: Double = 0) -> Double {
            let aside = (passing.aside + right).clamped(to: -Self.halfWidth...Self.halfWidth)
            func height(of index: Int) -> Double {
                let section = sections[(index + ahead).clamped(to: 0...sections.count - 1)]
                return section.height + abs(aside) * (aside > 0 ? section.rightRise : section.leftRise)
            }
            return height(of: passing.index).mixed(with: height(of: passing.index + 1), passing.share)
        }
        // The tilt is that between a car's wheels.
        let (climb, bank) = (
            (height(ahead: 1) - height(ahead: -1)) / (2 * way.spacing), (height(right: 0.8) - height(right: -0.8)) / 1.6
        )
        let fade =
            1 - Vector2(passing.aside, passing.beyond).length.smoothStep(from: Self.halfWidth, to: 4 * Self.halfWidth)
        let gradient = (passing.forward * climb + passing.right * bank) * fade
        return Ground(
            point: Vector3(
                position.coordinate.offset(to: pose.coordinate), height() - elevation(of: camera, at: time)),
            normal: Vector3(-gradient, 1).normalized)
    }

    package func elevation(of camera: Camera, at time: Instant) -> Double { track.frame(at: time).position.z }
}
