import Foundation
import Geometry
import Settings
import Support
import TestSupport
import Testing
import Tracks
import World

@testable import Alignment

/// The cameras that people own, with nothing said about them. In their pictures 1° is about 7 px.
struct CameraKindTests {
    private static func weaving(_ time: Double) -> Double { 40 + 30 * sin(time * 0.6) }

    /// Each with the pixels within which a ghost must stand 95 times in 100.
    static let kinds: [String: (drive: SimulatedDrive, limit: Double)] = [
        "racing past 600 frames": (
            SimulatedDrive(duration: 22, frameRate: 30, speed: { _ in 45 }, course: { 25 * sin($0 * 0.4) }), 3
        ),
        "10 frames a second": (SimulatedDrive(frameRate: 10), 3),
        "60 frames a second": (SimulatedDrive(duration: 8, frameRate: 60), 3),
        "240 frames a second": (SimulatedDrive(duration: 6, frameRate: 240), 3),
        "repeated frames": (
            SimulatedDrive(duration: 8, frameRate: 30, filmedAt: { ($0 * 24 + 0.01).rounded(.down) / 24 }), 3
        ),
        "a rolling shutter": (SimulatedDrive(readout: 0.03), 3),
        "a vibrating rolling shutter": (SimulatedDrive(duration: 10, frameRate: 30, readout: 0.025, vibration: 0.2), 6),
        "a zoom": (SimulatedDrive(duration: 20, zoom: { 1 + 0.6 * $0.smoothStep(from: 9, to: 11) }), 6),
        "a sliding crop": (SimulatedDrive(shift: { Vector2(25 * sin($0 * 2.1), 10 * sin($0 * 3.3)) }), 8),
        "upside down": (SimulatedDrive(mounting: Attitude(heading: .zero, roll: .degrees(180))), 3),
        "on its side": (SimulatedDrive(mounting: Attitude(heading: .zero, roll: .degrees(-90))), 3),
        "tipped over": (
            SimulatedDrive(mounting: Attitude(heading: .degrees(10), pitch: .degrees(-8), roll: .degrees(35))), 3
        ),
        "a motorbike": (SimulatedDrive(speed: { _ in 16 }, course: weaving, leans: true), 6),
        "a helmet": (
            SimulatedDrive(
                frameRate: 30,
                pan: { 60 * ($0.smoothStep(from: 3, to: 3.5) - $0.smoothStep(from: 6, to: 6.5)) + 8 * sin($0) }), 4
        ),
        "flat ground": (SimulatedDrive(course: weaving, hasFronts: false), 6),
        "a drone": (
            SimulatedDrive(
                speed: { _ in 12 }, course: { _ in 15 }, mounting: Attitude(heading: .zero, pitch: .degrees(-25)),
                shake: 0, height: 50, hasFronts: false), 8
        ),
    ]

    @Test(arguments: kinds.keys.sorted())
    func aGhostWithAnExactLogStandsOnTheRoad(kind: String) throws {
        let (drive, limit) = try #require(Self.kinds[kind])
        let solve = try drive.solve(.exact)
        let lead = drive.height > 5 ? 6 : 20 / drive.speed(0)
        let road: any RoadSurface = solve.road ?? FlatRoad(cameraHeight: drive.height)
        let errors = drive.ghostErrors(track: solve.track, road: road, lead: lead)
        #expect(errors.percentile95 < limit)
        #expect(solve.report.solvedShare == 1)
        #expect(solve.report.converged)
    }

    @Test func anUpsideDownCameraOnAStraightRoadIsToldByTheGround() throws {
        let drive = SimulatedDrive(
            duration: 6, course: { _ in 80 }, mounting: Attitude(heading: .zero, roll: .degrees(180)), hasFronts: false)
        #expect(drive.errors(of: try drive.solve().track).worst < 3)
    }

    @Test func aClockThatMirrorsTheBendsDoesNotTurnTheCameraOver() throws {
        let (drive, opposite) = (SimulatedDrive(course: { 8 * sin($0) }), SimulatedDrive(course: { -8 * sin($0) }))
        let logs = try opposite.logs()
        let solve = try CameraSolve(motion: drive.motion(logs), guide: logs.guide, inputs: logs.inputs)
        #expect(abs(solve.track.camera(at: SimulatedDrive.start + .seconds(5)).attitude.roll.signed.degrees) < 10)
    }

