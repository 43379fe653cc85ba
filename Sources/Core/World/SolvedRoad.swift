import Geometry
import Support
import Tracks

/// The road as measured in the picture: a height along the camera's path, and a slope to each side of that path.
package struct SolvedRoad: RoadSurface {
    /// The road's cross-section at one point of the camera's path.
    package struct Section: Sendable {
        let height: Double
        /// The road's slope on the left of the path, in metres of rise for each metre away from the path. `rightRise`
        /// is the slope on the right.
        let leftRise: Double
        let rightRise: Double

        package init(height: Double, leftRise: Double, rightRise: Double) {
            (self.height, self.leftRise, self.rightRise) = (height, leftRise, rightRise)
        }
    }

    /// The road is measured up to this many metres to each side of the path. Farther out, the ground is taken as level.
    private static let halfWidth = 7.0

    /// The camera's height above the road, in metres.
    package let cameraHeight: Double
    private let way: Way
    private let sections: [Section]
    private let track: SolvedCameraTrack

    /// `sections` must have one entry for each point of `way`. Both are in the axes of `track`.
    package init(way: Way, sections: [Section], under track: SolvedCameraTrack, cameraHeight: Double) {
        (self.way, self.sections, self.track, self.cameraHeight) = (way, sections, track, cameraHeight)
    }

    package func ground(under pose: VehicleState, from camera: Camera, at time: Instant) -> Ground? {
        guard let position = camera.position,
            let passing = way.passing(track.localFrame.offset(to: pose.coordinate), at: time)
        else { return nil }
        /// The road's height at a point `ahead` sections farther along the path and `right` metres farther to the
        /// right.
        func height(ahead: Int = 0, right: Double = 0) -> Double {
            let aside = (passing.aside + right).clamped(to: -Self.halfWidth...Self.halfWidth)
            func height(of index: Int) -> Double {
                let section = sections[(index + ahead).clamped(to: 0...sections.count - 1)]
                return section.height + abs(aside) * (aside > 0 ? section.rightRise : section.leftRise)
            }
            return height(of: passing.index).mixed(with: height(of: passing.index + 1), passing.share)
        }
        // The tilt is measured over about the distance between a car's wheels.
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
