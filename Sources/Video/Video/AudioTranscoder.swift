import CFFmpeg
import Support

/// Re-encodes audio, as Opus for WebM and as AAC otherwise. The result starts at zero, and gaps become silence.
final class AudioTranscoder {
    let encoder: CodecContext
    var codecName: String { String(cString: avcodec_get_name(encoder.pointer.pointee.codec_id)) }

    private static let rate: Int32 = 48000

    private let name: String
    private let timeBase: AVRational
    private let decoder: Decoder
    private var resampler = swr_alloc()
    private let queue: OpaquePointer?
    private var written: Int64 = 0

    init(stream: Stream, name: String, container: Container) throws(Failure) {
        (self.name, timeBase) = (name, stream.pointee.time_base)
        decoder = try Decoder(stream: stream, name: name, pace: .latency)
        let channels = stream.parameters.ch_layout.nb_channels
        guard let codec = avcodec_find_encoder_by_name(container == .webm ? "libopus" : "aac"), channels > 0 else {
            throw Failure(name, "its audio cannot be encoded again")
        }
        encoder = CodecContext(codec)
        let context = encoder.pointer
        av_channel_layout_default(&context.pointee.ch_layout, min(channels, 2))
        context.pointee.sample_fmt = container == .webm ? AV_SAMPLE_FMT_FLT : AV_SAMPLE_FMT_FLTP
        (context.pointee.sample_rate, context.pointee.time_base) = (Self.rate, AVRational(num: 1, den: Self.rate))
        context.pointee.bit_rate = 96000 * Int64(context.pointee.ch_layout.nb_channels)
        context.pointee.flags |= AV_CODEC_FLAG_GLOBAL_HEADER
        queue = av_audio_fifo_alloc(context.pointee.sample_fmt, context.pointee.ch_layout.nb_channels, 1)
        try FFmpeg.check(avcodec_open2(context, codec, nil), name, "its audio cannot be encoded again")
    }

    deinit {
        swr_free(&resampler)
        av_audio_fifo_free(queue)
    }

    /// Takes a packet, or nil at the end of the track, and returns the encoded packets that are ready.
    func convert(_ packet: Packet?) throws(Failure) -> [Packet] {
        decoder.send(packet)
        while let frame = decoder.receive() { resample(frame) }
        if packet == nil, swr_is_initialized(resampler) != 0 { resample(nil) }
        var packets: [Packet] = []
        let size = encoder.pointer.pointee.frame_size
        while av_audio_fifo_size(queue) >= (packet == nil ? 1 : size) {
            let frame = outputFrame()
            frame.pointer.pointee.nb_samples = min(size, av_audio_fifo_size(queue))
            try FFmpeg.check(av_frame_get_buffer(frame.pointer, 0), name, "its audio cannot be encoded again")
            frame.pointer.pointee.pts = written
            written += Int64(frame.withChannels { av_audio_fifo_read(queue, $0, frame.pointer.pointee.nb_samples) })
            packets += try encoder.encode(frame, name: name)
        }
        return packet == nil ? packets + (try encoder.encode(nil, name: name)) : packets
    }

    /// Resamples a frame and queues its samples. Pass nil to flush the resampler.
    private func resample(_ frame: RawFrame?) {
        let result = outputFrame()
        if let frame {
            if frame.pointer.pointee.ch_layout.order == AV_CHANNEL_ORDER_UNSPEC {
                av_channel_layout_default(&frame.pointer.pointee.ch_layout, frame.pointer.pointee.ch_layout.nb_channels)
            }
            if swr_is_initialized(resampler) == 0 {
                swr_config_frame(resampler, result.pointer, frame.pointer)
                // Start the resampler at the end of the audio that has been produced so far. It expects that position
                // to be measured in samples at the input's rate.
                let produced = written + Int64(av_audio_fifo_size(queue))
                let start = av_rescale(produced, Int64(frame.pointer.pointee.sample_rate), Int64(Self.rate))
                // These options make the resampler trim or pad audio that has drifted over 10 ms from its timestamps.
                for (name, value) in [("async", "1"), ("min_hard_comp", "0.01"), ("first_pts", "\(start)")] {
                    av_opt_set(UnsafeMutableRawPointer(resampler), name, value, 0)
                }
                guard swr_init(resampler) >= 0 else { return }
            }
            let ticksPerSecond = Int64(frame.pointer.pointee.sample_rate) * Int64(Self.rate)
            if frame.pointer.pointee.pts != CFF_NO_TIME {
                swr_next_pts(
                    resampler,
                    av_rescale(timeBase.span(frame.pointer.pointee.pts).microseconds, ticksPerSecond, 1_000_000))
            }
        }
        let status = swr_convert_frame(resampler, result.pointer, frame?.pointer)
        if status == CFF_INPUT_CHANGED {
            // The sample rate or the channels have changed within the track, which needs a new resampler.
            resample(nil)
            swr_free(&resampler)
            resampler = swr_alloc()
            return resample(frame)
        }
        guard status >= 0 else { return }
        _ = result.withChannels { av_audio_fifo_write(queue, $0, result.pointer.pointee.nb_samples) }
    }

    private func outputFrame() -> RawFrame {
        let frame = RawFrame()
        (frame.pointer.pointee.format, frame.pointer.pointee.sample_rate) = (
            encoder.pointer.pointee.sample_fmt.rawValue, Self.rate
        )
        av_channel_layout_copy(&frame.pointer.pointee.ch_layout, &encoder.pointer.pointee.ch_layout)
        return frame
    }
}

extension RawFrame {
    fileprivate func withChannels(_ use: (UnsafeMutablePointer<UnsafeMutableRawPointer?>) -> Int32) -> Int32 {
        pointer.pointee.extended_data.withMemoryRebound(to: UnsafeMutableRawPointer?.self, capacity: 2, use)
    }
}
