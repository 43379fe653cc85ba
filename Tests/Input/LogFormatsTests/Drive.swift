import Foundation
import Geometry
import LogFormats
import Support
import TestSupport
import Testing
import Tracks

/// The drive of Logs/examples: eight fixes, a second apart, from 09:30 UTC on 18 May 2024, at 13.1 m/s.
enum Drive {
    struct Point {
        let second: Int

        var latitude: Double { 51.500012 + 0.0001 * Double(second) }
        var longitude: Double { -0.120034 - 0.0001 * Double(second) }
        var lat: String { latitude.fixed(6) }
        var lon: String { longitude.fixed(6) }
        /// The seconds, with two digits.
        var ss: String { second.padded(to: 2) }
        var iso: String { "2024-05-18T09:30:\(ss)Z" }
        var unix: Int { Int(Drive.start) + second }
    }

    static let start = 1_716_024_600.0
    static let points = (0..<8).map(Point.init)
    static let csv = "time,latitude,longitude\n" + rows { "\($0.iso),\($0.lat),\($0.lon)" }

    /// A line for each point.
    static func rows(_ line: (Point) -> String) -> String { points.map { line($0) + "\n" }.joined() }

    static func example(_ name: String) throws -> [UInt8] {
        Array(try Data(contentsOf: URL(fileURLWithPath: Repository.path("Logs/examples/" + name))))
    }
}

func read(_ text: String, _ options: LogOptions = LogOptions()) throws -> Log { try read(Array(text.utf8), options) }

func read(_ bytes: [UInt8], _ options: LogOptions = LogOptions()) throws -> Log {
    try Log.read(bytes: bytes, name: "log", options: options)
}

/// Expects the whole drive, from `start` in Unix seconds, and no warning but one with the words `warning`.
func expectDrive(
    _ log: Log, from start: Double = Drive.start, warning: String? = nil, at place: SourceLocation = #_sourceLocation
) {
    #expect(log.seconds(after: start) == Drive.points.map { Double($0.second) }, sourceLocation: place)
    let misses = zip(log.fixes, Drive.points).map {
        max(abs($0.coordinate.latitude - $1.latitude), abs($0.coordinate.longitude - $1.longitude))
    }
    #expect(misses.allSatisfy { $0 < 3e-7 }, "\(log.fixes[0].coordinate)", sourceLocation: place)
    if let warning {
        #expect(log.warnings.contains(warning), sourceLocation: place)
    } else {
        #expect(log.warnings == "", sourceLocation: place)
    }
}

/// Expects an error that holds all of `words`.
func expectRefusal(_ words: String..., at place: SourceLocation = #_sourceLocation, of work: () throws -> Any) {
    let message = #expect(throws: Failure.self, sourceLocation: place) { _ = try work() }?.message ?? ""
    for word in words { #expect(message.contains(word), sourceLocation: place) }
}

func isNear(_ value: Double?, _ expected: Double, within slack: Double = 0.01) -> Bool {
    value.map { abs($0 - expected) <= slack } ?? false
}

extension Log {
    var warnings: String { notes.filter { $0.level == .warning }.map(\.text).joined(separator: "\n") }
    var assumptions: String { notes.filter { $0.level == .note }.map(\.text).joined(separator: "\n") }

    /// Each fix's time, to the millisecond.
    func seconds(after start: Double = Drive.start) -> [Double] {
        fixes.map { (($0.time.unixSeconds - start) * 1000).rounded() / 1000 }
    }
}

extension String {
    func replacing(_ pairs: KeyValuePairs<String, String>) -> String {
        pairs.reduce(self) { $0.replacingOccurrences(of: $1.key, with: $1.value) }
    }

    func encoded(_ encoding: String.Encoding) -> [UInt8] { Array(data(using: encoding) ?? Data()) }
}
