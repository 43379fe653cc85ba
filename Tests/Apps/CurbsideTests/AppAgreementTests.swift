import Curbside
import CurbsideAR
import Foundation
import TestSupport
import Testing

/// An app that loads a scene's tuning draws the car where the scene does with live motion.
struct AppAgreementTests {
    let scratch = Scratch()

    private func fixes(in log: String) -> [LocationFix] {
        let rows = log.split(separator: "\n").map { $0.components(separatedBy: ",") }
        return rows.dropFirst().map { row in
            let cells = Dictionary(uniqueKeysWithValues: zip(rows[0], row)).compactMapValues(Double.init)
            return LocationFix(
                time: Date(timeIntervalSince1970: cells["time"] ?? .nan), latitude: cells["latitude"] ?? .nan,
                longitude: cells["longitude"] ?? .nan, altitude: cells["altitude"], heading: cells["heading"],
                course: cells["course"], speed: cells["speed"], accuracy: cells["accuracy"])
        }
    }

    @Test(arguments: [
        ["scale.reference=60", "scale.min=0.5", "camera.height=1.1", "filter.distance=10"],
        ["scale.measure=seen", "scale.pixels=200", "placement.ground=logged", "driver.red.model=van"],
    ])
    func theTransformsAreEqual(keys: [String]) throws {
        let (rider, driver) = (fixes(in: RoughDrive.rider()), fixes(in: RoughDrive.driver()))
        let live = ["placement.motion=live", "placement.latency=0.4", "video.rate=4", "filter.gap=3"]
        let replay = try Replay(
            sceneFile: KerbScene.write(in: scratch), overrides: live + keys, riderFixes: rider,
            driverFixes: ["red": driver])
        try replay.export(to: scratch.path("tuning.json"))

        var tracker = CarTracker(try Tuning(json: Data(scratch.text("tuning.json").utf8)))
        let sent = rider.map { ($0.time, CarTracker.Sender.rider, $0) } + driver.map { ($0.time + 0.4, .driver, $0) }
        var (waiting, scales) = (sent.sorted { $0.0 < $1.0 }[...], [Double?]())
        for time in replay.frameTimes.map({ $0 + 0.01 }) {
            let now = Date(timeIntervalSince1970: RoughDrive.start + 4 * time)
            while let (arrival, sender, fix) = waiting.first, arrival <= now {
                tracker.add(fix, from: sender, at: arrival)
                waiting.removeFirst()
            }
            let drawn = replay.cars(at: time).first
            scales.append(drawn?.scale)
            guard case .tracking(let car) = tracker.status(at: now, axes: .eastNorthUp) else {
                #expect(drawn == nil)
                continue
            }
            for (ours, theirs) in try zip(car.worldFromCar.columns, #require(drawn).worldFromCar.columns) {
                #expect(((ours - theirs) * (ours - theirs)).sum() < 1e-8)
            }
        }
        #expect(scales.contains(nil) && Set(scales).count > 20)
    }
}
