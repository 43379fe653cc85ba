import CFFmpeg
import Support

/// The format in which pictures go to an encoder. It is as close to the source's as the encoder and common players
/// allow.
package struct PictureFormat: Sendable {
    /// The picture's size in square pixels. Overlays are drawn at this size.
    package let size: PixelSize
    package private(set) var notes: [Note] = []
    /// The size in stored pixels. Anamorphic footage keeps its own pixel grid, so that it is not resampled.
    let grid: PixelSize
    let pixelAspect: AVRational
    let encoderLayout: AVPixelFormat
    /// The planar layout in which overlays are blended.
    let layout: AVPixelFormat
    /// The field order, if the source is interlaced and the output keeps its fields. Otherwise nil.
    private(set) var fieldOrder: AVFieldOrder?
    package var keepsFields: Bool { fieldOrder != nil }
    /// The colour tags to write. Untagged footage stays untagged, so that it looks the same as its source in any
    /// player.
    private(set) var tags: ColorTags
    /// The same as `tags`, except that the matrix is always specified.
    private(set) var color: ColorTags

    init(source: PictureShape, size: PixelSize?, keepsRows: Bool, encoder: UnsafePointer<AVCodec>, keepsAlpha: Bool)
        throws(Failure)
    {
        self.size = size ?? source.size
        let keepsGrid = size == nil && !keepsAlpha
        grid = keepsGrid ? source.uprightGrid : self.size
        pixelAspect = keepsGrid ? source.uprightPixelAspect : AVRational(num: 1, den: 1)

        let codec = encoder.pointee.id
        let needsFullChroma =
            (grid.width | grid.height) & 1 != 0 && [AV_CODEC_ID_H264, AV_CODEC_ID_HEVC].contains(codec)
        // Few players support H.264 with more than 8 bits per sample.
        let isDeep = (source.layout.depth > 8 || source.color.isHDR) && codec != AV_CODEC_ID_H264
        let planar = AVPixelFormat.planarYUV(isDeep: isDeep, chromaShift: needsFullChroma ? (0, 0) : (1, 1))
        encoderLayout = Self.layout(nearest: keepsAlpha ? AV_PIX_FMT_RGBA : planar, for: encoder)
        layout = encoderLayout.isYUV ? encoderLayout.nearestPlanarYUV : AV_PIX_FMT_YUV444P
        let name = String(cString: encoder.pointee.name)
        guard !keepsAlpha || (encoderLayout.hasAlpha && !name.hasPrefix("libvpx")) else {
            throw Failure("--overlay-only", "\(name) cannot keep transparency; write a .mov file or PNG frames")
        }

        let isToneMapped = source.color.isHDR && layout.depth == 8
        let keepsColor = source.layout.isYUV && !isToneMapped && !keepsAlpha
        tags = keepsColor ? source.color.moved(from: source.storedSize, to: grid) : .bt709
        let takesEitherRange = [AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_VP9, AV_CODEC_ID_AV1, AV_CODEC_ID_FFV1]
        if !takesEitherRange.contains(codec) { tags.range = AVCOL_RANGE_MPEG }
        if codec == AV_CODEC_ID_MJPEG { (tags.matrix, tags.range) = (AVCOL_SPC_BT470BG, AVCOL_RANGE_JPEG) }
        color = tags
        color.matrix = tags.matrix(at: grid)
        if !encoderLayout.isYUV { tags = .rgb }

        if isToneMapped, !keepsAlpha {
            notes.append(.note("the HDR footage is tone-mapped to BT.709; --codec libx265 keeps it as HDR"))
        }
        if source.fieldOrder != nil, !keepsAlpha { keepFields(of: source, keepsRows: keepsRows, encoder: name) }
        if needsFullChroma {
            let advice = "a --size with even sides avoids it"
            notes.append(.note("a size of \(grid) needs 4:4:4 colour, which some players lack; \(advice)"))
        }
    }

    private mutating func keepFields(of source: PictureShape, keepsRows: Bool, encoder: String) {
        let obstacle: String
        if !keepsRows || source.orientation != .upright || grid.height != source.storedSize.height {
            obstacle = "turning or scaling it would mix its fields"
        } else if !["libx264", "mpeg2video", "mpeg4", "prores", "prores_ks", "ffv1"].contains(encoder) {
            obstacle = "\(encoder) cannot write interlaced video"
        } else if !grid.height.isMultiple(of: 4) {
            obstacle = "its height is not a multiple of 4"
        } else {
            fieldOrder = source.fieldOrder
            return
        }
        notes.append(.note("the footage is deinterlaced, because \(obstacle)"))
    }

    private static func layout(nearest wanted: AVPixelFormat, for encoder: UnsafePointer<AVCodec>) -> AVPixelFormat {
        let listed = FFmpeg.list(cff_pixel_formats(encoder)) { $0 == AV_PIX_FMT_NONE }
        if listed.isEmpty || listed.contains(wanted) { return wanted }
        var usable = listed.filter { !$0.isHardware }
        if usable.isEmpty { usable = [AV_PIX_FMT_NV12, AV_PIX_FMT_P010LE] }
        return avcodec_find_best_pix_fmt_of_list(usable + [AV_PIX_FMT_NONE], wanted, wanted.hasAlpha ? 1 : 0, nil)
    }
}
