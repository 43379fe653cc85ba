import CFFmpeg
import CPictures
import Support

/// The largest picture that is read or written.
package enum PictureLimits {
    package static let side = 16384
    package static let pixels = 1 << 27

    package static func allow(_ size: PixelSize) -> Bool {
        (1...side).contains(size.width) && (1...side).contains(size.height) && size.width * size.height <= pixels
    }

    package static func require(_ size: PixelSize, of name: String) throws(Failure) {
        guard !allow(size) else { return }
        let limit = "\(side) pixels a side and \(pixels / 1_000_000) megapixels"
        throw Failure(name, "the picture is \(size), and the limit is \(limit); scale it down")
    }
}

/// A picture or a block of audio, as an FFmpeg frame. Only its creator may write to it, and only before sharing it.
final class RawFrame: @unchecked Sendable {
    let pointer: UnsafeMutablePointer<AVFrame> = av_frame_alloc()

    init() {}

    /// A picture with undefined contents.
    init(size: PixelSize, layout: AVPixelFormat, color: ColorTags) {
        (pointer.pointee.width, pointer.pointee.height) = (Int32(size.width), Int32(size.height))
        pointer.pointee.format = layout.rawValue
        (pointer.pointee.colorspace, pointer.pointee.color_range) = (color.matrix, color.range)
        (pointer.pointee.color_primaries, pointer.pointee.color_trc) = (color.primaries, color.transfer)
        let status = av_frame_get_buffer(pointer, 0)
        precondition(status >= 0, "out of memory")
    }

    convenience init(_ image: RGBAImage) {
        self.init(size: image.size, layout: AV_PIX_FMT_RGBA, color: .rgb)
        let (rowBytes, height) = (Int32(image.size.width * 4), Int32(image.size.height))
        av_image_copy_plane(plane(0).start, plane(0).stride, image.bytes, rowBytes, rowBytes, height)
    }

    deinit {
        var owned: UnsafeMutablePointer<AVFrame>? = pointer
        av_frame_free(&owned)
    }

    var size: PixelSize { PixelSize(width: Int(pointer.pointee.width), height: Int(pointer.pointee.height)) }
    var layout: AVPixelFormat { AVPixelFormat(pointer.pointee.format).withoutRange }
    var color: ColorTags { ColorTags(of: pointer.pointee) }

    var isDamaged: Bool {
        pointer.pointee.decode_error_flags != 0 || pointer.pointee.flags & AV_FRAME_FLAG_CORRUPT != 0
    }

    func plane(_ number: Int) -> (start: UnsafeMutablePointer<UInt8>?, stride: Int32) {
        let strides = pointer.pointee.linesize
        return (pointer.pointee.extended_data[number], [strides.0, strides.1, strides.2, strides.3][number])
    }

    func fillBlack() {
        var starts = (0..<4).map { plane($0).start }
        av_image_fill_black(
            &starts, (0..<4).map { Int(plane($0).stride) }, layout, color.range, Int32(size.width), Int32(size.height))
    }

    /// The planes in the form that `CPictures` takes. The layout must satisfy `isPlanarYUV`.
    var planes: PixPlanes {
        let (frame, color, layout) = (pointer.pointee, color, layout)
        let (red, blue) = color.lumaShares(at: size)
        return PixPlanes(
            data: (frame.data.0, frame.data.1, frame.data.2),
            stride: (frame.linesize.0, frame.linesize.1, frame.linesize.2), width: frame.width, height: frame.height,
            depth: Int32(layout.depth), shift_x: Int32(layout.chromaShift.x), shift_y: Int32(layout.chromaShift.y),
            kr: red, kb: blue, is_full_range: color.isFullRange, transfer: color.pixTransfer)
    }

    /// The bytes of the first plane, with `turn` applied and without row padding.
    func packed(pixelBytes: Int, turn: Orientation) -> [UInt8] {
        let rowBytes = Int32(turn.applied(to: size).width * pixelBytes)
        let (count, frame) = (size.width * size.height * pixelBytes, pointer.pointee)
        return [UInt8](unsafeUninitializedCapacity: count) { buffer, filled in
            if turn == .upright {
                av_image_copy_plane(
                    buffer.baseAddress, rowBytes, frame.data.0, frame.linesize.0, rowBytes, frame.height)
            } else {
                pix_turn(
                    frame.data.0, frame.linesize.0, frame.width, frame.height, Int32(pixelBytes), turn.pixTurn,
                    buffer.baseAddress, rowBytes)
            }
            filled = count
        }
    }

