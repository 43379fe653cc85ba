import Platform
import Support

// Dashcams store their GPS positions in MP4 boxes that are not part of any track.
extension Chapter {
    /// Limits on the amount of GPS data in one file. They are generous: they allow for days of driving, and a dashcam
    /// starts a new file every few minutes.
    private static let blackVueBytes = 64 << 20
    private static let novatekBlocks = 200_000

    /// The GPS packets for a BlackVue or Novatek tag. Empty for any other tag, and for a file from another camera.
    func dashcamPackets(tagged tag: String) throws(Failure) -> [DataTrack.Packet] {
        switch tag {
        case DataTrack.blackVueTag:
            guard let box = try Box(FileInput(file)).boxes(at: "free", "gps ").first else { return [] }
            let text = try box.bytes(limit: Self.blackVueBytes + 1)
            guard text.count <= Self.blackVueBytes else {
                throw Failure(path, "its GPS data is over the limit of \(Self.blackVueBytes >> 20) MB; copy it again")
            }
            return [DataTrack.Packet(bytes: text, start: start, duration: index.duration)]
        case DataTrack.novatekTag: return try novatekPackets()
        default: return []
        }
    }

    /// Reads Novatek's GPS blocks. After 8 bytes of header, the `gps ` box lists each block's file offset and length.
    private func novatekPackets() throws(Failure) -> [DataTrack.Packet] {
        let input = try FileInput(file)
        guard let list = try Box(input).boxes(at: "moov", "gps ").first?.bytes(limit: 16 + 8 * Self.novatekBlocks)
        else {
            return []
        }
        let count = max(0, min(list.number(at: 4, size: 4), list.count / 8 - 1))
        guard count <= Self.novatekBlocks else {
            throw Failure(path, "its GPS data is over the limit of \(Self.novatekBlocks) blocks; copy it again")
        }
        // There is one block per second of driving, so a time-lapse has more blocks than it has seconds of video.
        let length = index.duration.seconds
        let step = Double(count) > length + 2 ? length / Double(count) : 1
        var packets: [DataTrack.Packet] = []
        for number in 0..<count {
            let (offset, size) = (list.number(at: 8 + 8 * number, size: 4), list.number(at: 12 + 8 * number, size: 4))
            guard offset < input.size else { continue }
            let block = try input.bytes(at: Int64(offset), count: min(size, 512))
            guard block.dropFirst(4).starts(with: "freeGPS ".utf8) else { continue }
            let time = start + .seconds(Double(number) * step)
            packets.append(DataTrack.Packet(bytes: block, start: time, duration: .seconds(step)))
        }
        return packets
    }
}
