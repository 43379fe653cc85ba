import CGraphics
import Planning
import Support

/// How a group of cars is antialiased. The group is drawn with several samples for each pixel. Its jagged edges are
/// then smoothed, and the samples are averaged. A small car gets the most samples, because its details are finer than a
/// pixel.
struct Sampling {
    /// The possible numbers of samples across and down each pixel, from best to worst. Most lines on a car are
    /// horizontal, so vertical samples are added first.
    private static let grids = [(4, 4), (2, 4), (2, 2), (1, 2)]

    private let size: PixelSize
    private let across: Int
    private let down: Int

    init(_ group: CarGroup, effort: DrawingDetail, longestSide: Int) {
        let size = group.rect.size
        // Estimate the cost mainly from the area of the cars' bodies, because shadows are much cheaper to draw.
        let area = max(group.bodyArea, group.rect.area / 3)
        let best = Self.grids.first { across, down in
            (area * across * down <= effort.samples || across * down <= effort.leastPerPixel)
                && max(size.width * across, size.height * down) <= longestSide
        }
        self.size = size
        (across, down) = best ?? (1, 1)
    }

    var canvasSize: PixelSize { PixelSize(width: size.width * across, height: size.height * down) }

    func resolve(_ samples: RGBAImage) -> RGBAImage {
        var smooth = samples
        smoothEdges(samples.bytes, &smooth.bytes, Int32(samples.size.width), Int32(samples.size.height))
        guard across * down > 1 else { return smooth }
        var result = RGBAImage(size: size)
        shrinkPixels(smooth.bytes, &result.bytes, Int32(size.width), Int32(size.height), Int32(across), Int32(down))
        return result
    }
}
