import Geometry
import LogFormats
import Platform
import Support
import TestSupport
import Testing
import Tracks

/// Cut and mutated files. Scripts/fuzz/logs goes much further.
@Suite struct MutationTests {
    /// Whatever is read of a cut file is right, and a lost fix is either warned of or follows a whole record.
    @Test(arguments: ExampleTests.names) func aCutFileGivesWhatCameBefore(name: String) throws {
        let bytes = try Drive.example(name)
        let whole = try read(bytes).fixes
        var partial = 0
        for length in stride(from: bytes.count - 1, to: 0, by: -(bytes.count / 150 + 1)) {
            guard let log = try? read(Array(bytes[..<length])) else { continue }
            // GGA alone has no date.
            guard log.isDated || name == "drive.srt" else { continue }
            for (fix, expected) in zip(log.fixes, whole) {
                #expect(fix.time == expected.time, "cut at \(length)")
                #expect(fix.coordinate == expected.coordinate, "cut at \(length)")
            }
            if log.fixes.count < whole.count, log.warnings.contains("what could be read is kept") { partial += 1 }
        }
        #expect(partial > 0)
    }

    @Test(arguments: ["drive.csv", "drive.nmea", "drive.jsonl", "drive.vbo", "drive.gpx", "drive.tcx"])
    func aCutWithinALineNamesIt(name: String) throws {
        let lines = try Drive.example(name).split(separator: 10, omittingEmptySubsequences: false)
        let last =
            try #require(lines.lastIndex { $0.count > 50 && $0.contains(UInt8(ascii: "7")) })
            - (name == "drive.nmea" ? 1 : 0)
        let log = try read(Array(lines[..<last].joined(separator: [10])) + [10] + lines[last].prefix(27))
        #expect(log.fixes.count == 7)
        #expect(log.warnings.contains("cut short at line \(last + 1)"))
    }

    @Test(arguments: ExampleTests.names + ["motion.csv"]) func aMutatedFileIsReadOrRefused(name: String) throws {
        let original = try Drive.example(name)
        var random = SeededRandom(seed: UInt64(original.count))
        var readCount = 0
        for _ in 0..<120 where Self.exercise(Self.mutated(original, &random)) { readCount += 1 }
        #expect(readCount >= 5)
    }

    /// Gives the bytes to every reader that takes such bytes. True when one made something of them.
    @discardableResult
    static func exercise(_ bytes: [UInt8]) -> Bool {
        var fixes: [Fix] =
            (try? read(bytes)).map { log in
                #expect(zip(log.fixes, log.fixes.dropFirst()).allSatisfy { $0.time < $1.time })
                #expect(!log.summary.isEmpty)
                #expect(!log.freshFixes.isEmpty)
                return log.fixes
            } ?? []
        var samples: [MotionSample] = []
        let lines = bytes.split(separator: 10).map(Array.init)
        switch bytes.first.map(Unicode.Scalar.init) {
        case "t": samples = (try? MotionLog.read(bytes: bytes, name: "motion").samples) ?? []
        case "{": fixes += lines.compactMap { LocationEvent.parse($0, arrival: .epoch)?.fix }
        case "$":
            var reader = NMEAReader()
            fixes += lines.flatMap { reader.read(line: $0, now: Instant(unixSeconds: Drive.start)) }
        case "D":
            let packet = DataTrack.Packet(bytes: bytes, start: .zero, duration: .seconds(1))
            samples =
                Telemetry(DataTrack(tag: "gpmd", packets: [packet], header: bytes), name: "clip")?.motion?.samples ?? []
        default: break
        }
        #expect(fixes.allSatisfy { abs($0.coordinate.latitude) <= 90 && abs($0.coordinate.longitude) <= 180 })
        #expect(samples.allSatisfy { ($0.acceleration + ($0.rotationRate ?? .zero)).length.isFinite })
        return !fixes.isEmpty || !samples.isEmpty
    }

    static func mutated(_ original: [UInt8], _ random: inout SeededRandom) -> [UInt8] {
        let words = [
            "NaN", "1e999", "-", "99999999999999999999", "\"", ",", "\n", "\0", "<", "[", "{", "\\u", ":", "\u{FFFD}",
        ]
        var bytes = original
        for _ in 0...Int.random(in: 0..<4, using: &random) {
            let start = Int.random(in: bytes.indices, using: &random)
            let range = start..<min(start + Int.random(in: 1...20, using: &random), bytes.count)
            switch Int.random(in: 0..<5, using: &random) {
            case 0: bytes[start] = .random(in: 0...255, using: &random)
            case 1: bytes.removeSubrange(range)
            case 2: bytes.insert(contentsOf: bytes[range], at: .random(in: bytes.indices, using: &random))
            case 3: bytes.replaceSubrange(range, with: range.map { _ in 0xFF })
            default: bytes.insert(contentsOf: words[.random(in: words.indices, using: &random)].utf8, at: start)
            }
        }
        return bytes
    }
}
