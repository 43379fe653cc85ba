import CurbsideAR
import Foundation
import TestSupport
import Testing

/// Through the public interface alone, as an app sees it. At 50° N, a degree is 111,229 m of latitude and 71,696 m of
/// longitude.
struct CarTrackerTests {
    private let start = Date(timeIntervalSince1970: 1_700_000_000)

    private func tracker(_ settings: String = "") throws -> CarTracker {
        let json = """
            {"format": 1, "settings": {\(settings)}, "focal_length": 1.5,
             "cars": [{"length": 4, "width": 2, "height": 1.5}]}
            """
        return CarTracker(try Tuning(json: Data(json.utf8)))
    }

    private func fix(east: Double = 0, north: Double = 0, at seconds: Double = 0, heading: Double? = nil) -> LocationFix
    {
        LocationFix(
            time: start + seconds, latitude: 50 + north / 111_229, longitude: 8 + east / 71_696, heading: heading)
    }

    private func placed(_ status: CarTracker.Status) throws -> CarPlacement {
        let car: CarPlacement? = if case .tracking(let car) = status { car } else { nil }
        return try #require(car)
    }

    private func isNear(_ a: SIMD3<Double>, _ b: SIMD3<Double>) -> Bool { ((a - b) * (a - b)).sum() < 0.01 * 0.01 }

    @Test func theAxesAreThoseOfARKit() throws {
        var tracker = try tracker(#""scale.rule": "distance", "scale.reference": 100, "camera.height": 1.2"#)
        tracker.add(fix(), from: .rider, at: start)
        tracker.add(fix(east: 30, north: 40, heading: 90), from: .driver, at: start)
        let car = try placed(tracker.status(at: start, cameraPosition: [1, 2, 3]))
        #expect(abs(car.distance - 50) < 0.001 && abs(car.bearing - 36.87) < 0.001 && abs(car.scale - 2) < 0.001)
        // East is x and north is -z. The car faces east, so its left is to the north.
        #expect(isNear(car.worldFromCar.applied(to: [0, 0, 0]), [31, 0.8, -37]))
        #expect(isNear(car.worldFromCar.applied(to: [0, 0, 1]), [33, 0.8, -37]))
        #expect(isNear(car.worldFromCar.applied(to: [1, 1, 0]), [31, 2.8, -39]))
        #expect(car.worldFromCar.floatColumns.map(\.w) == [0, 0, 0, 1])
        let own = try placed(tracker.status(at: start, axes: .eastNorthUp))
        #expect(isNear(own.worldFromCar.applied(to: [1, 1, 1]), [32, 42, 0.8]))
    }

    @Test func aFarCarAndItsArrowKeepTheirSizeOnScreen() throws {
        var tracker = try tracker(#""camera.height": 0"#)
        tracker.add(fix(), from: .rider, at: start)
        tracker.add(fix(north: 900), from: .driver, at: start)
        // With a focal length of 2160 px, 48 px at 900 m are 20 m, and the arrow's 42 px are 17.5 m.
        let car = try placed(tracker.status(at: start, focalLength: 2))
        #expect(abs(car.scale - 5) < 0.001)
        let arrow = try #require(car.worldFromArrow)
        let tip = arrow.applied(to: [0, 0, 0])
        #expect(abs(tip.y - 10) < 0.01 && abs((arrow.applied(to: [1, 0, 0])).x - 17.5) < 0.01)
        #expect(isNear(arrow.applied(to: [0, 0, 1]), tip * (1 - 17.5 / 900)), "it faces the camera")
        #expect(try abs(placed(tracker.status(at: start, focalLength: .nan)).scale - 5 * 2 / 1.5) < 0.001)
    }

    @Test func theStatusSaysWhoIsMissing() throws {
        var tracker = try tracker(#""filter.gap": 4, "rider.fixed": true, "arrow.show": false"#)
        #expect(tracker.status(at: start) == .waitingForRider)
        tracker.add(fix(), from: .rider, at: start)
        #expect(tracker.status(at: start) == .waitingForDriver)
        tracker.add(fix(north: 9, at: 10), from: .driver, at: start + 11)
        #expect(try placed(tracker.status(at: start + 15)).worldFromArrow == nil)
        #expect(tracker.status(at: start + 15.1) == .signalLost)
    }

    @Test func badFixesAreRejectedAndUnknownValuesIgnored() throws {
        var tracker = try tracker()
        tracker.add(fix(), from: .rider, at: start)
        #expect(tracker.add(fix(north: .nan), from: .driver, at: start) == .invalid)
        #expect(tracker.add(fix(north: 1e9), from: .driver, at: start) == .invalid)
        #expect(tracker.add(fix(at: .nan), from: .driver, at: start) == .invalid)
        #expect(tracker.add(fix(at: -1e300), from: .driver, at: start) == .stale)
        #expect(tracker.add(fix(at: 1e300), from: .driver, at: start) == .early)
        for second in 0...5 {
            var next = fix(east: 10 * Double(second), north: 50, at: Double(second), heading: -1)
            (next.speed, next.course, next.altitude) = (-1, -1, .infinity)
            #expect(tracker.add(next, from: .driver, at: next.time) == nil)
        }
        #expect(try abs(placed(tracker.status(at: start + 5.5)).heading - 90) < 0.1)
        #expect(tracker.status(at: .distantFuture) == .signalLost)
    }

    @Test func aClockThatIsSetBackDoesNotUndoAFix() throws {
        var tracker = try tracker(#""placement.motion": "tween", "placement.tween": 0"#)
        tracker.add(fix(), from: .rider, at: start)
        tracker.add(fix(north: 10), from: .driver, at: start + 2)
        tracker.add(fix(north: 20, at: 1), from: .driver, at: start + 1)
        #expect(tracker.status(at: start + 1.5) == .waitingForDriver)
        #expect(try abs(placed(tracker.status(at: start + 2.1)).distance - 20) < 0.001)
    }
}
