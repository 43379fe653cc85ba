import CFFmpeg
import Support

/// Lets an encoder that supports only a constant frame rate, such as MPEG-2's, encode frames with any timestamps.
///
/// The encoder is given a frame rate that it supports, and frame numbers in place of timestamps. The true timestamp is
/// then restored on each packet. The container stores that timestamp, and players use it.
struct FrameCounter {
    /// The codecs that need a `FrameCounter`. Each either requires a constant frame rate, or cannot represent a time
    /// base as fine as a container's.
    private static let codecs = [
        AV_CODEC_ID_MPEG1VIDEO, AV_CODEC_ID_MPEG2VIDEO, AV_CODEC_ID_MPEG4, AV_CODEC_ID_H261, AV_CODEC_ID_H263,
        AV_CODEC_ID_H263P, AV_CODEC_ID_THEORA, AV_CODEC_ID_DVVIDEO,
    ]
    /// The largest numerator or denominator that a frame rate may have. MPEG-4 Part 2 stores the number of ticks per
    /// second in 16 bits.
    private static let largestTerm: Int32 = 60000
    /// The lowest frame rate to use for MPEG-1, in frames a second. The standard allows nothing below 23.976, although
    /// FFmpeg lists some lower rates.
    private static let slowestMPEG1Rate = 23.9

    /// The frame rate that the encoder is given, in frames a second.
    let rate: AVRational
    private var count: Int64 = 0
    /// The true timestamp of each frame that is still in the encoder, by the frame's number.
    private var stamps: [Int64: Int64] = [:]

    /// Returns nil if the encoder accepts any timestamps, and so needs no counter.
    init?(for encoder: UnsafePointer<AVCodec>, frameRate: Double) {
        guard Self.codecs.contains(encoder.pointee.id) else { return nil }
        let known = FFmpeg.list(cff_frame_rates(encoder)) { $0.den == 0 }.filter {
            encoder.pointee.id != AV_CODEC_ID_MPEG1VIDEO || av_q2d($0) > Self.slowestMPEG1Rate
        }
        let nearest = known.min { abs(av_q2d($0) - frameRate) < abs(av_q2d($1) - frameRate) }
        rate = nearest ?? av_d2q(max(frameRate, 1), Self.largestTerm)
    }

    /// Remembers the next frame's true timestamp, and returns the frame number to pass to the encoder in its place.
    mutating func number(forFrameAt stamp: Int64) -> Int64 {
        stamps[count] = stamp
        count += 1
        return count - 1
    }

    /// Restores a packet's true timestamp. The encoder must make no B-frames, because this sets DTS equal to PTS.
    mutating func restamp(_ packet: Packet) {
        guard let stamp = stamps.removeValue(forKey: packet.pointer.pointee.pts) else { return }
        (packet.pointer.pointee.pts, packet.pointer.pointee.dts) = (stamp, stamp)
    }
}
