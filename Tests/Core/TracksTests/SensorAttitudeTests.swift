import Foundation
import Geometry
import Settings
import Support
import TestSupport
import Testing
import Tracks

struct SensorAttitudeTests {
    /// Turns of about 60° either way, with braking and speeding up of 1.3 m/s².
    let drive = Drive { Vector2(110 * sin($0 / 7), 10 * $0 + 12 * sin($0 / 3)) }
    let probes = seconds(3...87, by: 0.5)

    /// The camera is turned 15° from the way that the car goes, tipped down, and sways.
    private func truth(_ time: Double, yaw: Double) -> Attitude {
        Attitude(
            heading: drive.course(time) + .degrees(yaw), pitch: .degrees(-4 + 1.5 * sin(time)),
            roll: .degrees(2 * sin(time / 1.7)))
    }

    /// 25 Hz, with a gyroscope that is off by 0.6°/s. North is 6° east of true. From 40 s to 52 s the car passes iron.
    private func samples(yaw: Double, hasCompass: Bool) -> [MotionSample] {
        var random = SeededRandom(seed: 7)
        func noise(_ size: Double) -> Vector3 { Vector3(random.normal(size), random.normal(size), random.normal(size)) }
        return seconds(0...90, by: 0.04).map { time in
            let bodyFromWorld = truth(time, yaw: yaw).worldFromBody.inverse
            let turn = truth(time - 0.01, yaw: yaw).worldFromBody.inverse * truth(time + 0.01, yaw: yaw).worldFromBody
            let iron = (40...52).contains(time) ? Vector3(18, -5, 4) : .zero
            let field = Vector3(Angle.degrees(6).direction * 20, -44) + iron
            return MotionSample(
                time: drive.instant(time),
                acceleration: bodyFromWorld * Vector3(drive.acceleration(time), 9.80665) + noise(0.3),
                rotationRate: turn.vector / 0.02 + Vector3(0.004, -0.006, 0.008) + noise(0.005),
                magneticField: hasCompass ? bodyFromWorld * field + noise(0.5) : nil)
        }
    }

    @Test(arguments: [(15.0, true), (0, false)])
    func followsTurnsWithABiasedGyroscopeAndADisturbedCompass(yaw: Double, hasCompass: Bool) throws {
        var filter = FilterSettings()
        filter.declination = .degrees(6)
        let rider = try trajectory(drive.fixes(seconds(0...90), noise: 0.3))
        let sensors = try #require(
            SensorAttitude(samples(yaw: yaw, hasCompass: hasCompass), rider: rider, filter: filter, otherwise: .zero))
        func errors(_ angle: KeyPath<Attitude, Angle>) -> [Double] {
            probes.map {
                let found = sensors.source.attitude(at: drive.instant($0))
                return (found[keyPath: angle] - truth($0, yaw: yaw)[keyPath: angle]).signed.degrees
            }
        }
        #expect(rms(errors(\.heading)) < 1.5)
        #expect(errors(\.heading).allSatisfy { abs($0) < 4 }, "the iron turns the field by 47°")
        #expect(rms(errors(\.pitch)) < 0.5, "the braking alone would read as 7.7°")
        #expect(rms(errors(\.roll)) < 0.5)
        #expect(sensors.hasCompass == hasCompass)
    }

    /// After n readings at 50 Hz, a step has come through by 1 - 0.9ⁿ.
    @Test(arguments: [10.0, 50, 200])
    func gravityIsTheSameLowPassAtEveryRate(rate: Double) {
        var filter = GravityFilter(weight: 0.1)
        let parts = (0...Int(rate / 5)).map {
            filter.split(
                MotionSample(time: drive.instant(Double($0) / rate), acceleration: Vector3($0 == 0 ? 0 : 1, 0, -9.8)))
        }
        #expect(abs(parts[parts.count - 1].gravity.x - (1 - pow(0.9, 10))) < 1e-9)
        #expect(abs(parts[parts.count - 1].motion.x - pow(0.9, 10)) < 1e-9)
    }

    @Test func anAccelerometerAloneGivesTheTiltAndKeepsTheHeading() throws {
        let held = Attitude(heading: .degrees(40), pitch: .degrees(10), roll: .degrees(-20))
        let samples = seconds(0...2, by: 0.02).map {
            MotionSample(time: drive.instant($0), acceleration: held.worldFromBody.inverse * Vector3(0, 0, 9.8))
        }
        let sensors = try #require(SensorAttitude(samples, rider: nil, filter: .init(), otherwise: held.heading))
        let found = sensors.source.attitude(at: drive.instant(1))
        #expect((found.worldFromBody.inverse * held.worldFromBody).angle < .degrees(0.001))
    }

    /// Android's axes: at rest the reading is +9.8 along whichever axis points up.
    @Test(arguments: [
        (Vector3(0, 9.8, 1), DeviceOrientation.portrait), (Vector3(0, -9.8, 0), .upsideDown),
        (Vector3(9.8, 1, 0), .landscapeLeft), (Vector3(-9.8, 0, 2), .landscapeRight), (Vector3(0, 1, 9.8), .faceUp),
        (Vector3(0, 0, -9.8), .faceDown),
    ])
    func gravityTellsHowADeviceIsHeld(reading: Vector3, orientation: DeviceOrientation) throws {
        let sample = MotionSample(time: .epoch, acceleration: reading)
        #expect(DeviceOrientation([sample]) == orientation)
        #expect(orientation.axes.aligned(sample).acceleration.z == -9.8)
        #expect(try DeviceAxes(orientation.axes.description) == orientation.axes, "the axes are right-handed")
    }

    @Test(arguments: ["x,y,-z", "x,x,z", "x,y", "up,down,left"])
    func impossibleAxesAreRefused(text: String) { #expect(throws: Failure.self) { try DeviceAxes(text) } }

    @Test func aStabilisedPictureKeepsOnlyTheSlowPart() throws {
        let times = seconds(0...20, by: 0.01)
        let shaking = times.map { Attitude(heading: .degrees(3 * $0), pitch: .degrees(5 * sin(30 * $0))).worldFromBody }
        let slow = try #require(SampledAttitude(times: times.map(drive.instant), rotations: shaking)).lowPassed(
            seconds: 0.5)
        let middle = slow.attitude(at: drive.instant(10.05))
        #expect(abs(middle.heading.degrees - 30.15) < 0.05)
        #expect(abs(middle.pitch.degrees) < 0.1)
    }
}
