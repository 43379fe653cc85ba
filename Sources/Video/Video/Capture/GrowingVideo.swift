import CFFmpeg
import Support

/// A video file that is written during capture. After a crash the file still plays, and only about the last second is
/// lost.
package final class GrowingVideo {
    private static let millisecond = AVRational(num: 1, den: 1000)
    /// The longest that one frame may last, in milliseconds. Containers limit a frame's duration, and the clock can
    /// jump by years when it is set.
    private static let longestFrame: Int64 = 3_600_000

    private let encoder: VideoEncoder
    private let muxer: Muxer
    /// The latest packet, which has not been written yet. Its duration is not known until the next packet arrives.
    private var held: Packet?
    private var lastStamp: Int64 = -1
    private var skipped: Int64 = 0

    /// `first` is a sample frame, from which the pixel format and orientation are read. `size` is the output's size.
    /// `start` is the date and time at which the video begins.
    package init(
        path: String, container: Container, encoding: Encoding, first: VideoFrame, size: PixelSize, start: Instant
    ) throws(Failure) {
        let shape = PictureShape(of: first.picture, orientation: first.orientation)
        var encoding = encoding
        let name = String(cString: try encoding.encoder(for: container).pointee.name)
        // Turn off the encoder's look-ahead, because the frames that it buffers would be lost in a crash.
        var options = ["g": "60", "bf": "0", "lag-in-frames": "0", "deadline": "realtime"]
        if name.hasPrefix("libx26") { options["tune"] = "zerolatency" }
        if name.hasPrefix("lib") { encoding.preset = encoding.preset ?? "superfast" }
        encoder = try VideoEncoder(
            shape: shape, size: size == shape.size ? nil : size, container: container, encoding: encoding,
            timeBase: Self.millisecond, frameRate: 30, extraOptions: options)
        muxer = try Muxer(path: path, container: container)
        try encoder.addStream(to: muxer)
        try muxer.start(
            metadata: ["creation_time": start.description],
            options: [
                "movflags": "+empty_moov+default_base_moof", "frag_duration": "1000000", "cluster_time_limit": "1000",
                "flush_packets": "1",
            ])
    }

    /// Adds a frame. The first frame is always placed at time zero, whatever `time` is.
    package func add(_ frame: VideoFrame, under patches: [OverlayPatch], at time: TimeSpan) throws(Failure) {
        skipped += max(0, Self.millisecond.ticks(time) - skipped - lastStamp - Self.longestFrame)
        lastStamp = lastStamp < 0 ? 0 : max(Self.millisecond.ticks(time) - skipped, lastStamp + 1)
        let picture = ComposedPicture(frame, under: patches, as: encoder.format)
        try write(encoder.encode(picture, at: Self.millisecond.span(lastStamp)))
    }

    package func finish() throws(Failure) {
        try write(encoder.encode(nil, at: .zero))
        try release(lasting: 33)
        try muxer.finish()
    }

    private func write(_ packets: [Packet]) throws(Failure) {
        for packet in packets {
            try release(lasting: (packet.decoded ?? 0) - (held?.decoded ?? 0))
            held = packet
        }
    }

    private func release(lasting duration: Int64) throws(Failure) {
        guard let packet = held.take() else { return }
        packet.pointer.pointee.duration = max(duration, 1)
        try muxer.write(packet, to: 0)
    }
}
