import CFFmpeg
import Foundation
import Support

/// Turns finished pictures into packets.
package final class VideoEncoder: @unchecked Sendable {
    /// The time base to use when the source's files have different time bases. Rounding to it changes a frame's time by
    /// at most 9 microseconds.
    private static let commonTimeBase = AVRational(num: 1, den: 60000)

    package let format: PictureFormat
    package let container: Container
    /// FFmpeg's name for the encoder.
    package let name: String
    private let owner: CodecContext
    var context: UnsafeMutablePointer<AVCodecContext> { owner.pointer }
    /// The time base of the packets' timestamps.
    let timeBase: AVRational
    /// The footage's frame rate. If there is a `counter`, the encoder itself may be set to a different rate.
    private let frameRate: AVRational
    private var counter: FrameCounter?

    /// Makes an encoder for footage from `source`. The frames keep their original times. `size` is the output's size,
    /// or nil to use the source's size. Pass false for `keepsRows` if the footage's rows will move within the picture,
    /// because that mixes up the two fields of interlaced footage.
    package convenience init(
        source: VideoSource, size: PixelSize?, keepsRows: Bool = true, container: Container, encoding: Encoding
    ) throws(Failure) {
        let timeBases = source.chapters.map(\.index.timeBase)
        let shared = timeBases.first.flatMap { first in timeBases.allSatisfy { av_cmp_q($0, first) == 0 } ? first : nil
        }
        try self.init(
            shape: source.shape, size: size, keepsRows: keepsRows, container: container, encoding: encoding,
            timeBase: shared ?? Self.commonTimeBase, frameRate: source.frameRate)
    }

    /// `extraOptions` are passed to the encoder, and override the options from `encoding`.
    init(
        shape: PictureShape, size: PixelSize?, keepsRows: Bool = true, container: Container, encoding: Encoding,
        timeBase: AVRational,
        frameRate: Double, extraOptions: [String: String] = [:]
    ) throws(Failure) {
        FFmpeg.prepare()
        let codec = try encoding.encoder(for: container)
        (self.container, name, owner) = (container, String(cString: codec.pointee.name), CodecContext(codec))
        format = try PictureFormat(
            source: shape, size: size, keepsRows: keepsRows, encoder: codec, keepsAlpha: encoding.keepsAlpha)
        self.frameRate = av_d2q(frameRate, 60000)
        (self.timeBase, counter) = (timeBase, FrameCounter(for: codec, frameRate: frameRate))
        (context.pointee.width, context.pointee.height) = (Int32(format.grid.width), Int32(format.grid.height))
        (context.pointee.pix_fmt, context.pointee.sample_aspect_ratio) = (format.encoderLayout, format.pixelAspect)
        (context.pointee.colorspace, context.pointee.color_range) = (format.tags.matrix, format.tags.range)
        (context.pointee.color_primaries, context.pointee.color_trc) = (format.tags.primaries, format.tags.transfer)
        (context.pointee.time_base, context.pointee.framerate) = (timeBase, self.frameRate)
        if let rate = counter?.rate { (context.pointee.time_base, context.pointee.framerate) = (av_inv_q(rate), rate) }
        context.pointee.flags |= AV_CODEC_FLAG_GLOBAL_HEADER | Int32(bitPattern: AV_CODEC_FLAG_CLOSED_GOP)
        if let order = format.fieldOrder {
            context.pointee.field_order = order
            context.pointee.flags |= AV_CODEC_FLAG_INTERLACED_DCT | AV_CODEC_FLAG_INTERLACED_ME
        }
        // A count of zero lets the encoder choose. On a machine with many cores, the encoder would start extra threads
        // that only waste memory, so the count is limited there.
        context.pointee.thread_count = av_cpu_count() > 10 ? 16 : 0
        if name.hasSuffix("_vaapi") { try attachVAAPI() }
        // SVT-AV1 prints a banner unless the SVT_LOG environment variable lowers its log level.
        if name == "libsvtav1" { setenv("SVT_LOG", "1", 0) }

        var options = try encoding.options(for: name, context: context).merging(extraOptions) { $1 }
        if counter != nil { options["bf"] = "0" }
        try require(FFmpeg.withOptions(options) { avcodec_open2(context, codec, &$0) })
    }

    /// Takes a picture, or nil after the last one, and returns the packets that are ready. Times must increase.
    func encode(_ picture: ComposedPicture?, at time: TimeSpan) throws(Failure) -> [Packet] {
        var frame = picture?.frame
        if let software = frame, let pool = context.pointee.hw_frames_ctx {
            let uploaded = RawFrame()
            try FFmpeg.check(av_hwframe_get_buffer(pool, uploaded.pointer, 0), name, "has no room for a frame")
            try FFmpeg.check(av_hwframe_transfer_data(uploaded.pointer, software.pointer, 0), name, "took no frame")
            frame = uploaded
        } else {
            frame?.pointer.pointee.format = format.encoderLayout.rawValue
        }
        if let frame, let order = format.fieldOrder { cff_set_field_order(frame.pointer, order) }
        let stamp = timeBase.ticks(time)
        if let frame { frame.pointer.pointee.pts = counter?.number(forFrameAt: stamp) ?? stamp }
        frame?.pointer.pointee.quality = context.pointee.global_quality
        let packets = try owner.encode(frame, name: name)
        for packet in packets { counter?.restamp(packet) }
        return packets
    }

    /// Adds a stream to `muxer` for this encoder's packets, and returns the stream's number.
    @discardableResult
    func addStream(to muxer: Muxer) throws(Failure) -> Int {
        try muxer.addStream(from: context, timeBase: timeBase, frameRate: frameRate)
    }

    /// Sets up a pool of frames on the GPU. VA-API is the only encoder family that cannot take frames from main memory.
    private func attachVAAPI() throws(Failure) {
        var device: UnsafeMutablePointer<AVBufferRef>?
        defer { av_buffer_unref(&device) }
        try require(av_hwdevice_ctx_create(&device, AV_HWDEVICE_TYPE_VAAPI, nil, nil, 0))
        context.pointee.hw_frames_ctx = av_hwframe_ctx_alloc(device)
        context.pointee.pix_fmt = AV_PIX_FMT_VAAPI
        let pool = UnsafeMutableRawPointer(context.pointee.hw_frames_ctx.pointee.data)
            .assumingMemoryBound(to: AVHWFramesContext.self)
        (pool.pointee.format, pool.pointee.sw_format) = (AV_PIX_FMT_VAAPI, format.encoderLayout)
        (pool.pointee.width, pool.pointee.height) = (context.pointee.width, context.pointee.height)
        try require(av_hwframe_ctx_init(context.pointee.hw_frames_ctx))
    }

    private func require(_ status: Int32) throws(Failure) {
        guard status < 0 else { return }
        let isHardware = ["_nvenc", "_qsv", "_vaapi", "_v4l2m2m", "_omx", "_amf"].contains(where: name.hasSuffix)
        let advice = isHardware ? "check its device and driver, or leave --codec out" : "try another --codec or --size"
        let cause = FFmpeg.loggedError() ?? FFmpeg.describe(status)
        throw Failure("--codec", "\(name) cannot start for a picture of \(format.grid) (\(cause)); \(advice)")
    }
}

extension CodecContext {
    /// Takes a frame, or nil after the last, and returns the packets that are ready.
    func encode(_ frame: RawFrame?, name: String) throws(Failure) -> [Packet] {
        var status = withExtendedLifetime(frame) { avcodec_send_frame(pointer, frame?.pointer) }
        var packets: [Packet] = []
        while status >= 0 {
            let packet = Packet()
            status = avcodec_receive_packet(pointer, packet.pointer)
            if status >= 0 { packets.append(packet) }
        }
        if status != CFF_AGAIN, status != CFF_EOF { try FFmpeg.check(status, name, "encoding failed") }
        return packets
    }
}
