import CurbsideAR
import Foundation

// FollowCar tuning.json RIDER.csv DRIVER.csv
// Two logs stand in for an app's two receivers. Their columns are those of the demo's logs, in Logs/.
guard CommandLine.arguments.count == 4 else {
    print("usage: FollowCar tuning.json RIDER.csv DRIVER.csv")
    exit(2)
}
let files = CommandLine.arguments.dropFirst().map { URL(fileURLWithPath: $0) }

func fixes(in file: URL) throws -> [LocationFix] {
    let lines = try String(contentsOf: file, encoding: .utf8).split(whereSeparator: \.isNewline)
    let rows = lines.map { $0.components(separatedBy: ",") }
    return try rows.dropFirst().map { row in
        func number(_ column: String) -> Double? { zip(rows[0], row).first { $0.0 == column }.flatMap { Double($1) } }
        return LocationFix(
            time: try Date(row[0], strategy: Date.ISO8601FormatStyle(includingFractionalSeconds: true)),
            latitude: number("latitude") ?? .nan, longitude: number("longitude") ?? .nan, heading: number("heading"),
            course: number("course"), speed: number("speed"), accuracy: number("accuracy"))
    }
}

var tracker = CarTracker(try Tuning(json: Data(contentsOf: files[0])))
let sent = try zip([CarTracker.Sender.rider, .driver], files[1...]).flatMap { sender, file in
    try fixes(in: file).map { (sender: sender, fix: $0) }
}
var waiting = sent.sorted { $0.fix.time < $1.fix.time }[...]
var now = waiting.first?.fix.time ?? .now

// An app does this in every frame. Here there are two frames a second.
while !waiting.isEmpty {
    while let (sender, fix) = waiting.first, fix.time <= now {
        if let reason = tracker.add(fix, from: sender, at: fix.time) { print("dropped a fix: \(reason)") }
        waiting.removeFirst()
    }
    func text(_ matrix: Matrix4) -> String {
        matrix.floatColumns.map { String(format: "%.4f %.4f %.4f %.0f", $0.x, $0.y, $0.z, $0.w) }.joined(separator: " ")
    }
    let clock = now.formatted(Date.ISO8601FormatStyle(includingFractionalSeconds: true))
    switch tracker.status(at: now, axes: .gravityAndHeading) {
    case .tracking(let car):
        print(clock, String(format: "%.1f m away at %.1f°, scale %.2f", car.distance, car.bearing, car.scale))
        print(clock, "car", text(car.worldFromCar))
        if let arrow = car.worldFromArrow { print(clock, "arrow", text(arrow)) }
    case let other:
        print(clock, other)
    }
    now += 0.5
}
