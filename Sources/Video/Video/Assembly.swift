import CFFmpeg
import Platform
import Support

/// Where a finished video goes, and what goes with its pictures.
package struct Assembly: Sendable {
    /// Where it is written, and the name that messages give it.
    package var path: String
    package var name: String
    package var container: Container
    /// The source's time that becomes zero.
    package var origin = TimeSpan.zero
    package var creationTime: Instant?
    package var comment: String?
    /// The label of the first frame.
    package var timecode: String?
    package var sphere: Sphere?

    package init(path: String, name: String, container: Container) {
        (self.path, self.name, self.container) = (path, name, container)
    }

    /// Video packets from anywhere, with their stamps known beforehand.
    struct Pictures {
        let timeBase: AVRational
        /// When each packet is shown, in the order of decoding, in the output's time.
        let stamps: [Int64]
        /// When the last frame ends.
        let end: Int64
        let addStream: (Muxer) throws -> Int
        let nextPacket: () throws -> Packet?
    }

    /// Writes the file. The audio is that of `chapters` in `audioSpan`, whose start becomes zero.
    func write(_ pictures: Pictures, audio chapters: [Chapter], audioSpan: Range<TimeSpan>, monitor: Monitor) throws {
        let muxer = try Muxer(path: path, name: name, container: container)
        let stream = try pictures.addStream(muxer)
        let carriers = try AudioCarrier.carriers(from: chapters, span: audioSpan, into: muxer, note: monitor.note)
        var metadata: [String: String] = [:]
        (metadata["comment"], metadata["creation_time"]) = (comment, creationTime?.description)
        metadata["timecode"] = timecode
        if let sphere { muxer.tag(stream, as: sphere) }
        // FFmpeg writes no such tags into a .mov. They are added afterwards, which needs the header at the file's end.
        let addsSphere = container == .mov && sphere?.isEquirectangular == true
        if let sphere, container == .mov, !addsSphere {
            let loss = "a .mov file has no tags for a 360° video that is \(sphere.spoken)"
            monitor.note(Note.warning("\(loss); write .mp4 or .mkv").about(name))
        }
        // An edit list in milliseconds, the default, can round the last frame away and put the audio out of step.
        var options = ["movie_timescale": "240000"]
        options["movflags"] = addsSphere ? nil : "+faststart"
        try muxer.start(metadata: metadata, options: options)

        // Packets come from several runs of an encoder, so decoding times are made afresh: the times of showing,
        // in order, held back by as many frames as any packet is out of place.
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