    @Test func anExactLogIsFollowedAndAPhonesIsNot() throws {
        let drive = SimulatedDrive(duration: 45)
        #expect(try drive.solve(.exact).report.wander < 0.3)
        #expect(try drive.solve(.phone).report.wander >= 1)
    }

    @Test func aLogWithAttitudeStillGetsItsLensAndMounting() throws {
        let drive = SimulatedDrive(mounting: Attitude(heading: .degrees(2), pitch: .degrees(-3), roll: .degrees(1.5)))
        let solve = try drive.solve(
            .init(interval: 0.1, wander: 0, compass: (noise: 0.05, lag: 0, bias: 0), hasTilt: true))
        let found = try #require(solve.track.foundMounting)
        #expect((found.parentFromBody.inverse * drive.mounting.parentFromBody).angle.degrees < 0.4)
        #expect(abs(solve.fieldOfView.span.degrees - 75) < 1)
    }

    @Test(arguments: [false, true])
    func aGyroscopeCarriesAHelmetThroughABlurUnlessItsAxesAreWrong(isWrong: Bool) throws {
        let drive = SimulatedDrive(
            pan: { 40 * ($0.smoothStep(from: 5, to: 5.5) - $0.smoothStep(from: 5.6, to: 6.1)) }, blank: 4.99...6.1)
        let logs = try drive.logs()
        var request = drive.request(logs)
        let attitudes = drive.times.map { drive.camera(at: $0.seconds) * Attitude.bodyFromCamera }
        let turns = [.zero] + zip(attitudes, attitudes.dropFirst()).map { ($0.inverse * $1).vector }
        request.gyroscopeTurns = .init(turns.map { isWrong ? Vector3($0.y, $0.z, $0.x) : $0 })
        let motion = try CameraMotion(tracks: drive.tracks, times: drive.times, request: request)
        let solve = try CameraSolve(motion: motion, guide: logs.guide, inputs: logs.inputs)
        #expect(drive.errors(of: solve.track, leavingOut: isWrong ? 4.9...6.3 : nil).worst < 1.5)
    }

    @Test(arguments: 1...12 as ClosedRange<UInt64>)
    func whateverIsDoneToTheFootageTheLogsAloneAreNoBetter(seed: UInt64) throws {
        var random = SeededRandom(seed: seed)
        let (bend, start) = (Double.random(in: 0...30, using: &random), Double.random(in: 0...6, using: &random))
        let span = start...start + .random(in: 1...8, using: &random)
        let drive = SimulatedDrive(speed: { _ in 20 }, course: { bend * sin($0 * 0.4) })
        func within(_ time: Double) -> Double { time.clamped(to: span) - span.lowerBound }
        var footage = drive
        switch seed % 6 {
        case 0: footage.blank = span
        // A frozen picture, a lorry that fills the view, and footage of another drive.
        case 1: footage.filmedAt = { span.contains($0) ? span.lowerBound : $0 }
        case 2: (footage.traffic, footage.trafficSeconds) = (0.8, span)
        case 3: footage.course = { bend * sin($0 * 0.4) + 25 * ($0.clamped(to: span) - span.lowerBound) }
        default: break
        }
        var tracks = footage.tracks
        for frame in 0..<tracks.frameCount where seed % 6 >= 4 && span.contains(drive.times[frame].seconds) {
            for index in tracks.starts[frame]..<tracks.starts[frame + 1] {
                // Noise that the tracker took for corners, or rain that runs down the windscreen.
                let move =
                    seed % 6 == 4
                    ? Vector2(random.normal(3), random.normal(3))
                    : Vector2(0, index % 5 == 0 ? 0 : 3 * sin(9 * within(drive.times[frame].seconds)))
                tracks.points[index].x = UInt16((Double(tracks.points[index].x) + 64 * move.x).clamped(to: 0...40000))
                tracks.points[index].y = UInt16((Double(tracks.points[index].y) + 64 * move.y).clamped(to: 0...23000))
            }
        }
        var logger = SimulatedDrive.Logger.phone
        logger.seed = seed
        let logs = try drive.logs(logger)
        let logged = LoggedCameraTrack(
            rider: logs.inputs.rider, attitude: logs.guide.source, method: .course, lens: drive.lens,
            size: SimulatedDrive.size)
        let motion = try CameraMotion(tracks: tracks, times: drive.times, request: drive.request(logs))
        let track: any CameraTrack =
            (try? CameraSolve(motion: motion, guide: logs.guide, inputs: logs.inputs))?.track ?? logged
        #expect(drive.errors(of: track).worst < drive.errors(of: logged).worst + 1.5)
    }
}
