import Foundation
import Geometry
import Support
import Testing
import World

@testable import Alignment

struct ClockMatchTests {
    /// The video's clock runs `late` seconds late, so the right offset is minus that.
    private func match(
        _ drive: SimulatedDrive, _ logger: SimulatedDrive.Logger = .init(), late: Double, range: Double = 30,
        name: String = #function
    ) throws
        -> ClockMatch
    {
        var logs = try drive.logs(logger)
        let motion = try drive.motion(logs)
        logs.inputs.clock.start = SimulatedDrive.start + .seconds(late)
        return try ClockMatch(
            motion: motion, guide: logs.guide, logInterval: logs.interval, inputs: logs.inputs, range: range)
    }

    private let attitudeLog = SimulatedDrive.Logger(
        interval: 0.1, compass: (noise: 0.02, lag: 0, bias: 0), hasTilt: true)

    @Test(arguments: [1.7, -26.4])
    func barePositionsGiveATenthOfASecond(late: Double) throws {
        let match = try match(SimulatedDrive(), late: late)
        #expect(match.isConfident)
        #expect(abs(match.offset + late) < 0.1)
    }

    @Test(arguments: 1...5 as ClosedRange<UInt64>)
    func aPhonesLogIsMatched(seed: UInt64) throws {
        var logger = SimulatedDrive.Logger.phone
        logger.seed = seed
        let match = try match(SimulatedDrive(), logger, late: 1.7)
        #expect(match.isConfident)
        #expect(abs(match.offset + 1.7) < 0.2)
    }

    @Test func brakingServesOnAStraightRoad() throws {
        let match = try match(
            SimulatedDrive(
                duration: 16, speed: { 12 - 9 * $0.smoothStep(from: 4, to: 8) + 5 * $0.smoothStep(from: 9, to: 13) },
                course: { _ in 70 }), .phone, late: -3)
        #expect(match.isConfident)
        #expect(abs(match.offset - 3) < 0.2)
    }

    @Test func aCameraInTheHandIsMatchedByItsTravel() throws {
        let match = try match(SimulatedDrive(pan: { 30 * sin($0 * 0.9 + 1) }), late: 4)
        #expect(match.isConfident)
        #expect(abs(match.offset + 4) < 0.1)
    }

    @Test func anAttitudeLogGivesAHundredthEvenWithAWrongOverlap() throws {
        var logger = attitudeLog
        logger.span = 3...40
        var drive = SimulatedDrive.standing
        drive.pan = { 40 * sin($0 * 0.6) + 15 * sin($0 * $0 * 0.1) }
        let match = try match(drive, logger, late: 8.123)
        #expect(match.isConfident)
        #expect(abs(match.offset + 8.123) < 0.01)
    }

    @Test func bumpsServeWhereTheLogHasThem() throws {
        let match = try match(SimulatedDrive(course: { _ in 70 }), attitudeLog, late: -0.61)
        #expect(match.isConfident)
        #expect(abs(match.offset - 0.61) < 0.02)
    }

    @Test(arguments: [0.0, 6])
    func aStraightRoadOrAnEvenBendGivesNothingToMatch(turnRate: Double) throws {
        let match = try match(SimulatedDrive(course: { 70 + turnRate * $0 }), .init(span: -40...50), late: 2)
        #expect(match.doubt == .tooLittleTurning)
    }

    @Test func anEvenSlalomFitsInManyPlaces() throws {
        let match = try match(SimulatedDrive(course: { 30 * sin($0 * .pi / 4) }), .init(span: -40...50), late: 2)
        guard case .rival(let other) = match.doubt else {
            Issue.record("\(match.verdict)")
            return
        }
        #expect(abs((other - match.offset).remainder(dividingBy: 8)) < 0.3)
    }

    @Test(arguments: [6.0, 20, 500])
    func anOffsetOutsideTheSearchIsNeverSure(late: Double) throws {
        #expect(try !match(SimulatedDrive(), late: late, range: 5).isConfident)
    }

    @Test func aBlankOrTinyClipHasNothingToCompare() throws {
        for drive in [SimulatedDrive(blank: 0...12), SimulatedDrive(duration: 0.1)] {
            let match = try match(drive, late: 1)
            #expect(match.doubt == .nothingToCompare)
            #expect(match.offset == 0)
            #expect(!match.curves(offset: match.offset).contains { $0.picture?.isNaN == true || $0.log?.isNaN == true })
        }
    }

    @Test func bothCurvesAreTheRateOfTurn() throws {
        let drive = SimulatedDrive(course: { 40 * sin($0 * 0.5) })
        let points = try match(drive, late: 3).curves(offset: -3, count: 13)
        #expect(points.count == 13)
        for point in points.dropFirst().dropLast() {
            let expected = 20 * cos(point.time * 0.5)
            #expect(abs(try #require(point.picture) - expected) < 1.5)
            #expect(abs(try #require(point.log) - expected) < 3)
        }
    }
}
