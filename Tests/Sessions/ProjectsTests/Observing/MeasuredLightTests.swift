import Foundation
import Geometry
import Planning
import Projects
import Support
import TestSupport
import Testing
import World

extension FramePlan {
    fileprivate var skylight: Double { cars[0].surroundings.ambient(facing: .unitZ).luminance }
    fileprivate var sunOnRoad: Double { light.sunlight.luminance * light.sun.z }

    /// The green level of something that is 12 m away.
    fileprivate func level(of radiance: Vector3) -> Double {
        light.tone.level(of: light.haze.radiance.mixed(with: radiance, exp(-12 * light.haze.density))).y
    }

    /// The share of the sun that reaches the road at a place, in metres north of the camera.
    fileprivate func sunlit(north: Double) -> Double {
        let map = cars[0].surroundings.sunMap
        let cell = ((Vector2(0, north) - map.centre) / map.side + Vector2(0.5, 0.5)) * Double(map.count)
        return Double(map.cells[Int(cell.y) * map.count + Int(cell.x)]) / 255
    }
}

struct MeasuredLightTests {
    private static let sunny = Result { try LitStreet().filmed() }

    @Test func sunAndSkyAreMeasuredFromTheRoad() throws {
        let plan = try Self.sunny.get().plans(of: [4])[0]
        #expect(abs(log(plan.sunOnRoad / 1)) < 0.3)
        #expect(abs(log(plan.skylight / 0.2)) < 0.3)
        let (sun, sky) = (plan.light.sunlight, plan.cars[0].surroundings.ambient(facing: .unitZ))
        #expect(abs(log(sky.z / sky.x / (1.4 / 0.8))) < 0.25)
        #expect(abs(log(sun.z / sun.x / (0.9 / 1.04))) < 0.15)
        #expect(plan.light.sunRadius.degrees < 1)
        #expect(plan.light.night == 0)
        #expect(plan.light.haze.density == 0)
    }

    @Test(arguments: [2.2, 1.3]) func aShadowIsAsDarkAsTheRealOnes(gamma: Double) throws {
        let footage =
            gamma == 2.2 ? try Self.sunny.get() : try LitStreet(sunlight: 2, skylight: 0.4, gamma: gamma).filmed()
        let plan = try footage.plans(of: [4])[0]
        let road = plan.cars[0].surroundings.roadRadiance(in: plan.light)
        let kept = plan.level(of: road.bySky) / plan.level(of: road.bySky + road.bySun)
        #expect(abs(kept - pow(0.2 / 1.2, 1 / gamma)) < 0.05)
        #expect(abs(plan.light.tone.gamma - gamma) < 0.3)
    }

    @Test func aCarDarkensAsItCrossesTheEdgeOfAShadow() throws {
        // The bridge's shadow begins 12 m ahead in frame 9, and the car is well inside it in frame 12.
        let plans = try Self.sunny.get().plans(of: [9, 12])
        #expect(max(plans[0].sunlit(north: 9.5), plans[0].sunlit(north: 11)) > 0.8)
        #expect(plans[0].sunlit(north: 13.5) < 0.2)
        #expect(plans[1].sunlit(north: 12) < 0.1)
        #expect(abs(log(plans[1].skylight / plans[0].skylight)) < 0.15)
    }

    @Test func theSurroundingsShowWhatStandsBesideTheCar() throws {
        let around = try Self.sunny.get().plans(of: [8])[0].cars[0].surroundings
        func redness(bearing: Int) -> Float {
            let cell = (Surroundings.rows / 2 - 2) * Surroundings.columns + bearing * Surroundings.columns / 360
            return around.radiance[3 * cell] / around.radiance[3 * cell + 1]
        }
        #expect(redness(bearing: 90) > 2)
        #expect(redness(bearing: 270) < 1.3)
        // The sun is in the east, so it lights the wall to the west.
        #expect(around.ambient(facing: Vector3(-1, 0, 0)).y > 1.3 * around.ambient(facing: .unitX).y)
    }

