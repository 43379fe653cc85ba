import CFFmpeg
import Platform
import Support

/// Decodes any frame of one file, and seeks only when that is quicker than reading on.
final class ChapterReader {
    private let file: FileVersion
    private let index: FrameIndex
    private var demuxer: Demuxer
    private var stream: Stream
    private let decoder: Decoder

    /// The frame after the last one that was asked for.
    private var position = 0
    /// How many pictures came out since the start of the file.
    private var count = 0
    private var heldPacket: Packet?
    private var isDrained = false
    private var hasHurried = false
    /// A picture that came out when an earlier, lost one was asked for.
    private(set) var early: RawFrame?

    init(_ file: FileVersion, index: FrameIndex, pace: Decoder.Pace, quality: VideoReader.Quality) throws(Failure) {
        (self.file, self.index) = (file, index)
        demuxer = try Demuxer(file)
        stream = try demuxer.videoStream()
        demuxer.keepOnly([stream])
        decoder = try Decoder(stream: stream, name: file.path, pace: pace)
        if quality == .draft {
            decoder.context.pointee.skip_loop_filter = AVDISCARD_ALL
            decoder.context.pointee.flags2 |= AV_CODEC_FLAG2_FAST
        }
    }

    /// Whether any packet failed since the last seek, or counted frames ran out too soon. A frame can also be absent by
    /// design, as a second field is.
    var hasMetErrors: Bool { decoder.errorCount > 0 || (index.isCounted && isDrained) }

    /// Leaves out every frame that no other depends on.
    var hurries = false

    /// Nil when the frame is lost, or when `isAbandoned` says so on the way to it.
    func picture(at number: Int, isAbandoned: () -> Bool) throws(Failure) -> RawFrame? {
        let stamp = index.stamps[number]
        let keyframe = index.keyframe(for: stamp)
        if number < position || (hasHurried && !hurries)
            || keyframe.map({ index.keyframes[$0].shown > index.stamps[position] }) == true
        {
            try seek(to: keyframe)
        }
        (position, hasHurried) = (number + 1, hurries)
        while let picture = try takeEarlyOrNext(wanted: stamp) {
            let shown = picture.pointer.pointee.pts
            if shown < stamp, isAbandoned() {
                position = number
                return nil
            }
            if shown == stamp { return picture }
            if shown > stamp {
                early = picture
                break
            }
        }
        return nil
    }

    private func takeEarlyOrNext(wanted: Int64) throws(Failure) -> RawFrame? {
        guard let picture = early else { return try nextPicture(wanted: wanted) }
        early = nil
        return picture
    }

    /// The decoder's next picture. Those before `wanted` are left out when no other depends on them.
    func nextPicture(wanted: Int64 = .min) throws(Failure) -> RawFrame? {
        while true {
            if let picture = decoder.receive() {
                if index.isCounted {
                    picture.pointer.pointee.pts = count < index.stamps.count ? index.stamps[count] : .max
                }
                count += 1
                guard PictureLimits.allow(picture.size) else { continue }
                return picture
            }
            guard !isDrained else { return nil }
            var packet = heldPacket
            heldPacket = nil
            if packet == nil { packet = try demuxer.read() }
            isDrained = packet == nil
            if let packet, let stamp = packet.shown ?? packet.decoded, !index.isCounted {
                packet.pointer.pointee.pts = stamp
                decoder.context.pointee.skip_frame = stamp < wanted || hurries ? AVDISCARD_NONREF : AVDISCARD_DEFAULT
            }
            decoder.send(packet)
        }
    }

    /// How many of the file's first frames give no picture, because they depend on frames from before it was cut.
    /// They are those before the first keyframe, and those just after it that are shown before it.
    /// Use a new reader for this, and for nothing else.
    func undecodableCount() throws(Failure) -> Int {
        // More pictures than any codec reorders, so that none of the first is still held back.
        let enough = 20
        var (decoded, number) = (Set<Int64>(), Int64(0))
        while decoded.count < enough, !isDrained {
            let packet = try demuxer.read()
            isDrained = packet == nil
            if let packet {
                guard !packet.bytes.isEmpty else { continue }
                packet.pointer.pointee.pts = number
                number += 1
            }
            decoder.send(packet)
            while let picture = decoder.receive() { decoded.insert(picture.pointer.pointee.pts) }
        }
        let numbers = decoded.filter((0..<number).contains).sorted()
        return Int(numbers.count > 1 ? numbers[1] - 1 : numbers.first ?? 0)
    }

    /// Formats differ in where a seek lands, so this looks for the keyframe itself, from ever further back.
    private func seek(to keyframe: Int?) throws(Failure) {
        decoder.reset()
        (early, heldPacket, isDrained, count) = (nil, nil, false, 0)
        if let keyframe {
            for back in [0, 1, 8] where back <= keyframe {
                let from = index.keyframes[keyframe - back]
                let stamp = back == 0 ? from.shown : from.decoded
                if demuxer.seek(stream, to: stamp), try skip(to: index.keyframes[keyframe]) { return }
            }
        }
        demuxer = try Demuxer(file)
        stream = try demuxer.videoStream()
        demuxer.keepOnly([stream])
        if let keyframe { _ = try skip(to: index.keyframes[keyframe]) }
    }

    private func skip(to keyframe: FrameIndex.Keyframe) throws(Failure) -> Bool {
        while let packet = try demuxer.read() {
            guard let stamp = packet.shown ?? packet.decoded else { continue }
            if stamp == keyframe.shown {
                heldPacket = packet
                return true
            }
            if stamp > keyframe.shown { break }
        }
        return false
    }
}
