import CFFmpeg
import Platform
import Support

/// The destination of a finished video, and the metadata to write with it.
package struct Assembly: Sendable {
    /// The path to write to, which may be temporary. `name` is the file name that appears in messages.
    package var path: String
    package var name: String
    package var container: Container
    /// The time in the source that becomes time zero in the output.
    package var origin = TimeSpan.zero
    package var creationTime: Instant?
    package var comment: String?
    /// The timecode of the first frame.
    package var timecode: String?
    package var sphere: Sphere?

    package init(path: String, name: String, container: Container) {
        (self.path, self.name, self.container) = (path, name, container)
    }

    /// A source of video packets whose timestamps are all known in advance.
    struct Pictures {
        let timeBase: AVRational
        /// Each packet's presentation timestamp in the output, listed in decoding order.
        let stamps: [Int64]
        /// The timestamp at which the last frame ends, in ticks of `timeBase`.
        let end: Int64
        let addStream: (Muxer) throws -> Int
        let nextPacket: () throws -> Packet?
    }

    /// Writes the file. The audio is the part of `chapters` within `audioSpan`, moved so that the span starts at zero.
    func write(_ pictures: Pictures, audio chapters: [Chapter], audioSpan: Range<TimeSpan>, monitor: Monitor) throws {
        let muxer = try Muxer(path: path, name: name, container: container)
        let stream = try pictures.addStream(muxer)
        let carriers = try AudioCarrier.carriers(from: chapters, span: audioSpan, into: muxer, note: monitor.note)
        var metadata: [String: String] = [:]
        (metadata["comment"], metadata["creation_time"]) = (comment, creationTime?.description)
        metadata["timecode"] = timecode
        if let sphere { muxer.tag(stream, as: sphere) }
        // FFmpeg writes no 360° tags into a .mov file, so they are added to its header afterwards. The header must then
        // be at the end of the file, where it has room to grow.
        let addsSphere = container == .mov && sphere?.isEquirectangular == true
        if let sphere, container == .mov, !addsSphere {
            let loss = "a .mov file has no tags for a 360° video that is \(sphere.spoken)"
            monitor.note(Note.warning("\(loss); write .mp4 or .mkv").about(name))
        }
        // By default the edit list is in milliseconds. That rounding can drop the last frame and shift the audio.
        var options = ["movie_timescale": "240000"]
        options["movflags"] = addsSphere ? nil : "+faststart"
        try muxer.start(metadata: metadata, options: options)

        // The packets may come from several runs of an encoder, so the decoding timestamps are recomputed. This is done
        // by sorting the presentation timestamps and shifting them earlier by `delay` frames. `delay` is the largest
        // number of frames by which any packet is out of order.
        let ordered = pictures.stamps.sorted()
        let ranks = pictures.stamps.map { stamp in ordered.partitionPoint { $0 >= stamp } }
        let delay = ranks.enumerated().map { $0 - $1 }.max() ?? 0
        for (number, stamp) in pictures.stamps.enumerated() {
            try monitor.checkCancelled()
            guard let packet = try pictures.nextPacket() else {
                throw Failure(name, "its frames changed while it was written")
            }
            let decoded = number >= delay ? ordered[number - delay] : ordered[0] - (ordered[delay] - ordered[number])
            let end = ranks[number] + 1 < ordered.count ? ordered[ranks[number] + 1] : pictures.end
            (packet.pointer.pointee.pts, packet.pointer.pointee.dts) = (stamp, decoded)
            packet.pointer.pointee.duration = max(1, end - stamp)
            for carrier in carriers { try carrier.advance(to: pictures.timeBase.span(decoded)) }
            try muxer.write(packet, to: stream)
            monitor.progress("Writing", Double(number + 1) / Double(ordered.count))
        }
        for carrier in carriers { try carrier.finish() }
        try muxer.finish()
        if addsSphere { try sphere?.tag(movieAt: path, name: name) }
    }
}
