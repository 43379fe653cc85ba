import Geometry
import Support
import World

/// A real car that may be a driver's, in a frame where several fit that driver's log.
package struct Candidate: Equatable, Sendable {
    package let driver: String
    /// The car's box, in pixels of the video.
    package let box: Rect
    /// The pixel of the ground under the car's centre. A mark there chooses this car.
    package let foot: Vector2
}

extension Scene {
    /// Returns the cars among which the user can choose in the frame at `videoTime`.
    package func candidates(at videoTime: TimeSpan) -> [Candidate] {
        guard drivers.contains(where: { !$0.sightings.candidates.isEmpty }) else { return [] }
        let camera = cameraTrack.camera(at: clock.instant(at: videoTime))
        let objects = detections?.appearances(at: videoTime, seenBy: camera) ?? []
        return drivers.flatMap { driver in
            let numbers = driver.sightings.candidates(at: videoTime)
            return objects.filter { numbers.contains($0.object) }.map {
                Candidate(
                    driver: driver.name, box: Rect(centre: $0.box.centre, width: $0.box.size.x, height: $0.box.size.y),
                    foot: $0.foot(seenBy: camera))
            }
        }
    }
}
