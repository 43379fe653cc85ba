import Platform
import Support

/// The positions in Google's Camera Motion Metadata track, which 360° cameras and street-imagery apps write.
enum CAMMFormat: TrackFormat {
    static let name = "camm"
    static let trackTag: String? = "camm"

    /// The length in bytes of each type of record, not counting the four-byte header that gives the type.
    private static let lengths = [12, 8, 12, 12, 12, 24, 56, 12]
    private static let (barePosition, fullPosition) = (5, 6)

    /// Whether the track holds any position. A phone may write a track with only motion sensor data.
    static func matches(_ track: DataTrack) -> Bool {
        track.packets.contains { $0.bytes.withBytes { !positions(in: $0).isEmpty } }
    }

    static func read(_ track: DataTrack, into collector: FixCollector) throws {
        var (bare, full, ties) = ([Reading](), [Reading](), ClockTies(.dashcam))
        for packet in track.packets {
            packet.bytes.withBytes { bytes in
                for (type, record) in positions(in: bytes) {
                    var reading = Reading()
                    let place = type == fullPosition ? record.from(12) : record
                    (reading.latitude, reading.longitude) = (place.double(at: 0), place.double(at: 8))
                    guard type == fullPosition else {
                        reading.time = Instant(sinceEpoch: packet.start)
                        reading.set(.altitude, place.double(at: 16))
                        bare.append(reading)
                        continue
                    }
                    reading.time = time(record.double(at: 0), near: track.creationTime)
                    reading.isVoid = record.integer(at: 8, size: 4, bigEndian: false) == 0
                    reading.set(.altitude, place.float(at: 16))
                    reading.datum = .ellipsoid
                    reading.set(.accuracy, place.float(at: 20))
                    reading.setVelocity(east: place.float(at: 28), north: place.float(at: 32))
                    if let time = reading.time {
                        if reading.flaw == nil { ties.add(time, at: packet.start.seconds) }
                        full.append(reading)
                    } else {
                        reading.time = Instant(sinceEpoch: packet.start)
                        bare.append(reading)
                    }
                }
            }
        }
        collector.isVideoTime = full.isEmpty
        collector.receiverClock = collector.fitClock(to: ties)
        for reading in full.isEmpty ? bare : full { try collector.add(reading) }
    }

    private static func positions(in packet: Bytes) -> [(type: Int, record: Bytes)] {
        var (found, rest) = ([(type: Int, record: Bytes)](), packet)
        while case let type = Int(rest.integer(at: 2, size: 2, bigEndian: false)), type < lengths.count,
            rest.count >= 4 + lengths[type]
        {
            if type == barePosition || type == fullPosition { found.append((type, rest.slice(4, 4 + lengths[type]))) }
            rest = rest.from(4 + lengths[type])
        }
        return found
    }

    /// Converts a record's timestamp to UTC. The specification asks for GPS time, but many writers use Unix time. The
    /// two epochs are ten years apart, so the file's creation time is used to decide between them.
    private static func time(_ seconds: Double, near creation: Instant?) -> Instant? {
        guard (6e8..<4e9).contains(seconds) else { return nil }
        let isUnix = creation.map { $0.unixSeconds - seconds < 5 * 365 * 86400 } ?? (seconds > 1.6e9)
        return isUnix ? Instant(unixSeconds: seconds) : GPSTime.utc(seconds: seconds)
    }
}
