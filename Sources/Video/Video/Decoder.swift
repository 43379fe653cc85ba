import CFFmpeg
import Support

/// An encoder's or decoder's state.
final class CodecContext {
    let pointer: UnsafeMutablePointer<AVCodecContext>

    init(_ codec: UnsafePointer<AVCodec>) { pointer = avcodec_alloc_context3(codec) }

    deinit {
        var owned: UnsafeMutablePointer<AVCodecContext>? = pointer
        avcodec_free_context(&owned)
    }
}

/// Decodes packets into frames. A damaged packet is counted in `errorCount`, and does not throw.
final class Decoder {
    enum Pace {
        /// Decodes several frames at once, one per thread.
        case throughput
        /// Outputs each frame as soon as its packet has been sent.
        case latency
    }

    /// How many packets could not be decoded.
    private(set) var errorCount = 0
    private let owner: CodecContext
    var context: UnsafeMutablePointer<AVCodecContext> { owner.pointer }

    /// `name` is the file's path or the stream's address, for use in error messages.
    init(codec id: AVCodecID, stream: Stream? = nil, name: String, pace: Pace) throws(Failure) {
        FFmpeg.prepare()
        let codecName = String(cString: avcodec_get_name(id))
        guard let codec = avcodec_find_decoder(id) else {
            throw Failure(name, "this FFmpeg has no decoder for its codec (\(codecName)); convert it to H.264")
        }
        owner = CodecContext(codec)
        if let stream {
            try FFmpeg.check(avcodec_parameters_to_context(context, stream.pointee.codecpar), name, "cannot be decoded")
            context.pointee.pkt_timebase = stream.pointee.time_base
        }
        context.pointee.max_pixels = Int64(PictureLimits.pixels)
        // Use at most eight threads. More are never kept busy, and each one needs memory for its own frames.
        context.pointee.thread_count = min(av_cpu_count(), 8)
        context.pointee.thread_type = pace == .latency ? FF_THREAD_SLICE : FF_THREAD_FRAME | FF_THREAD_SLICE
        try FFmpeg.check(avcodec_open2(context, codec, nil), name, "its \(codecName) stream cannot be decoded")
    }

    convenience init(stream: Stream, name: String, pace: Pace) throws(Failure) {
        try self.init(codec: stream.parameters.codec_id, stream: stream, name: name, pace: pace)
    }

    /// Sends a packet, or nil to end the stream. Call `receive` until it returns nil before sending another packet.
    func send(_ packet: Packet?) {
        // FFmpeg would treat an empty packet as the end of the stream.
        if packet?.bytes.isEmpty == true { return }
        let status = avcodec_send_packet(context, packet?.pointer)
        if status < 0, status != CFF_EOF { errorCount += 1 }
    }

    /// Returns the next frame, or nil if the decoder needs another packet or the stream has ended.
    func receive() -> RawFrame? {
        let frame = RawFrame()
        for _ in 0..<64 {
            let status = avcodec_receive_frame(context, frame.pointer)
            if status >= 0 { return frame }
            if status == CFF_AGAIN || status == CFF_EOF { break }
            errorCount += 1
        }
        return nil
    }

    /// Discards the decoder's buffered frames and its error count. Call this after a seek.
    func reset() {
        avcodec_flush_buffers(context)
        errorCount = 0
    }
}
