import Geometry
import Support
import World

/// The fractions of the sunlight and of the sky's light that reach a car, from 0 to 1. They are estimated from the
/// darkness of the road under the car.
package struct RoadShade: Equatable, Sendable {
    package var sun = 1.0
    package var sky = 1.0
}

extension RoadShade {
    /// Compares the brightness of the road under the car with the brighter parts of the road ahead and behind. Shade
    /// that covers all of that road is not detected here, because `Light` is already dimmed to match the footage's mean
    /// colour.
    init(under car: PlacedCar, in thumbnail: RGBAImage, camera: Camera) {
        self.init()
        let (small, worldFromBody) = (camera.resized(to: thumbnail.size), car.attitude.worldFromBody)
        func luminances(along: some Sequence<Double>) -> [Double] {
            along.flatMap { ahead in
                [-0.8, 0, 0.8].compactMap {
                    small.pixel(of: car.ground + worldFromBody * Vector3(ahead, $0, 0)).flatMap(
                        thumbnail.luminance(at:))
                }
            }
        }
        let under = luminances(along: stride(from: -2, through: 2, by: 0.8))
        let around = (under + luminances(along: stride(from: -21, through: 12, by: 3))).sorted()
        guard under.count > 3 else { return }
        let brighter = around[(around.count * 6 / 10)...(around.count * 9 / 10)]
        let lit = brighter.reduce(0.004 * Double(brighter.count), +) / Double(brighter.count)
        let share = under.reduce(0) { $0 + min(($1 + 0.004) / lit, 1) } / Double(under.count)
        // Trust the estimate less for a distant car, because the road under it covers less than a pixel of the
        // thumbnail.
        let sureness =
            (1 - car.distance.smoothStep(from: 50, to: 100)) * Double(under.count).smoothStep(from: 3, to: 12)
        sun = 1 - sureness * (1 - share.smoothStep(from: 0.3, to: 0.8))
        sky = 1 - sureness * 0.45 * (1 - share.smoothStep(from: 0.1, to: 0.7))
    }
}

extension RGBAImage {
    /// Returns the approximate linear luminance, interpolated between pixels. Returns nil outside the picture.
    fileprivate func luminance(at place: Vector2) -> Double? {
        guard place.x >= 0, place.y >= 0, place.x < Double(size.width - 1), place.y < Double(size.height - 1) else {
            return nil
        }
        let (column, row) = (Int(place.x), Int(place.y))
        func green(down: Int) -> Double {
            let at = 4 * ((row + down) * size.width + column) + 1
            return Double(bytes[at]).mixed(with: Double(bytes[at + 4]), place.x - Double(column)) / 255
        }
        let level = green(down: 0).mixed(with: green(down: 1), place.y - Double(row))
        return level * level
    }
}
