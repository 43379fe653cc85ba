import CGraphics
import Planning
import Support

/// How a group of cars is antialiased. It is drawn with several samples a pixel, the steps of its edges are smoothed,
/// and the samples are averaged. A small car, whose details are finer than a pixel, gets the most samples.
struct Sampling {
    /// Samples across and down, best first. A car's lines mostly run across, so rows are doubled before columns.
    private static let grids = [(4, 4), (2, 4), (2, 2), (1, 2)]

    private let size: PixelSize
    private let across: Int
    private let down: Int

    init(_ group: CarGroup, effort: DrawingDetail, longestSide: Int) {
        let size = group.rect.size
        // Shadows cost much less than bodies.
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
