import CFFmpeg
import CPictures
import Support

extension VideoFrame {
    /// Crops or pads this frame once for each of the `framings`, and places the results side by side from left to
    /// right. All the framings must have the same size.
    package func framed(by framings: [Framing]) -> VideoFrame {
        guard let first = framings.first, framings.count > 1 || !first.isWhole else { return self }
        let (width, height) = (first.size.width, first.size.height)
        // Subsampled chroma can be cropped only at even coordinates. A crop may move to odd coordinates in a later
        // frame, so cropped frames always use full-resolution chroma. That keeps the format the same in every frame.
        let isEven = first.isWhole && width.isMultiple(of: 2)
        let source = upright(size: first.footage, halvesColor: isEven)
        let canvas = source.black(size: PixelSize(width: width * framings.count, height: height))
        for (place, framing) in framings.enumerated() {
            let columns = (framing.left..<framing.left + framing.footage.width).clamped(to: 0..<width)
            let rows = (framing.top..<framing.top + framing.footage.height).clamped(to: 0..<height)
            for plane in 0..<Int(av_pix_fmt_count_planes(source.layout)) {
                let shift = plane == 0 ? 0 : source.layout.chromaShift.y
                func bytes(_ pixels: Int) -> Int32 { av_image_get_linesize(source.layout, Int32(pixels), Int32(plane)) }
                func address(in frame: RawFrame, x: Int, y: Int) -> UnsafeMutablePointer<UInt8>? {
                    let (start, stride) = frame.plane(plane)
                    return start?.advanced(by: (y >> shift) * Int(stride) + Int(bytes(x)))
                }
                av_image_copy_plane(
                    address(in: canvas, x: place * width + columns.lowerBound, y: rows.lowerBound),
                    canvas.plane(plane).stride,
                    address(in: source, x: columns.lowerBound - framing.left, y: rows.lowerBound - framing.top),
                    source.plane(plane).stride, bytes(columns.count), Int32((rows.count + shift) >> shift))
            }
        }
        return withExtendedLifetime(source) { showing(canvas) }
    }

    /// The frame, scaled to `size` and then warped. For each output pixel, row by row, `sources` holds the x and y to
    /// sample. Where that point is outside the picture, the result is black.
    package func warped(size: PixelSize, sources: [Float]) -> VideoFrame {
        precondition(sources.count == 2 * size.width * size.height)
        let source = upright(size: size, halvesColor: false)
        let result = source.black(size: size)
        for plane in 0..<Int(av_pix_fmt_count_planes(source.layout)) {
            let (from, to) = (source.plane(plane), result.plane(plane))
            pix_warp(
                from.start, from.stride, to.start, to.stride, Int32(size.width), Int32(size.height),
                source.layout.isYUV ? 1 : 4, source.layout.depth > 8, sources)
        }
        return withExtendedLifetime(source) { showing(result) }
    }

    /// An upright copy. YUV footage becomes planar YUV with an explicit matrix, and other footage becomes RGBA.
    private func upright(size: PixelSize, halvesColor: Bool) -> RawFrame {
        guard picture.layout.isYUV else { return RawFrame(rgba(size: size)) }
        let stored = orientation.applied(to: size)
        let layout = halvesColor ? picture.layout.nearestPlanarYUV : .planarYUV(isDeep: isDeep, chromaShift: (0, 0))
        var color = picture.color
        color.matrix = color.matrix(at: picture.size)
        return orientation == .upright
            ? picture.converted(size: stored, layout: layout, color: color)
            : picture.turned(orientation, size: stored, layout: layout, color: color)
    }

    private var isDeep: Bool { picture.layout.depth > 8 }

    private func showing(_ upright: RawFrame) -> VideoFrame {
        VideoFrame(index: index, time: time, size: upright.size, picture: upright, orientation: .upright)
    }
}

extension RawFrame {
    /// Returns a black picture with the same pixel layout and colour tags as this picture.
    fileprivate func black(size: PixelSize) -> RawFrame {
        let result = RawFrame(size: size, layout: layout, color: color)
        result.fillBlack()
        return result
    }
}
