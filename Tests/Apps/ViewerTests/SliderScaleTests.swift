import Settings
import Support
import Testing

@testable import Viewer

struct SliderScaleTests {
    private func scale(_ key: SettingKey, holding value: Double) throws -> SliderScale {
        guard case .number(let number) = try Setting.named(key).kind else { throw Failure("\(key) is no number") }
        return SliderScale(number, holding: value)
    }

    @Test func valuesAreRound() throws {
        #expect(try scale("camera.yaw", holding: 0).value(at: 0.512_345) == 1.11)
        // The geometric mean of 1 and 5000 is 70.71.
        #expect(try scale("scale.reference", holding: 1000).value(at: 0.5) == 70.7)
    }

    @Test func aClockThatIsAnHourOffIsStillTunedInSeconds() throws {
        #expect(try scale("video.offset", holding: 3601.5).range == 3570...3630)
    }

    @Test func everySliderStaysWithinWhatItsKeyAccepts() throws {
        try #require(Setting.all.contains { if case .number = $0.kind { true } else { false } })
        for setting in Setting.all {
            guard case .number(let number) = setting.kind else { continue }
            for held in [number.valid.lowerBound, number.usual.lowerBound, number.valid.upperBound] {
                let scale = SliderScale(number, holding: held)
                #expect(scale.range.contains(held), "\(setting.key) at \(held)")
                #expect([0, 0.37, 1].allSatisfy { number.valid.contains(scale.value(at: $0)) }, "\(setting.key)")
            }
        }
    }

    @Test func shiftDragsAtATenthOfThePace() throws {
        var grip = SliderGrip(
            scale: try scale("camera.yaw", holding: 0), share: 0.5, pointerShare: 0.5, hasMoved: false)
        #expect(grip.follow(0.5, isFine: false) == nil)
        #expect(grip.follow(0.6, isFine: true) == 0.9)
        #expect(grip.follow(0.7, isFine: false) == 9.9)
    }
}
