import CFFmpeg
import CPictures
import Support

/// One decoded frame. It is turned upright and converted only on demand, at the requested size.
package struct VideoFrame: Sendable {
    /// The frame's number in its source. Frame 0 is the first frame that is displayed, and its time is zero.
    package let index: Int
    package let time: TimeSpan
    /// The upright size, in square pixels.
    package let size: PixelSize
    let picture: RawFrame
    let orientation: Orientation

    /// The upright picture in sRGB. HDR is tone-mapped. The result is opaque unless the source has an alpha channel.
    package func rgba(size: PixelSize) -> RGBAImage {
        let stored = orientation.applied(to: size)
        guard picture.layout.isYUV else {
            let converted = picture.converted(size: stored, layout: AV_PIX_FMT_RGBA, color: .rgb)
            return RGBAImage(size: size, bytes: converted.packed(pixelBytes: 4, turn: orientation))
        }
        return RGBAImage(size: size, bytes: Self.rows(of: uprightPlanes(size: size), from: 0, step: 1))
    }

    /// The upright picture as planar YUV. The picture's layout must satisfy `isYUV`.
    func uprightPlanes(size: PixelSize) -> RawFrame {
        let stored = orientation.applied(to: size)
        let planar = planarPicture(size: stored)
        guard orientation != .upright else { return planar }
        var color = planar.color
        color.matrix = color.matrix(at: stored)
        return planar.turned(orientation, size: stored, layout: planar.layout, color: color)
    }

    /// The upright picture in grey, scaled to `size` by averaging. The luma values are used as they were coded, with no
    /// range conversion. The chroma planes are not read.
    package func grey(size: PixelSize) -> GreyImage {
        let result = RawFrame(size: orientation.applied(to: size), layout: AV_PIX_FMT_GRAY8, color: .rgb)
        var source = Scaler.Side(size: picture.size, layout: picture.layout, color: picture.color)
        if picture.layout.isPlanarYUV {
            let layout = picture.layout.depth > 8 ? AV_PIX_FMT_GRAY10LE : AV_PIX_FMT_GRAY8
            source = Scaler.Side(size: picture.size, layout: layout, color: .rgb)
        }
        Scaler.scale(picture, as: source, into: result, flags: "area")
        return GreyImage(size: size, bytes: result.packed(pixelBytes: 1, turn: orientation))
    }

    /// A small upright copy. It is quick to make, because it samples only some of the pixels.
    package func thumbnail(size: PixelSize) -> RGBAImage {
        let stored = orientation.applied(to: size)
        let small = RawFrame(
            size: stored, layout: picture.layout.isYUV ? picture.layout.nearestPlanarYUV : AV_PIX_FMT_RGBA,
            color: picture.layout.isYUV ? picture.color.moved(from: picture.size, to: stored) : .rgb)
        Scaler.scale(
            picture, as: Scaler.Side(size: picture.size, layout: picture.layout, color: picture.color), into: small,
            flags: "neighbor")
        return VideoFrame(index: index, time: time, size: size, picture: small, orientation: orientation).rgba(
            size: size)
    }

    /// The mean of every 8th pixel of every 8th row, counted from the upright picture's top left.
    package var meanColor: Color {
        var sums = [UInt64](repeating: 0, count: 4)
        let stored = picture.size
        if picture.layout.isYUV {
            let flips = (orientation.flipsX, orientation.flipsY)
            let (fromRight, fromBottom) = orientation.transposes ? (flips.1, flips.0) : flips
            let (column, row) = (fromRight ? (stored.width - 1) % 8 : 0, fromBottom ? (stored.height - 1) % 8 : 0)
            let rows = Self.rows(of: planarPicture(size: stored), from: row, step: 8)
            pix_sum_eighths(rows, Int32(stored.width), Int32(rows.count / 4 / stored.width), Int32(column), 1, &sums)
        } else {
            let image = rgba(size: orientation.applied(to: stored))
            pix_sum_eighths(image.bytes, Int32(image.size.width), Int32(image.size.height), 0, 8, &sums)
        }
        let means = sums.map { Double($0) / Double(sums[3]) / 255 }
        return Color(red: means[0], green: means[1], blue: means[2])
    }

    private func planarPicture(size: PixelSize) -> RawFrame {
        if picture.size == size, picture.layout.isPlanarYUV { return picture }
        return picture.converted(size: size, layout: picture.layout.nearestPlanarYUV)
    }

    private static func rows(of picture: RawFrame, from first: Int, step: Int) -> [UInt8] {
        let count = (picture.size.height - first + step - 1) / step * picture.size.width * 4
        return [UInt8](unsafeUninitializedCapacity: count) { buffer, filled in
            var planes = picture.planes
            withExtendedLifetime(picture) { pix_planes_to_rgba(&planes, Int32(first), Int32(step), buffer.baseAddress) }
            filled = count
        }
    }
}
