import LogFormats
import Platform
import Support

/// libFuzzer's entry. Formats are told by content, so the seed files decide which parser is worked on.
@_cdecl("LLVMFuzzerTestOneInput")
public func fuzzLogs(_ start: UnsafePointer<UInt8>, _ count: Int) -> CInt {
    let bytes = Array(UnsafeBufferPointer(start: start, count: count))
    let options = LogOptions(timezone: count.isMultiple(of: 5) ? "Europe/Berlin" : nil)
    if let log = try? Log.read(bytes: bytes, name: "fuzz", options: options) {
        precondition(zip(log.fixes, log.fixes.dropFirst()).allSatisfy { $0.time < $1.time })
        precondition(!log.summary.isEmpty && !log.freshFixes.isEmpty)
    }
    // The readers that the live feeds and the videos use.
    switch bytes.first.map(Unicode.Scalar.init) {
    case "t":
        let motion = try? MotionLog.read(bytes: bytes, name: "fuzz")
        precondition(motion?.summary.isEmpty != true)
    case "{":
        _ = LocationEvent.parse(Array(bytes.prefix { $0 != 10 }), arrival: .epoch)
    case "$":
        var reader = NMEAReader()
        for line in bytes.split(separator: 10) { _ = reader.read(line: Array(line), now: Instant(unixSeconds: 1.7e9)) }
    case "D":
        let packets = (0..<5).map {
            DataTrack.Packet(bytes: bytes, start: .seconds(Double($0)), duration: .seconds(1))
        }
        let motion =
            Telemetry(DataTrack(tag: "gpmd", packets: packets, header: bytes), name: "fuzz")?.motion?.samples ?? []
        precondition(motion.allSatisfy { $0.acceleration.length.isFinite })
    default: break
    }
    return 0
}
