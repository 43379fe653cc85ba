import CFFmpeg
import Platform
import Support

/// Decodes any frame of one file. It seeks only when that is quicker than reading forward.
final class ChapterReader {
    private let file: FileVersion
    private let index: FrameIndex
    private var demuxer: Demuxer
    private var stream: Stream
    private let decoder: Decoder

    /// The number of the most recently requested frame, plus one.
    private var position = 0
    /// How many pictures have been decoded since the start of the file or the last seek.
    private var count = 0
    private var heldPacket: Packet?
    private var isDrained = false
    private var hasHurried = false
    /// A picture that was decoded ahead of time. It is set when the requested picture is lost and the decoder outputs a
    /// later picture instead.
    private(set) var early: RawFrame?

    init(_ file: FileVersion, index: FrameIndex, pace: Decoder.Pace, quality: VideoReader.Quality) throws(Failure) {
        (self.file, self.index) = (file, index)
        demuxer = try Demuxer(file)
        stream = try demuxer.videoStream()
        demuxer.keepOnly([stream])
        decoder = try Decoder(stream: stream, name: file.path, pace: pace)
        if quality != .exact {
            decoder.context.pointee.skip_loop_filter = AVDISCARD_ALL
            decoder.context.pointee.flags2 |= AV_CODEC_FLAG2_FAST
        }
    }

    /// Whether any packet has failed to decode since the last seek. For a file without reliable timestamps, running out
    /// of packets is also an error. A missing frame alone does not prove an error, because the second field of an
    /// interlaced frame produces no separate picture.
    var hasMetErrors: Bool { decoder.errorCount > 0 || (index.isCounted && isDrained) }

    /// Whether to skip non-reference frames, which no other frame depends on.
    var hurries = false

    /// Decodes a frame. Returns nil if the frame is lost, or if `isAbandoned` returns true before it is reached.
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

    /// The decoder's next picture. Non-reference frames whose timestamps are before `wanted` are skipped.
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

    /// Returns the number of frames at the start of the file that cannot be decoded, because they depend on frames that
    /// were cut off. These are the frames that come before the first keyframe in either file order or display order.
    /// Call this on a new reader, and do not use that reader again.
    func undecodableCount() throws(Failure) -> Int {
        // No codec reorders as many as 20 pictures, so the first 20 that are output include all the earliest pictures.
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

    /// Seeks to a keyframe. Formats differ in where a seek lands, so packets are then read until the keyframe is found.
    /// If the seek landed past the keyframe, it is retried from further back. The last resort is to read from the start
    /// of the file.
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
