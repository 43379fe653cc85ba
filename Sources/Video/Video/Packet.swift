import CFFmpeg

/// One compressed frame, or one piece of audio or data.
final class Packet: @unchecked Sendable {
    let pointer: UnsafeMutablePointer<AVPacket> = av_packet_alloc()

    deinit {
        var owned: UnsafeMutablePointer<AVPacket>? = pointer
        av_packet_free(&owned)
    }

    var stream: Int { Int(pointer.pointee.stream_index) }
    var isKey: Bool { pointer.pointee.flags & AV_PKT_FLAG_KEY != 0 }
    var isCorrupt: Bool { pointer.pointee.flags & AV_PKT_FLAG_CORRUPT != 0 }

    /// Whether an MP4 edit list excludes this packet from playback. It may still be needed to decode other packets.
    var isHidden: Bool { pointer.pointee.flags & AV_PKT_FLAG_DISCARD != 0 }

    /// The presentation timestamp, in the stream's ticks. `decoded` is the decoding timestamp.
    var shown: Int64? { Self.known(pointer.pointee.pts) }
    var decoded: Int64? { Self.known(pointer.pointee.dts) }

    var bytes: UnsafeBufferPointer<UInt8> {
        UnsafeBufferPointer(start: pointer.pointee.data, count: Int(pointer.pointee.size))
    }

    /// Returns nil for a missing or huge timestamp. The bound keeps the difference of two timestamps from overflowing.
    private static func known(_ stamp: Int64) -> Int64? { stamp.magnitude < 1 << 60 ? stamp : nil }
}
