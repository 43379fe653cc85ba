import CFFmpeg
import Platform

/// A video container format that can be written. The raw value is its file extension.
package enum Container: String, CaseIterable, Sendable {
    case mp4, mov, mkv, webm

    package init?(path: String) { self.init(rawValue: Paths.suffix(of: path)) }

    package var isMatroska: Bool { self == .mkv || self == .webm }
    var muxerName: String { self == .mkv ? "matroska" : rawValue }

    /// Whether FFmpeg can write this codec into the container.
    func admits(_ codec: AVCodecID) -> Bool {
        // Matroska can store any video codec that has an AVI tag. FFmpeg 5 allows that only in "unofficial" mode.
        let isVideo = avcodec_get_type(codec) == AVMEDIA_TYPE_VIDEO
        let compliance = self == .mkv && isVideo ? FF_COMPLIANCE_UNOFFICIAL : FF_COMPLIANCE_NORMAL
        return avformat_query_codec(av_guess_format(muxerName, nil, nil), codec, compliance) == 1
    }

    /// Whether players support this audio codec in the container. This is stricter than `admits`, because FFmpeg can
    /// write codecs into MP4 that players cannot play.
    func holds(audio codec: AVCodecID) -> Bool {
        let common = [AV_CODEC_ID_AAC, AV_CODEC_ID_MP3, AV_CODEC_ID_AC3, AV_CODEC_ID_EAC3, AV_CODEC_ID_ALAC]
        switch self {
        case .mp4: return common.contains(codec) || codec == AV_CODEC_ID_OPUS
        case .mov: return common.contains(codec) || (av_get_exact_bits_per_sample(codec) >= 16 && admits(codec))
        case .mkv, .webm: return admits(codec)
        }
    }
}