    /// A copy with `turn` applied. `layout` must satisfy `isPlanarYUV`. `size` is the size before the turn.
    func turned(_ turn: Orientation, size: PixelSize, layout: AVPixelFormat, color: ColorTags) -> RawFrame {
        // Rotating subsampled chroma would misalign it, unless the layout is 4:2:0 and both sides are even. Any other
        // picture is converted to 4:4:4 for the rotation.
        let isSymmetric = layout.chromaShift == (1, 1) && (size.width | size.height) & 1 == 0
        let working = isSymmetric ? layout : .planarYUV(isDeep: layout.depth > 8, chromaShift: (0, 0))
        let source =
            matches(size: size, layout: working, color: color)
            ? self : converted(size: size, layout: working, color: color)
        let result = source.turnedPlanes(turn, color: color)
        return working == layout ? result : result.converted(size: result.size, layout: layout, color: color)
    }

    /// Whether the picture already has this size, layout and colour encoding, so that converting would change nothing.
    func matches(size: PixelSize, layout: AVPixelFormat, color: ColorTags) -> Bool {
        Scaler.Side(size: size, layout: layout, color: color)
            == Scaler.Side(size: self.size, layout: self.layout, color: self.color)
    }

    private func turnedPlanes(_ turn: Orientation, color: ColorTags) -> RawFrame {
        let result = RawFrame(size: turn.applied(to: size), layout: layout, color: color)
        for number in 0..<3 {
            let shift = Int32(number == 0 ? 0 : layout.chromaShift.x)
            pix_turn(
                plane(number).start, plane(number).stride, (pointer.pointee.width + shift) >> shift,
                (pointer.pointee.height + shift) >> shift, layout.depth > 8 ? 2 : 1, turn.pixTurn,
                result.plane(number).start, result.plane(number).stride)
        }
        return result
    }
}

extension AVPixelFormat {
    /// The plain equivalent of a `yuvj` format. A `yuvj` format differs only in being full range, and the range is
    /// stored separately in `ColorTags`.
    var withoutRange: AVPixelFormat {
        switch self {
        case AV_PIX_FMT_YUVJ420P: AV_PIX_FMT_YUV420P
        case AV_PIX_FMT_YUVJ422P: AV_PIX_FMT_YUV422P
        case AV_PIX_FMT_YUVJ444P: AV_PIX_FMT_YUV444P
        case AV_PIX_FMT_YUVJ440P: AV_PIX_FMT_YUV440P
        case AV_PIX_FMT_YUVJ411P: AV_PIX_FMT_YUV411P
        default: self
        }
    }

    private var descriptor: AVPixFmtDescriptor { av_pix_fmt_desc_get(self)?.pointee ?? AVPixFmtDescriptor() }

    var depth: Int { Int(descriptor.comp.0.depth) }
    var chromaShift: (x: Int, y: Int) { (Int(descriptor.log2_chroma_w), Int(descriptor.log2_chroma_h)) }
    var isYUV: Bool { descriptor.nb_components >= 3 && descriptor.flags & UInt64(AV_PIX_FMT_FLAG_RGB) == 0 }
    var hasAlpha: Bool { descriptor.flags & UInt64(AV_PIX_FMT_FLAG_ALPHA) != 0 }
    var isHardware: Bool { descriptor.flags & UInt64(AV_PIX_FMT_FLAG_HWACCEL) != 0 }

    /// Whether `CPictures` can use this format without conversion.
    var isPlanarYUV: Bool { self == nearestPlanarYUV }

    var nearestPlanarYUV: AVPixelFormat { .planarYUV(isDeep: depth > 8, chromaShift: chromaShift) }

    static func planarYUV(isDeep: Bool, chromaShift: (x: Int, y: Int)) -> AVPixelFormat {
        switch chromaShift {
        case (0, _): isDeep ? AV_PIX_FMT_YUV444P10LE : AV_PIX_FMT_YUV444P
        case (_, 0): isDeep ? AV_PIX_FMT_YUV422P10LE : AV_PIX_FMT_YUV422P
        default: isDeep ? AV_PIX_FMT_YUV420P10LE : AV_PIX_FMT_YUV420P
        }
    }
}
