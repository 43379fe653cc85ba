import CSolver
import Foundation
import Geometry
import Platform
import Settings
import Support
import TestSupport
import Testing

@testable import Alignment

/// The camera's motion and its intrinsics, from the corners alone.
struct OdometryTests {
    private func motion(_ drive: SimulatedDrive, change: (inout CameraMotion.Request) -> Void = { _ in }) throws
        -> CameraMotion
    {
        var request = drive.request(try drive.logs(), sought: .everything)
        request.lens = SceneSettings().camera.lens(for: SimulatedDrive.size)
        change(&request)
        return try CameraMotion(tracks: drive.tracks, times: drive.times, request: request)
    }

    @Test func solvingIsRepeatableAndJoinsItsBundles() throws {
        let drive = SimulatedDrive(duration: 24)
        let logs = try drive.logs()
        let (first, second) = (try drive.motion(logs), try drive.motion(logs))
        #expect(first.turns == second.turns)
        #expect(first.steps.dropFirst().allSatisfy { $0.isSolved })
        // The speed is even, so the unit of length must not jump where one bundle hands over to the next.
        let lengths = first.steps.dropFirst().map { Vector3($0.travel).length }
        #expect(zip(lengths, lengths.dropFirst()).allSatisfy { abs($1 / $0 - 1) < 0.1 })
        #expect(throws: Monitor.Cancelled.self) {
            try CameraMotion(
                tracks: drive.tracks, times: drive.times, request: first.request,
                monitor: Monitor(isCancelled: { true }))
        }
    }

    @Test func anOffCentrePrincipalPointIsFound() throws {
        var drive = SimulatedDrive(shake: 1.5)
        drive.lens.centre += Vector2(12, -9)
        let lens = try motion(drive).lens
        #expect((lens.centre - drive.lens.centre).length < 4)
        #expect(abs(lens.focal.x / drive.lens.focal.x - 1) < 0.02)
    }

    @Test(arguments: [0.025, -0.025, 0])
    func theReadoutIsFoundOnlyWhereThereIsOne(readout: Double) throws {
        let motion = try motion(SimulatedDrive(readout: readout))
        #expect(abs(motion.calibration.intrinsics.readout - readout) < 0.005)
        #expect(motion.showsReadout == (readout != 0))
    }

    @Test(arguments: [(1.0, false), (0.85, true)])
    func aFilesLensIsKeptUnlessThePictureDisagrees(factor: Double, isCorrected: Bool) throws {
        let drive = SimulatedDrive()
        let motion = try motion(drive) {
            ($0.lens, $0.lens.focal, $0.sought) = (drive.lens, drive.lens.focal * factor, .corrections)
        }
        #expect(motion.showsFocalLength == isCorrected)
        #expect(abs(motion.lens.focal.x / drive.lens.focal.x - 1) <= (isCorrected ? 0.02 : 0))
    }

    @Test func aZoomIsMeasuredAndASteadyLensIsLeftAlone() throws {
        let zoomed = try motion(SimulatedDrive(duration: 20, zoom: { 1 + 0.5 * $0.smoothStep(from: 9, to: 11) }))
        // A focal length is never surer than 1%, so every frame before and after the zoom may be 2% off.
        #expect(zoomed.steps[..<130].allSatisfy { abs($0.zoom - 1) < 0.02 })
        #expect(zoomed.steps[170...].allSatisfy { abs($0.zoom / 1.5 - 1) < 0.02 })
        #expect(try motion(SimulatedDrive()).steps.allSatisfy { $0.zoom == 1 && $0.shift_x == 0 })
    }

    @Test func aStatedZoomServesOnAStraightRoad() throws {
        let drive = SimulatedDrive(duration: 6, course: { _ in 10 }, zoom: { 1 + $0.smoothStep(from: 2, to: 4) })
        let motion = try motion(drive) {
            ($0.lens, $0.sought, $0.zooms) = (drive.lens, .nothing, .init(drive.times.map { drive.zoom($0.seconds) }))
        }
        // The speed is even, and a zoom that was taken for travel would change it.
        let lengths = motion.steps.dropFirst().map { Vector3($0.travel).length }
        #expect(try #require(lengths.max()) < 1.15 * #require(lengths.min()))
    }

    @Test func cornersInOneSpotAreCalledDegenerate() throws {
        let drive = SimulatedDrive(duration: 4, course: { _ in 0 }, shake: 0)
        var tracks = drive.tracks
        var random = SeededRandom(seed: 2)
        // The whole picture is shrunk to 16 by 9 pixels, and each corner is followed to a quarter of a pixel.
        for index in tracks.points.indices {
            tracks.points[index].x = tracks.points[index].x / 40 + UInt16(30000 + random.normal(16))
            tracks.points[index].y = tracks.points[index].y / 40 + UInt16(18000 + random.normal(16))
        }
        let motion = try CameraMotion(tracks: tracks, times: drive.times, request: drive.request(drive.logs()))
        #expect(!motion.steps.contains { $0.isSolved })
    }
}

extension CameraMotion {
    /// Each frame's turn in the camera's axes, or nil where the picture tells none.
    var turns: [Vector3?] { steps.map { $0.isSolved ? Vector3($0.turn) : nil } }
}
