import CScenery
import Support

/// The properties of the footage at one time that a drawn car must match: its light, blur and grain.
package struct FootageLook: Equatable, Sendable {
    /// The mean colour, in linear light.
    package var light: SIMD3<Double>
    /// The darkest colour, in sRGB from 0 to 1. Lens flare and the camera's tone curve lift it above zero.
    package var black = SIMD3<Double>.zero
    /// How sunny the footage is. It is 0 under cloud, and 1 if the sky is blue or there are hard shadows on the road.
    package var sunniness = 1.0
    /// `blur` is the standard deviation of the blur, in video pixels. `grain` is the standard deviation of the noise,
    /// in grey levels on a scale of 0 to 255.
    package var blur = 0.0
    package var grain = 0.0

    /// Creates the look of a sunny picture with no blur and no grain.
    package init(light: SIMD3<Double>) { self.light = light }

    /// `thumbnail` is a small copy of the frame, and `luma` is at the video's own size.
    package init(meanColor: Color, thumbnail: RGBAImage, luma: GreyImage) {
        let options = sceneryOptions
        light = meanColor.linear
        let measured = luma.bytes.withUnsafeBufferPointer {
            measure_blur_and_grain(Grey(luma.size, bytes: $0.baseAddress))
        }
        (blur, grain) = (min(measured.blur, options.largestBlur), min(measured.grain, options.largestGrain))

        let (width, height) = (thumbnail.size.width, thumbnail.size.height)
        func pixels(columns: Range<Int>, rows: Range<Int>) -> [(red: Int, green: Int, blue: Int)] {
            stride(from: rows.lowerBound, to: rows.upperBound, by: options.thumbnailStride).flatMap { row in
                stride(from: columns.lowerBound, to: columns.upperBound, by: options.thumbnailStride).map { column in
                    let at = 4 * (row * width + column)
                    return (Int(thumbnail.bytes[at]), Int(thumbnail.bytes[at + 1]), Int(thumbnail.bytes[at + 2]))
                }
            }
        }
        let all = pixels(columns: 0..<width, rows: 0..<height).sorted { $0.green < $1.green }
        let darkest = all.prefix(all.count / options.pixelsPerBlackSample + 1)
        let sum = darkest.reduce(SIMD3<Double>.zero) { $0 + SIMD3(Double($1.red), Double($1.green), Double($1.blue)) }
        black = (sum / Double(255 * darkest.count)).clamped(
            lowerBound: .zero, upperBound: SIMD3(repeating: options.brightestBlack))

        let sky = pixels(columns: 0..<width, rows: 0..<height / 3)
        let blueCount = sky.count { $0.blue > options.leastSkyBlue && $0.blue > $0.red + options.leastSkyBlueOverRed }
        let blueShare = Double(blueCount) / Double(max(sky.count, 1))
        // The road is taken to fill the middle half of the picture's bottom third.
        let road = pixels(columns: width / 4..<width * 3 / 4, rows: height * 2 / 3..<height).map(\.green).sorted()
        func level(_ percentile: Int) -> Double {
            Double(road[road.count * percentile / 100] + options.roadLevelOffset)
        }
        let contrast = road.isEmpty ? 1 : level(options.litRoadPercentile) / level(options.shadedRoadPercentile)
        sunniness = max(
            blueShare.smoothStep(from: options.cloudySkyShare, to: options.sunnySkyShare),
            contrast.smoothStep(from: options.cloudyRoadContrast, to: options.sunnyRoadContrast))
    }

    package func mixed(with other: FootageLook, _ share: Double) -> FootageLook {
        var look = self
        (look.light, look.black) = (light + (other.light - light) * share, black + (other.black - black) * share)
        look.sunniness = sunniness.mixed(with: other.sunniness, share)
        (look.blur, look.grain) = (blur.mixed(with: other.blur, share), grain.mixed(with: other.grain, share))
        return look
    }
}
