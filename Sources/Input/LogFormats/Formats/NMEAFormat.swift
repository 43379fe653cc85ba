import Support

/// NMEA 0183 sentences, as a receiver sends them.
enum NMEAFormat: LogFormat {
    static let name = "nmea"

    static func matches(_ head: Bytes) -> Bool {
        var position = 0
        while let dollar = head.index(of: "$", from: position) {
            let type = head.slice(dollar + 3, dollar + 7)
            let isKnown = (["RMC,", "GGA,", "GLL,", "GNS,", "GSV,", "GSA,", "ZDA,"] as [StaticString]).contains {
                type == $0
            }
            if isKnown, head[dollar + 1].isLetter { return true }
            position = dollar + 1
        }
        return false
    }

    static func read(_ input: LogInput, into collector: FixCollector) throws {
        collector.mergesRepeats = true
        collector.adviceWhenEmpty = "it needs valid RMC, GGA, GLL or GNS sentences"
        var reader = NMEAReader()
        // The number of fixes that were read before the first date, which may come as late as the last line. These
        // fixes are dated after the whole file is read.
        var undated = 0
        func add(_ reading: Reading) throws {
            try collector.add(reading)
            if reading.time ?? .epoch < TimeReader.firstDate, undated == collector.fixes.count - 1 { undated += 1 }
        }
        var finished: [Reading] = []
        try input.forEachLine { line in
            let flaw = reader.read(line.text, finished: &finished)
            if flaw == .damaged, !line.isEnded {
                collector.reportCut(atLine: line.number)
            } else if let flaw {
                collector.dropped.add(flaw, example: "line \(line.number)")
            }
            for reading in finished { try add(reading) }
            finished.removeAll(keepingCapacity: true)
        }
        if let last = reader.finishEpoch() { try add(last) }
        for index in 0..<undated {
            collector.fixes[index].time = collector.fixes[index].time + (reader.shiftToDate ?? .zero)
        }
    }
}
