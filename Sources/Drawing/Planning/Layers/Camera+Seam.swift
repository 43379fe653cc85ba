import Foundation
import Geometry
import World

extension Camera {
    /// Returns cameras that together draw the same picture as this camera. Only a 360° camera is changed, because a
    /// triangle cannot cross the seam where its picture's left and right edges meet. The camera is rotated to put the
    /// seam in the widest gap between the world `points`, and its lens is shifted to cancel that rotation. A second
    /// copy is shifted by one more picture width, so that a car on the real seam appears at both edges.
    func unrolled(around points: [Vector3]) -> [Camera] {
        guard lens.model == .equirectangular else { return [self] }
        let longitudes = points.map { cameraFromWorld * $0 }.map { atan2($0.x, $0.z) }.sorted()
        let gaps = zip(longitudes, longitudes.dropFirst() + longitudes.prefix(1).map { $0 + 2 * .pi })
        guard let gap = gaps.max(by: { $0.1 - $0.0 < $1.1 - $1.0 }) else { return [self] }
        let turn = Angle.radians((gap.0 + gap.1) / 2 + .pi).signed
        let turned = Attitude(worldFromBody: attitude.worldFromBody * Attitude(heading: turn).parentFromBody)
        return [0, turn.radians > 0 ? -2 * Double.pi : 2 * .pi].map { wrap in
            var lens = lens
            lens.centre.x += lens.focal.x * (turn.radians + wrap)
            return Camera(position: position, attitude: turned, lens: lens, size: size, method: method)
        }
    }
}
