import CFFmpeg
import Platform
import Support

typealias Stream = UnsafeMutablePointer<AVStream>

/// An open container, read packet by packet.
final class Demuxer {
    /// The file's path or the stream's address, for use in messages.
    let name: String
    let context: UnsafeMutablePointer<AVFormatContext>
    let file: FileInput?

    /// Takes ownership of a context that is already open.
    init(name: String, context: UnsafeMutablePointer<AVFormatContext>, file: FileInput? = nil) {
        (self.name, self.context, self.file) = (name, context, file)
    }

    /// Opens a local file. Any other files or addresses that the file refers to are never opened.
    ///
    /// Probing decodes a little of each stream to find its parameters. An MP4 file is probed only if `probesStreams` is
    /// true, because its header is enough for reading the video. If `ignoresEdits` is true, an MP4 file's edit lists
    /// are not applied to the packets' timestamps.
    convenience init(_ version: FileVersion, probesStreams: Bool = false, ignoresEdits: Bool = false) throws(Failure) {
        FFmpeg.prepare()
        let (file, path) = (try FileInput(version), version.path)
        var format: UnsafePointer<AVInputFormat>?
        let hint = "video." + Paths.suffix(of: path).filter { $0.isLetter || $0.isNumber }
        av_probe_input_buffer2(file.context, &format, hint, nil, 0, 0)
        if let failure = file.failure { throw failure }
        let formatName = format.map { String(cString: $0.pointee.name) } ?? ""
        guard !Self.playlists.contains(formatName) else {
            throw Failure(
                path, "this is a playlist, and what it lists is never opened; name the video files themselves")
        }
        guard format != nil, !Self.pretenders.contains(formatName) else {
            throw Failure(path, "this is not a video or picture in any known format")
        }
        var opened = avformat_alloc_context()
        opened?.pointee.pb = file.context
        let status = FFmpeg.withOptions(["protocol_whitelist": "none", "ignore_editlist": ignoresEdits ? "1" : "0"]) {
            avformat_open_input(&opened, "", format, &$0)
        }
        guard status >= 0, let opened else {
            let cause = FFmpeg.loggedError() ?? FFmpeg.describe(status)
            throw file.failure
                ?? Failure(path, "the video is damaged or cut short (\(cause)); copy it from the camera again")
        }
        self.init(name: path, context: opened, file: file)
        if probesStreams || !isQuickTime { avformat_find_stream_info(opened, nil) }
        if let failure = file.failure { throw failure }
    }

    deinit {
        var owned: UnsafeMutablePointer<AVFormatContext>? = context
        avformat_close_input(&owned)
    }

    private static let playlists: Set = ["hls", "dash", "concat", "imf", "sdp", "webm_dash_manifest", "vobsub"]

    /// Formats that FFmpeg wrongly detects in text files and other files that are not video.
    private static let pretenders: Set = ["tty", "bin", "xbin", "adf", "idf", "image2", "svg_pipe"]

    var formatName: String { String(cString: context.pointee.iformat.pointee.name) }
    var isQuickTime: Bool { formatName.hasPrefix("mov,") }
    var metadata: [String: String] { FFmpeg.entries(of: context.pointee.metadata) }
    var streams: [Stream] { (0..<Int(context.pointee.nb_streams)).compactMap { context.pointee.streams[$0] } }

    /// Whether the file is shorter than its header says, in any stream. This can be known only for MP4 and Matroska.
    func endsEarly() throws(Failure) -> Bool {
        guard let file else { return false }
        if isQuickTime {
            return streams.contains { stream in
                let last = avformat_index_get_entry(stream, avformat_index_get_entries_count(stream) - 1)?.pointee
                return last.map { $0.pos > file.size - Int64($0.size) } ?? false
            }
        }
        // Find the Matroska segment's ID, which is followed by a seven-byte length. If every bit of the length is set,
        // the length is unknown.
        let head = try file.bytes(at: 0, count: 128)
        guard formatName.hasPrefix("matroska"), let mark = head.firstRange(of: [0x18, 0x53, 0x80, 0x67, 0x01]) else {
            return false
        }
        let length = Int(bigEndian: Array(head[mark.upperBound...].prefix(7)))
        return length < 1 << 56 - 1 && mark.upperBound + 7 + length > file.size
    }

