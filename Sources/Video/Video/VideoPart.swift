import CFFmpeg
import Platform
import Support

/// An exported video that can be joined to others without re-encoding.
package struct VideoPart: Sendable {
    let chapter: Chapter

    package init(path: String) throws(Failure) { chapter = try Chapter(path: path) }

    package var file: FileVersion { chapter.file }
    package var path: String { chapter.path }
    package var comment: String? { chapter.metadata["comment"] }
    package var creationTime: Instant? { chapter.metadata["creation_time"].flatMap(Instant.init(iso8601:)) }
    package var timecode: String? { chapter.timecode?.text }
    package var sphere: Sphere? { chapter.sphere }
    package var frameCount: Int { chapter.index.stamps.count }
    package var isDamaged: Bool { !chapter.notes.isEmpty }

    /// Writes the parts' frames in order. The audio comes from the first part, and must span all the parts. Each
    /// `origin` is the time in the result that corresponds to that part's time zero. `end` is when the last frame ends.
    package static func join(
        _ parts: [(part: VideoPart, origin: TimeSpan)], end: TimeSpan, as assembly: Assembly, monitor: Monitor
    ) throws {
        let first = try Demuxer(parts[0].part.chapter.file, probesStreams: true)
        let model = try first.videoStream()
        guard assembly.container.admits(model.parameters.codec_id) else {
            throw Failure(assembly.name, "this kind of file cannot hold \(model.codecName); use the parts' own suffix")
        }
        let timeBase = model.pointee.time_base
        var stamps: [Int64] = []
        for (part, origin) in parts {
            let demuxer = try open(part, like: model)
            let own = part.chapter.index.timeBase
            if demuxer.isQuickTime { demuxer.readTimesOnly() }
            while let stamp = try demuxer.read()?.shown { stamps.append(timeBase.ticks(origin + own.span(stamp))) }
        }
        var (rest, current): (_, Demuxer?) = (parts[...], nil)
        let pictures = Assembly.Pictures(
            timeBase: timeBase, stamps: stamps, end: timeBase.ticks(end),
            addStream: { try $0.addStream(copying: model) },
            nextPacket: {
                while true {
                    if let packet = try current?.read() { return packet }
                    guard let (part, _) = rest.popFirst() else { return nil }
                    current = try open(part, like: model)
                }
            })
        let always = TimeSpan.zero..<TimeSpan.seconds(1e9)
        try assembly.write(pictures, audio: [parts[0].part.chapter], audioSpan: always, monitor: monitor)
        withExtendedLifetime(first) {}
    }

    /// Opens a part, and checks that its codec headers match `model`'s, because one decoder must play all the parts.
    private static func open(_ part: VideoPart, like model: Stream) throws(Failure) -> Demuxer {
        func headers(_ stream: Stream) -> [UInt8] {
            Array(UnsafeBufferPointer(start: stream.parameters.extradata, count: Int(stream.parameters.extradata_size)))
        }
        let demuxer = try Demuxer(part.chapter.file)
        let stream = try demuxer.videoStream()
        guard stream.parameters.codec_id == model.parameters.codec_id, headers(stream) == headers(model) else {
            throw Failure(part.path, "it was encoded differently from the first part; export all with the same FFmpeg")
        }
        demuxer.keepOnly([stream])
        return demuxer
    }
}
