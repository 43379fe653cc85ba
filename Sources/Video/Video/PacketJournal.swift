import CFFmpeg
import Foundation
import Platform
import Support

/// Stores encoded frames in a file that survives a crash, until all are encoded and the video can be assembled.
///
/// The file is one line of text followed by a record for each packet. A record is the packet's timestamp, flags, length
/// and checksum as four 64-bit numbers, and then its bytes. An interrupted export resumes from the last keyframe, with
/// a new run of the encoder.
package final class PacketJournal: @unchecked Sendable {
    private static let signature = "curbside-frames 2 "
    private static let recordHead = 32

    private let encoder: VideoEncoder
    private let name: String
    private let descriptor: Int32
    private let firstRecord: Int
    /// The presentation timestamps of the stored packets, in decoding order.
    private var stamps: [Int64] = []

    /// How many frames are stored. `resumableCount` is how many of them a resumed export would keep.
    package var frameCount: Int { stamps.count }
    package private(set) var resumableCount = 0

    /// Opens the journal. If `resumes` is true, the frames from an earlier export are kept. In that case it throws if
    /// the earlier export had a different `fingerprint`. `name` is the output file's name, for use in messages.
    package init(path: String, name: String, encoder: VideoEncoder, fingerprint: String, resumes: Bool) throws(Failure)
    {
        (self.encoder, self.name) = (encoder, name)
        var headers = StableHash()
        headers.add(
            UnsafeRawBufferPointer(
                start: encoder.context.pointee.extradata, count: Int(encoder.context.pointee.extradata_size)))
        let heading = Array("\(Self.signature)\(fingerprint) \(headers.hex)\n".utf8)
        firstRecord = heading.count
        descriptor = open(path.systemName, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0o666)
        guard descriptor >= 0 else { throw Files.systemFailure(name, "cannot be written") }

        var found = [UInt8](repeating: 0, count: heading.count)
        let isResumed = resumes && pread(descriptor, &found, found.count, 0) == found.count
        guard !isResumed || found.starts(with: Self.signature.utf8) else {
            throw Failure(
                name, "cannot be resumed, because another release of Curbside began it; start again without --resume")
        }
        guard !isResumed || found == heading else {
            throw Failure(
                name,
                "cannot be resumed, because the scene, an input or a flag has changed since it was begun; "
                    + "undo the change, or start again without --resume")
        }
        let length = isResumed ? recover() : 0
        guard ftruncate(descriptor, length) == 0, lseek(descriptor, 0, SEEK_END) == length,
            isResumed || Files.writeAll(heading, to: descriptor)
        else { throw Files.systemFailure(name, "cannot be written") }
    }

    deinit { close(descriptor) }

    /// Encodes the next frame. `time` is the frame's time in the source.
    package func add(_ picture: ComposedPicture, at time: TimeSpan) throws(Failure) {
        try keep(encoder.encode(picture, at: time))
    }

    /// Writes the finished video. `end` is the time at which the last frame ends. `audio` names the source of the sound
    /// and the time range to copy from that source.
    package func finish(
        as assembly: Assembly, end: TimeSpan, audio: (source: VideoSource, span: Range<TimeSpan>)?, monitor: Monitor
    ) throws {
        try keep(encoder.encode(nil, at: .zero))
        let origin = encoder.timeBase.ticks(assembly.origin)
        var offset = firstRecord
        let pictures = Assembly.Pictures(
            timeBase: encoder.timeBase, stamps: stamps.map { $0 - origin }, end: encoder.timeBase.ticks(end) - origin,
            addStream: encoder.addStream, nextPacket: { self.packet(at: &offset) })
        try assembly.write(
            pictures, audio: audio?.source.chapters ?? [], audioSpan: audio?.span ?? .zero..<(.zero), monitor: monitor)
    }

    private func keep(_ packets: [Packet]) throws(Failure) {
        for packet in packets {
            let (stamp, flags) = (packet.pointer.pointee.pts, Int64(packet.pointer.pointee.flags))
            let head = [stamp, flags, Int64(packet.bytes.count), Self.checksum(of: packet)]
            guard Files.writeAll(head.withUnsafeBytes(Array.init) + packet.bytes, to: descriptor) else {
                throw Files.systemFailure(name, "cannot be written")
            }
            if packet.isKey { resumableCount = stamps.count }
            stamps.append(stamp)
        }
    }

    /// Reads the intact records, and then discards the last keyframe and every record after it. Returns the number of
    /// bytes of the file to keep.
    private func recover() -> Int {
        var (offset, length) = (firstRecord, firstRecord)
        var start = offset
        while let packet = packet(at: &offset) {
            if packet.isKey { (resumableCount, length) = (stamps.count, start) }
            stamps.append(packet.pointer.pointee.pts)
            start = offset
        }
        stamps.removeSubrange(resumableCount...)
        return length
    }

    /// Reads one record. Returns nil at the end of the file, or at a record that was not completely written.
    private func packet(at offset: inout Int) -> Packet? {
        var head = [Int64](repeating: 0, count: 4)
        let packet = Packet()
        guard pread(descriptor, &head, Self.recordHead, offset) == Self.recordHead, (1..<1 << 30).contains(head[2]),
            av_new_packet(packet.pointer, Int32(head[2])) == 0,
            pread(descriptor, packet.pointer.pointee.data, Int(head[2]), offset + Self.recordHead) == head[2]
        else { return nil }
        (packet.pointer.pointee.pts, packet.pointer.pointee.flags) = (head[0], Int32(truncatingIfNeeded: head[1]))
        guard Self.checksum(of: packet) == head[3] else { return nil }
        offset += Self.recordHead + packet.bytes.count
        return packet
    }

    private static func checksum(of packet: Packet) -> Int64 {
        var checksum = StableHash()
        [packet.pointer.pointee.pts, Int64(packet.pointer.pointee.flags)].withUnsafeBytes { checksum.add($0) }
        checksum.add(UnsafeRawBufferPointer(packet.bytes))
        return Int64(bitPattern: checksum.value)
    }
}
