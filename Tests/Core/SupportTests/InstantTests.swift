import Foundation
import Support
import TestSupport
import Testing

struct InstantTests {
    @Test func datesAgreeWithTheCLibrary() throws {
        var random = SeededRandom(seed: 1)
        for _ in 0..<2000 {
            var seconds = Int.random(in: -3_000_000_000...9_000_000_000, using: &random)
            var parts = tm()
            gmtime_r(&seconds, &parts)
            let expected = (Int(parts.tm_year) + 1900, Int(parts.tm_mon) + 1, Int(parts.tm_mday))
            let instant = Instant(unixSeconds: Double(seconds))
            #expect(instant.date == expected)
            #expect(instant.timeOfDay.seconds == Double(parts.tm_hour * 3600 + parts.tm_min * 60 + parts.tm_sec))
            #expect(Instant(iso8601: instant.description) == instant)
        }
    }

    // 1714564800 is `date -ud 2024-05-01T12:00 +%s`.
    @Test(arguments: [
        ("2024-05-01T12:00:00Z", 0.0), ("2024-05-01 12:00", 0), ("2024-05-01T14:00:00+02:00", 0),
        ("2024-05-01T06:30:00-0530", 0), ("2024-05-01t12:00:00,25z", 0.25), ("2024-05-01T12:00:01.000001Z", 1.000001),
        ("2024-05-01T14:00+02", 0), ("2024-05-01T11:59:60", 0),
    ])
    func readsTheUsualSpellings(text: String, seconds: Double) {
        #expect(Instant(iso8601: text) == Instant(unixSeconds: 1_714_564_800) + .seconds(seconds))
    }

    @Test(arguments: [
        "2023-02-29T00:00Z", "1900-02-29T00:00Z", "2024-13-01T00:00Z", "2024-05-01T24:00Z", "2024-05-01T12:00Zjunk",
        "2024-05-01", "", "2024-05-01T12:60", "2024-05-01T12:00:61", "2024-05-01T12:00.5", "2024-05-01T12:00+24",
        "2024-05-01T12:00+020",
    ])
    func refusesWhatIsNoInstant(text: String) { #expect(Instant(iso8601: text) == nil) }

    @Test func wildSpansSaturateRatherThanTrap() {
        #expect(TimeSpan.seconds(.nan) == .zero)
        #expect(TimeSpan.seconds(.infinity) + .seconds(1e300) > .seconds(1e11))
        #expect((Instant.epoch - .seconds(1e300)).description.hasSuffix("Z"))
    }

    @Test(arguments: [
        (0.25, "0.25 s"), (12.34, "12.3 s"), (59.97, "1 min 00 s"), (245, "4 min 05 s"), (-7199, "-2 h 00 min"),
        (259_200, "3 days"),
    ])
    func spansAreSpoken(seconds: Double, text: String) { #expect(TimeSpan.seconds(seconds).spoken == text) }
}
