import Platform
import Support

/// The NMEA sentences that a BlackVue dashcam stores in its video. Each line starts with a timestamp from the camera's
/// own clock, in milliseconds.
enum BlackVueFormat: TrackFormat {
    static let name = "blackvue"
    static let trackTag: String? = DataTrack.blackVueTag

    static func read(_ track: DataTrack, into collector: FixCollector) throws {
        collector.mergesRepeats = true
        var ties = ClockTies(.dashcam)
        for packet in track.packets {
            var (reader, finished) = (NMEAReader(), [Reading]())
            // Both stamps are readings of the camera's clock, in milliseconds. `firstStamp` is from the clip's first
            // line, even if there was no GPS lock yet. `fixStamp` is from the fix that is being read.
            var (firstStamp, fixStamp, firstFix) = (Int?.none, Int?.none, Instant?.none)
            func add(_ reading: Reading) throws {
                try collector.add(reading)
                guard let time = reading.time, time >= TimeReader.firstDate else { return }
                firstFix = firstFix ?? time
                var seconds = (time - (firstFix ?? time)).seconds
                // The camera's clock can jump by hours when it is set from the receiver, so a timestamp is used only if
                // it falls within the clip.
                if let firstStamp, let fixStamp,
                    (0...packet.duration.seconds + 5).contains(Double(fixStamp - firstStamp) / 1000)
                {
                    seconds = Double(fixStamp - firstStamp) / 1000
                }
                ties.add(time, at: packet.start.seconds + seconds)
            }
            try LogInput(MemorySource(packet.bytes[...])).forEachLine { line in
                let stamp = line.text.index(of: "]").flatMap { line.text.slice(1, $0).digits }
                firstStamp = firstStamp ?? stamp
                if let flaw = reader.read(line.text, finished: &finished) { collector.dropped.add(flaw) }
                for reading in finished { try add(reading) }
                if !finished.isEmpty || (fixStamp == nil && reader.hasLock == true) { fixStamp = stamp }
                finished.removeAll()
            }
            if let last = reader.finishEpoch() { try add(last) }
        }
        collector.receiverClock = collector.fitClock(to: ties)
    }
}
