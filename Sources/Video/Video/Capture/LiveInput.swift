import CFFmpeg
import Foundation
import Platform
import Support

/// One connection to a camera or a stream.
final class LiveInput {
    /// The reason that frames have stopped. The text never quotes FFmpeg's log, which may contain a URL's password.
    struct Trouble: Error {
        let reason: String
        /// Whether the user needs to fix the problem. If this is true and the source has never delivered a frame, the
        /// capture fails without retrying.
        var isMistake = false
    }

    /// The state of FFmpeg's interrupt callback, which FFmpeg polls to decide whether to stop waiting.
    private final class Patience {
        var isCancelled: () -> Bool
        var deadline = TimeSpan.uptime + LiveInput.firstFrameLimit

        init(isCancelled: @escaping () -> Bool) { self.isCancelled = isCancelled }

        var isSpent: Bool { isCancelled() || .uptime > deadline }
    }

    /// How long to wait for the first frame. A stream that is joined midway shows nothing until its next keyframe.
    private static let firstFrameLimit = TimeSpan.seconds(15)
    private static let silenceLimit = TimeSpan.seconds(3)

    private let patience: Patience
    /// The demuxer is optional so that `deinit` can close it while `patience` still exists. Closing the demuxer may
    /// call the interrupt callback, which reads `patience`.
    private var demuxer: Demuxer?
    private let isCamera: Bool
    private var video: (stream: Stream, decoder: Decoder)?
    private var pacing: StreamPacing
    private var hasFrame = false

    init(_ source: CaptureSource, isCancelled: @escaping () -> Bool) throws(Trouble) {
        let patience = Patience(isCancelled: isCancelled)
        let context: UnsafeMutablePointer<AVFormatContext>
        switch source {
        case .camera(let path, let size):
            (context, isCamera) = (try Self.openCamera(path, size: size, patience), true)
        case .stream(let address): (context, isCamera) = (try Self.openStream(address, patience), false)
        case .footage: throw Trouble(reason: "this is a file", isMistake: true)
        }
        let demuxer = Demuxer(name: source.name, context: context)
        (self.patience, self.demuxer) = (patience, demuxer)
        // A file on a web server, or a playlist's segment, downloads faster than real time, so its playback is paced.
        let hasLength = context.pointee.duration > 0 || demuxer.streams.contains { $0.pointee.duration > 0 }
        pacing = StreamPacing(isStored: hasLength || demuxer.formatName == "hls")
    }

    deinit {
        // Allow enough time to end an RTSP session cleanly.
        (patience.deadline, patience.isCancelled) = (.uptime + .seconds(0.5), { false })
        withExtendedLifetime(patience) { (video, demuxer) = (nil, nil) }
    }

    func next() throws(Trouble) -> (picture: RawFrame, shape: PictureShape) {
        while true {
            if let video, let picture = video.decoder.receive() {
                let shape = PictureShape(of: picture, in: video.stream)
                guard PictureLimits.allow(shape.size) else {
                    throw Trouble(reason: "its picture of \(shape.size) is too large", isMistake: true)
                }
                hasFrame = true
                return (picture, shape)
            }
            let asked = TimeSpan.uptime
            let (packet, stream, decoder) = try nextPacket()
            if let stamp = packet.decoded ?? packet.shown {
                let time = stream.pointee.time_base.span(stamp)
                guard let due = pacing.due(time, isKey: packet.isKey, asked: asked, now: .uptime) else { continue }
                while .uptime < due, !patience.isCancelled() { Thread.sleep(forTimeInterval: 0.002) }
            }
            decoder.send(packet)
        }
    }

    /// Reads the next video packet. If there are several video streams, the first to send a packet is used.
    private func nextPacket() throws(Trouble) -> (Packet, Stream, Decoder) {
        if hasFrame { patience.deadline = .uptime + (pacing.isStored ? Self.firstFrameLimit : Self.silenceLimit) }
        while let demuxer, !patience.isSpent {
            let packet = Packet()
            let status = av_read_frame(demuxer.context, packet.pointer)
            if status == CFF_AGAIN || status == CFF_INVALID_DATA {
                Thread.sleep(forTimeInterval: 0.002)
                continue
            }
            if patience.isSpent { break }
            guard status >= 0 else { throw Trouble(status: status) }
            guard let stream = demuxer.context.pointee.streams[packet.stream],
                stream.parameters.codec_type == AVMEDIA_TYPE_VIDEO
            else { continue }
            do {
                video = try video ?? (stream, Decoder(stream: stream, name: "the video", pace: .latency))
            } catch {
                throw Trouble(reason: "\(error)", isMistake: true)
            }
            guard let video, video.stream == stream else { continue }
            return (isCamera ? packet.copied : packet, stream, video.decoder)
        }
        throw Trouble(status: CFF_EXIT)
    }

