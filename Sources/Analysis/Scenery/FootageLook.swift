import CScenery
import Support

/// How the footage looks at one time, in the ways that a drawn car must match.
package struct FootageLook: Equatable, Sendable {
    /// The mean colour, in linear light.
    package var light: SIMD3<Double>
    /// The darkest colour, in sRGB from 0 to 1: what the lens's flare and the camera's curve make of black.
    package var black = SIMD3<Double>.zero
    /// From 0 under cloud to 1 where the sky is blue or the road shows hard shadows.
    package var sunniness = 1.0
    /// The standard deviations of the blur, in the video's pixels, and of the grain, in levels of 255.
    package var blur = 0.0
    package var grain = 0.0

    /// A crisp, clean and sunny picture.
    package init(light: SIMD3<Double>) { self.light = light }

    /// `thumbnail` is a small copy of the frame, and `luma` is at the video's own size.
    package init(meanColor: Color, thumbnail: RGBAImage, luma: GreyImage) {
        light = meanColor.linear
        let definition = luma.bytes.withUnsafeBufferPointer {
            measure_definition(Grey(luma.size, bytes: $0.baseAddress))
        }
        // More than this is a blank or broken frame, and no camera's look.
        (blur, grain) = (min(definition.blur, 3), min(definition.grain, 12))

        let (width, height) = (thumbnail.size.width, thumbnail.size.height)
        func pixels(columns: Range<Int>, rows: Range<Int>) -> [(red: Int, green: Int, blue: Int)] {
            stride(from: rows.lowerBound, to: rows.upperBound, by: 2).flatMap { row in
                stride(from: columns.lowerBound, to: columns.upperBound, by: 2).map { column in
                    let at = 4 * (row * width + column)
                    return (Int(thumbnail.bytes[at]), Int(thumbnail.bytes[at + 1]), Int(thumbnail.bytes[at + 2]))
                }
            }
        }
        let all = pixels(columns: 0..<width, rows: 0..<height).sorted { $0.green < $1.green }
        let darkest = all.prefix(all.count / 200 + 1)
        let sum = darkest.reduce(SIMD3<Double>.zero) { $0 + SIMD3(Double($1.red), Double($1.green), Double($1.blue)) }
        // A picture with nothing dark in it does not show its black.
        black = (sum / Double(255 * darkest.count)).clamped(lowerBound: .zero, upperBound: SIMD3(repeating: 0.1))

        let sky = pixels(columns: 0..<width, rows: 0..<height / 3)
        let blueness = Double(sky.count { $0.blue > 130 && $0.blue > $0.red + 35 }) / Double(max(sky.count, 1))
        let road = pixels(columns: width / 4..<width * 3 / 4, rows: height * 2 / 3..<height).map(\.green).sorted()
        let contrast =
            road.isEmpty ? 1 : Double(road[road.count * 85 / 100] + 8) / Double(road[road.count * 15 / 100] + 8)
        sunniness = max(blueness.smoothStep(from: 0.02, to: 0.15), contrast.smoothStep(from: 1.3, to: 1.9))
    }

    package func mixed(with other: FootageLook, _ share: Double) -> FootageLook {
        var look = self
        (look.light, look.black) = (light + (other.light - light) * share, black + (other.black - black) * share)
        look.sunniness = sunniness.mixed(with: other.sunniness, share)
        (look.blur, look.grain) = (blur.mixed(with: other.blur, share), grain.mixed(with: other.grain, share))
        return look
    }
}
