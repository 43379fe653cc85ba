import Platform
import Support

/// The NMEA that a BlackVue keeps inside its video. Each line is led by the camera's own clock, in milliseconds.
enum BlackVueFormat: TrackFormat {
    static let name = "blackvue"
    static let trackTag: String? = DataTrack.blackVueTag

    static func read(_ track: DataTrack, into collector: FixCollector) throws {
        collector.mergesRepeats = true
        var ties = ClockTies(.dashcam)
        for packet in track.packets {
            var (reader, finished) = (NMEAReader(), [Reading]())
            // The camera's clock at the clip's first line, which need have no lock, and at the fix that is under way.
            var (firstStamp, fixStamp, firstFix) = (Int?.none, Int?.none, Instant?.none)
            func add(_ reading: Reading) throws {
                try collector.add(reading)
                guard let time = reading.time, time >= TimeReader.firstDate else { return }
                firstFix = firstFix ?? time
                var seconds = (time - (firstFix ?? time)).seconds
                // The camera sets its clock by the receiver's, so it can jump by hours.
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