    private static func openCamera(_ path: String, size: PixelSize, _ patience: Patience) throws(Trouble)
        -> UnsafeMutablePointer<AVFormatContext>
    {
        if let obstacle = Cameras.obstacle(to: path) { throw Trouble(reason: obstacle, isMistake: true) }
        guard let format = Cameras.format else { throw Trouble(reason: Cameras.missingLibrary, isMistake: true) }
        // Prefer MJPEG, because USB can carry only a few raw frames a second at any useful size.
        let options = ["video_size": "\(size)", "framerate": "30"]
        var status: Int32 = 0
        for wish in [["input_format": "mjpeg"], [:], ["input_format": "h264"]] {
            for rate in [options, options.filter { $0.key != "framerate" }] {
                let result = open(path, as: format, options: rate.merging(wish) { $1 }, patience)
                if let context = result.context { return context }
                status = result.status
                if status == -EBUSY { throw Trouble(reason: "another program is using this camera", isMistake: true) }
            }
        }
        throw Trouble(
            reason: "it gives no picture (\(FFmpeg.describe(status))); `curbside doctor` lists the cameras",
            isMistake: true)
    }

    private static func openStream(_ address: String, _ patience: Patience) throws(Trouble)
        -> UnsafeMutablePointer<AVFormatContext>
    {
        let isPipe = address.urlScheme == nil
        // A stream's playlist may refer to other network addresses, but must not be able to open a local file.
        let protocols =
            isPipe ? "file" : (CaptureSource.schemes + ["tls", "srtp", "crypto", "httpproxy"]).joined(separator: ",")
        let options = [
            "protocol_whitelist": protocols, "tls_verify": "1", "rtsp_flags": "prefer_tcp",
            "allowed_media_types": "video", "overrun_nonfatal": "1", "max_delay": "100000", "scan_all_pmts": "0",
            // If this option were missing or empty, FFmpeg would choose a proxy from the environment by its own rules.
            "http_proxy": try proxy(for: address)?.url ?? "none",
        ]
        let (context, status) = open(isPipe ? "file:" + address : address, as: nil, options: options, patience)
        if let context { return context }
        guard FFmpeg.loggedError()?.lowercased().contains("certificate") == true else { throw Trouble(status: status) }
        throw Trouble(reason: "its certificate is not trusted; add it to the system's, or use rtsp://", isMistake: true)
    }

    /// The HTTP proxy for a stream, if any. Only HTTP, HTTPS and RTMPS streams can use one.
    private static func proxy(for address: String) throws(Trouble) -> Proxy? {
        guard let scheme = address.urlScheme, ["http", "https", "rtmps"].contains(scheme) else { return nil }
        var host = [CChar](repeating: 0, count: 256)
        av_url_split(nil, 0, nil, 0, &host, Int32(host.count), nil, nil, 0, address)
        do {
            return try Proxy(host: String(cString: host, length: host.count), isSecure: scheme != "http")
        } catch {
            throw Trouble(reason: error.message, isMistake: true)
        }
    }

    private static func open(
        _ address: String, as format: UnsafePointer<AVInputFormat>?, options: [String: String], _ patience: Patience
    ) -> (context: UnsafeMutablePointer<AVFormatContext>?, status: Int32) {
        FFmpeg.prepare()
        var context = avformat_alloc_context()
        context?.pointee.interrupt_callback = AVIOInterruptCB(
            callback: { $0.map { Unmanaged<Patience>.fromOpaque($0).takeUnretainedValue().isSpent } == true ? 1 : 0 },
            opaque: Unmanaged.passUnretained(patience).toOpaque())
        // A blocking read from a camera cannot be interrupted, so cameras are opened as non-blocking and polled.
        if format != nil { context?.pointee.flags |= AVFMT_FLAG_NONBLOCK }
        let status = FFmpeg.withOptions(options) { avformat_open_input(&context, address.systemName, format, &$0) }
        return (status < 0 ? nil : context, status < 0 && patience.isSpent ? CFF_EXIT : status)
    }
}

extension LiveInput.Trouble {
    fileprivate init(status: Int32) {
        switch status {
        case CFF_EOF: self.init(reason: "the stream has ended")
        case CFF_EXIT: self.init(reason: "no picture is arriving")
        case -ENODEV: self.init(reason: "the camera was unplugged")
        case CFF_UNAUTHORIZED, CFF_FORBIDDEN:
            self.init(reason: "the server refused; check the name and password in the URL", isMistake: true)
        case CFF_NO_PROTOCOL: self.init(reason: "this FFmpeg was built without that protocol", isMistake: true)
        case CFF_INVALID_DATA: self.init(reason: "the stream is not video in a known format")
        default: self.init(reason: FFmpeg.describe(status))
        }
    }
}

extension Packet {
    /// A copy of the packet with its own buffer. A camera's packets point into the driver's buffers, which are freed
    /// when the camera is closed. Without this copy, a frame of uncompressed video would point into freed memory.
    fileprivate var copied: Packet {
        let copy = Packet()
        guard let start = bytes.baseAddress, av_new_packet(copy.pointer, Int32(bytes.count)) == 0 else { return copy }
        copy.pointer.pointee.data.update(from: start, count: bytes.count)
        av_packet_copy_props(copy.pointer, pointer)
        return withExtendedLifetime(self) { copy }
    }
}
