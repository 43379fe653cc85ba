import CFFmpeg
import CPictures
import Support

/// A picture's colour encoding: its matrix, range, primaries and transfer function.
struct ColorTags: Equatable, Sendable {
    var matrix: AVColorSpace
    var range: AVColorRange
    var primaries: AVColorPrimaries
    var transfer: AVColorTransferCharacteristic

    static let bt709 = ColorTags(
        matrix: AVCOL_SPC_BT709, range: AVCOL_RANGE_MPEG, primaries: AVCOL_PRI_BT709, transfer: AVCOL_TRC_BT709)
    static let rgb = ColorTags(
        matrix: AVCOL_SPC_RGB, range: AVCOL_RANGE_JPEG, primaries: AVCOL_PRI_BT709, transfer: AVCOL_TRC_IEC61966_2_1)

    var isFullRange: Bool { range == AVCOL_RANGE_JPEG }
    var isHDR: Bool { pixTransfer != PIX_SDR }

    var pixTransfer: PixTransfer {
        switch transfer {
        case AVCOL_TRC_ARIB_STD_B67: PIX_HLG
        case AVCOL_TRC_SMPTE2084: PIX_PQ
        default: PIX_SDR
        }
    }

    /// The colour matrix. For an untagged picture, it is the matrix that players assume at this size.
    func matrix(at size: PixelSize) -> AVColorSpace {
        guard matrix == AVCOL_SPC_UNSPECIFIED || matrix == AVCOL_SPC_RESERVED else { return matrix }
        if isHDR { return AVCOL_SPC_BT2020_NCL }
        return size.width >= 1280 || size.height > 576 ? AVCOL_SPC_BT709 : AVCOL_SPC_SMPTE170M
    }

    /// Returns the tags to use after resizing the picture. Players guess an untagged picture's matrix from its size. If
    /// the resize would change that guess, the result states the original matrix explicitly.
    func moved(from old: PixelSize, to new: PixelSize) -> ColorTags {
        var tags = self
        if matrix(at: old) != matrix(at: new) { tags.matrix = matrix(at: old) }
        return tags
    }

    func lumaShares(at size: PixelSize) -> (red: Float, blue: Float) {
        switch matrix(at: size) {
        case AVCOL_SPC_BT709: (0.2126, 0.0722)
        case AVCOL_SPC_BT2020_NCL, AVCOL_SPC_BT2020_CL: (0.2627, 0.0593)
        case AVCOL_SPC_SMPTE240M: (0.212, 0.087)
        default: (0.299, 0.114)
        }
    }

    /// A description for users, such as `BT.709, full range`.
    func spoken(at size: PixelSize) -> String {
        let names = [AVCOL_SPC_BT709: "BT.709", AVCOL_SPC_BT2020_NCL: "BT.2020", AVCOL_SPC_RGB: "RGB"]
        var words = [(names[matrix(at: size)] ?? "BT.601") + (matrix(at: size) == matrix ? "" : " (assumed)")]
        if isFullRange, matrix != AVCOL_SPC_RGB { words.append("full range") }
        if isHDR { words.append(pixTransfer == PIX_HLG ? "HDR (HLG)" : "HDR (PQ)") }
        return words.joined(separator: ", ")
    }
}

extension ColorTags {
    init(of frame: AVFrame) {
        let layout = AVPixelFormat(frame.format)
        guard layout.isYUV else {
            self = .rgb
            return
        }
        // In these fields zero means "RGB" or "reserved", but some cameras write zero to mean "unknown".
        matrix = frame.colorspace == AVCOL_SPC_RGB ? AVCOL_SPC_UNSPECIFIED : frame.colorspace
        primaries = frame.color_primaries == AVCOL_PRI_RESERVED0 ? AVCOL_PRI_UNSPECIFIED : frame.color_primaries
        transfer = frame.color_trc == AVCOL_TRC_RESERVED0 ? AVCOL_TRC_UNSPECIFIED : frame.color_trc
        range = layout == layout.withoutRange ? frame.color_range : AVCOL_RANGE_JPEG
    }
}