    func streams(of type: AVMediaType) -> [Stream] { streams.filter { $0.parameters.codec_type == type } }

    /// The largest video stream, not counting cover art, still pictures and previews.
    func videoStream() throws(Failure) -> Stream {
        let moving = streams(of: AVMEDIA_TYPE_VIDEO).filter {
            $0.pointee.disposition & AV_DISPOSITION_ATTACHED_PIC == 0
        }
        // A phone's motion photo has a stream of a few large stills as well as its video.
        let most = moving.compactMap(\.statedFrameCount).max() ?? 0
        let films = moving.filter { $0.statedFrameCount.map { $0 * 4 >= most && ($0 > 1.5 || most <= 1.5) } ?? true }
        let largest = films.max { $0.parameters.height < $1.parameters.height }
        guard let largest, largest.pointee.time_base.isPositive else { throw Failure(name, "the file holds no video") }
        return largest
    }

    /// Makes `read` return packets only from the streams in `kept`.
    func keepOnly(_ kept: [Stream]) {
        for stream in streams { stream.pointee.discard = kept.contains(stream) ? AVDISCARD_DEFAULT : AVDISCARD_ALL }
    }

    /// Stops reading the packets' contents, so that only their timestamps are valid. An MP4 header lists every sample's
    /// time, so the footage itself need not be read.
    func readTimesOnly() {
        context.pointee.flags |= AVFMT_FLAG_NOPARSE | AVFMT_FLAG_NOFILLIN
        file?.skipsContent = true
    }

    /// Returns the next packet from the streams that `keepOnly` selected. Returns nil at the end of the file, or when
    /// the rest of the file is too damaged to read. Throws on an I/O error.
    func read() throws(Failure) -> Packet? {
        let packet = Packet()
        var failures = 0
        while failures < 1000 {
            av_packet_unref(packet.pointer)
            let status = av_read_frame(context, packet.pointer)
            if let failure = file?.failure { throw failure }
            if let error = context.pointee.pb?.pointee.error, error != CFF_EOF, status < 0 {
                try FFmpeg.check(error, name, "cannot be read")
            }
            if status == CFF_EOF { break }
            if status < 0 {
                failures += 1
            } else if context.pointee.streams[packet.stream]?.pointee.discard != AVDISCARD_ALL {
                return packet
            }
        }
        return nil
    }

    /// Seeks to `stamp` or earlier, as accurately as the format allows. Returns false if it cannot seek.
    @discardableResult
    func seek(_ stream: Stream, to stamp: Int64) -> Bool {
        av_seek_frame(context, stream.pointee.index, stamp, AVSEEK_FLAG_BACKWARD) >= 0
    }
}

extension UnsafeMutablePointer<AVStream> {
    var parameters: AVCodecParameters { pointee.codecpar.pointee }
    var number: Int { Int(pointee.index) }

    /// The approximate number of frames, according to the container. Matroska states only a duration and a rate.
    fileprivate var statedFrameCount: Double? {
        if pointee.nb_frames > 0 { return Double(pointee.nb_frames) }
        let parts = FFmpeg.entries(of: pointee.metadata)["duration"]?.split(separator: ":").compactMap { Double($0) }
        guard let parts, parts.count == 3 else { return nil }
        let seconds: Double = parts[0] * 3600 + parts[1] * 60 + parts[2]
        return seconds.isFinite
            ? max(1, seconds * (pointee.avg_frame_rate.isPositive ? av_q2d(pointee.avg_frame_rate) : 25)) : nil
    }

    var codecName: String { String(cString: avcodec_get_name(parameters.codec_id)) }
}