    @Test func theLightIsSteadyAndFollowsTheExposureInAnyOrder() throws {
        let footage = try LitStreet(laterExposure: 0.5).filmed()
        let plans = try footage.plans(of: 4..<16)
        for (index, (before, after)) in zip(plans, plans.dropFirst()).enumerated() {
            #expect(abs(log(after.sunOnRoad / before.sunOnRoad / (index + 5 == 10 ? 0.5 : 1))) < 0.12, "\(index + 5)")
        }
        #expect(try footage.plans(of: [14, 5, 11]) == [plans[10], plans[1], plans[7]])
    }

    @Test(arguments: [(fog: 0.0, black: 0.1), (fog: 0.02, black: 0)])
    func cloudHidesTheSunAndFogIsMeasured(fog: Double, black: Double) throws {
        let plan = try LitStreet(sunlight: 0, skylight: 0.6, black: black, fog: fog).filmed().plans(of: [8])[
            0]
        #expect(plan.light.sunlight == .zero)
        #expect(abs(log(plan.skylight / 0.6)) < 0.35)
        #expect(abs(plan.light.haze.density - fog) <= fog / 2)
        // A window that is as far away as the car.
        let window = 0.002 * 0.33 * exp(-fog * 12) + 0.6 * (1 - exp(-fog * 12))
        let drawn = plan.level(of: Vector3(1, 1, 1) * (0.002 * 0.33))
        #expect(abs(drawn - (black + (1 - black) * pow(window, 1 / 2.2))) < 0.08)
    }

    @Test func snowUnderCloudGetsNoHardShadow() throws {
        let light = try LitStreet(sunlight: 0, skylight: 0.6, roadAlbedo: 0.8).filmed().plans(of: [8])[0].light
        #expect(light.sunlight == .zero || light.sunRadius.degrees > 10)
    }

    /// By PyEphem, the sun is about 4° below the horizon at 19:42.
    @Test func aBrightRoadUnderABlueSkyIsNotSunlitAfterSunset() throws {
        let footage = try LitStreet(sunlight: 0, skylight: 0.3, roadAlbedo: 0.4, isClear: true).filmed()
        let light = try footage.project(hoursLate: 10.7).plans(of: [8])[0].light
        #expect(light.sunlight == .zero && light.night > 0.9)
        withExtendedLifetime(footage) {}
    }

    @Test func lampsAreLitInTheDark() throws {
        let plan = try LitStreet(sunlight: 0, skylight: 0.01).filmed().plans(of: [8])[0]
        #expect(plan.light.night == 1)
        #expect(plan.skylight < 0.05)
    }

    @Test(arguments: [0.0, 4, -3, 13]) func theShadowsOverruleAClockThatIsHoursOff(hours: Double) throws {
        let project = try Self.sunny.get().project(hoursLate: hours)
        let sun = try project.plans(of: [4])[0].light.sun
        #expect(abs(Angle.bearing(of: sun.xy).degrees - LitStreet.sun.bearing) < (hours == 0 ? 1 : 10))
        let said = project.lightSurvey.sun.notes.map(\.text)
        #expect(hours == 0 ? said.isEmpty : said.count == 1 && said[0].contains("the shadows fit a time"))
    }

    @Test func keysOverrideWhatIsMeasured() throws {
        let keys = ["light.exposure=1", "light.sun=2", "light.azimuth=270", "light.elevation=30"]
        let plan = try Self.sunny.get().project(keys).plans(of: [4])[0]
        #expect((plan.light.sun - Vector3(-0.75.squareRoot(), 0, 0.5)).length < 1e-9)
        #expect(abs(plan.sunOnRoad / plan.skylight - 2) < 0.2)
        #expect(plan.light.tone.exposure == 2)

        let neutral = try Self.sunny.get().project(["light.auto=false"], hoursLate: 13).plans(of: [4])[0]
        #expect(neutral.light == .neutral && neutral.cars[0].surroundings == .neutral && neutral.finish == nil)

        let low = try Self.sunny.get().project(["light.auto=false", "light.azimuth=90", "light.elevation=10"])
        #expect(try abs(low.plans(of: [4])[0].light.sun.elevation.degrees - 10) < 1e-6)
    }
}
