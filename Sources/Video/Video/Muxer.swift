import CFFmpeg
import Platform
import Support

/// A container that is being written: add its streams, `start`, `write`, then `finish`.
final class Muxer {
    let container: Container
    private let name: String
    private let context: UnsafeMutablePointer<AVFormatContext>
    /// The time base in which each stream's packets arrive. The format may choose another for the file.
    private var timeBases: [AVRational] = []

    /// `name` is the file name that appears in messages. Pass it when `path` is a temporary file.
    init(path: String, name: String? = nil, container: Container) throws(Failure) {
        FFmpeg.prepare()
        (self.name, self.container) = (name ?? path, container)
        var made: UnsafeMutablePointer<AVFormatContext>?
        avformat_alloc_output_context2(&made, nil, container.muxerName, ("file:" + path).systemName)
        guard let made else { throw Failure(self.name, "this FFmpeg cannot write .\(container.rawValue) files") }
        context = made
        // Audio before time zero is an encoder's pre-roll. FFmpeg must not delay the video to make room for it.
        context.pointee.avoid_negative_ts = 0
        try check(avio_open(&context.pointee.pb, ("file:" + path).systemName, AVIO_FLAG_WRITE))
    }

    deinit {
        avio_closep(&context.pointee.pb)
        avformat_free_context(context)
    }

    /// Adds a stream for an encoder's packets, and returns its number. The time base and the frame rate default to the
    /// encoder's.
    @discardableResult
    func addStream(
        from encoder: UnsafeMutablePointer<AVCodecContext>, timeBase: AVRational? = nil, frameRate: AVRational? = nil
    ) throws(Failure) -> Int {
        let stream: Stream = avformat_new_stream(context, nil)
        try check(avcodec_parameters_from_context(stream.pointee.codecpar, encoder))
        stream.pointee.sample_aspect_ratio = encoder.pointee.sample_aspect_ratio
        stream.pointee.avg_frame_rate = frameRate ?? encoder.pointee.framerate
        return settle(stream, timeBase: timeBase ?? encoder.pointee.time_base)
    }

    /// Adds a stream for packets that are copied from `source`, and returns its number.
    @discardableResult
    func addStream(copying source: Stream) throws(Failure) -> Int {
        let stream: Stream = avformat_new_stream(context, nil)
        try check(avcodec_parameters_copy(stream.pointee.codecpar, source.pointee.codecpar))
        stream.pointee.sample_aspect_ratio = source.pointee.sample_aspect_ratio
        stream.pointee.avg_frame_rate = source.pointee.avg_frame_rate
        av_dict_set(&stream.pointee.metadata, "language", FFmpeg.entries(of: source.pointee.metadata)["language"], 0)
        return settle(stream, timeBase: source.pointee.time_base)
    }

    /// Marks a video stream as 360° video.
    func tag(_ stream: Int, as sphere: Sphere) {
        // MP4's 360° boxes are defined by Google, and FFmpeg writes them only when unofficial features are allowed.
        context.pointee.strict_std_compliance = FF_COMPLIANCE_UNOFFICIAL
        context.pointee.streams[stream].map(sphere.tag)
    }

    /// Writes the file's header. `options` are passed to FFmpeg's muxer.
    func start(metadata: [String: String] = [:], options: [String: String] = [:]) throws(Failure) {
        for (key, value) in metadata { av_dict_set(&context.pointee.metadata, key, value, 0) }
        try check(FFmpeg.withOptions(options) { avformat_write_header(context, &$0) })
    }

    /// Writes a packet, which is empty afterwards. The packet's timestamps must be in the time base that was used to
    /// add the stream.
    func write(_ packet: Packet, to stream: Int) throws(Failure) {
        guard let target = context.pointee.streams[stream] else { return }
        // Matroska's timestamps must include an Opus encoder's pre-roll. FFmpeg versions older than 6.0 do not add the
        // pre-roll, so it is added here.
        if container.isMatroska, target.parameters.codec_id == AV_CODEC_ID_OPUS, avformat_version() >> 16 < 60 {
            let runIn = timeBases[stream].ticks(.seconds(Double(target.parameters.initial_padding) / 48000))
            packet.pointer.pointee.pts += runIn
            packet.pointer.pointee.dts += runIn
        }
        // libaom puts its sequence header only inside the first packet, but the Matroska muxer needs it as side data.
        if container.isMatroska, target.parameters.codec_id == AV_CODEC_ID_AV1, target.parameters.extradata_size == 0 {
            let bytes = Array(packet.bytes)
            av_packet_new_side_data(packet.pointer, AV_PKT_DATA_NEW_EXTRADATA, bytes.count)?.update(
                from: bytes, count: bytes.count)
        }
        av_packet_rescale_ts(packet.pointer, timeBases[stream], target.pointee.time_base)
        (packet.pointer.pointee.stream_index, packet.pointer.pointee.pos) = (Int32(stream), -1)
        packet.pointer.pointee.flags &= AV_PKT_FLAG_KEY
        try check(av_interleaved_write_frame(context, packet.pointer))
    }

    func finish() throws(Failure) {
        try check(av_write_trailer(context))
        try check(avio_closep(&context.pointee.pb))
    }

    private func settle(_ stream: Stream, timeBase: AVRational) -> Int {
        // Apple's players play HEVC only if it is tagged `hvc1`.
        let isApple = stream.parameters.codec_id == AV_CODEC_ID_HEVC && !container.isMatroska
        // These codecs keep their tags, because the tag tells a decoder the profile or the pixel format.
        if ![AV_CODEC_ID_PRORES, AV_CODEC_ID_UTVIDEO, AV_CODEC_ID_MAGICYUV].contains(stream.parameters.codec_id) {
            stream.pointee.codecpar.pointee.codec_tag = isApple ? UInt32(Int(bigEndian: "hvc1".utf8.reversed())) : 0
        }
        stream.pointee.time_base = timeBase
        timeBases.append(timeBase)
        return stream.number
    }

    private func check(_ status: Int32) throws(Failure) {
        guard status < 0 else { return }
        let detail = FFmpeg.loggedError().map { " (\($0))" } ?? ""
        throw Failure(name, "cannot be written: \(FFmpeg.describe(status))\(detail)")
    }
}
