import Geometry
import Settings
import Support
import Testing
import Tracks

struct CornerTests {
    private typealias Bend = RaceTrack.Bend

    /// Each half has a hairpin, a chicane and a sweeper, so the corners turn right, left, right and right, twice.
    private static let track = RaceTrack(half: [
        Bend(straight: 220, radius: 22, degrees: 130), Bend(straight: 150, radius: 25, degrees: -50),
        Bend(straight: 0, radius: 25, degrees: 50), Bend(straight: 140, radius: 90, degrees: 50),
    ])
    private static let oval = RaceTrack(half: [Bend(straight: 200, radius: 45, degrees: 180)])

    private func report(_ sheet: LapSheet, _ lap: Int, against other: LapSheet.Row) throws -> LapReport {
        let circuit = try #require(Circuit(sheet, isReversed: false))
        let report = try #require(LapReport(sheet.rows[lap - 1], against: other, on: circuit))
        #expect(abs(report.corners.reduce(0) { $0 + $1.lost } - report.gap.seconds) < 1e-6)
        return report
    }

    /// Checks that all of the loss is found in one corner, with its cause.
    private func expect(
        _ report: LapReport, loses seconds: Double, in number: Int, by cause: CornerReport.Cause,
        sourceLocation: SourceLocation = #_sourceLocation
    ) {
        let found = Comment(
            rawValue: "\(seconds) s in \(number): \(report.corners.map { ($0.lost, $0.cause?.rawValue ?? "") })")
        let areRight = report.corners.allSatisfy { abs($0.lost - ($0.corner.number == number ? seconds : 0)) < 0.05 }
        #expect(areRight, found, sourceLocation: sourceLocation)
        #expect(report.worst.first?.corner.number == number, found, sourceLocation: sourceLocation)
        #expect(report.worst.first?.cause == cause, found, sourceLocation: sourceLocation)
    }

    @Test func eachMistakeIsFoundInItsCornerWithItsCause() throws {
        let mistakes: [(corner: Int, mistake: RaceTrack.Mistake, cause: CornerReport.Cause)] = [
            (5, .earlyBraking(metres: 20), .braking), (1, .slowApex(share: 0.9), .apex),
            (5, .wideLine(metres: 3), .line),
            (4, .slowApex(share: 0.9), .apex), (2, .earlyBraking(metres: 15), .braking),
            (7, .lateThrottle(metres: 15), .exit),
        ]
        let (sheet, times) = try Self.track.sheet([[:]] + mistakes.map { [$0.corner: $0.mistake] }, line: 60)
        let circuit = try #require(Circuit(sheet, isReversed: false))
        let turns: [Double] = [130, -50, 50, 50, 130, -50, 50, 50]
        try #require(circuit.corners.count == 8)
        for (corner, turn) in zip(circuit.corners, turns) {
            #expect(abs(corner.turn.degrees - turn) < 12)
            #expect(Self.track.arc(of: corner.number).contains(Int(corner.apex) + 60))
        }
        let reports = try sheet.rows.dropFirst().map {
            try #require(LapReport($0, against: sheet.rows[0], on: circuit))
        }
        for (index, made) in mistakes.enumerated() {
            expect(reports[index], loses: times[index + 1] - times[0], in: made.corner, by: made.cause)
        }

        // The hairpin is taken at √(10 × 22) m/s. The car leaves the sweeper at √(10 × 90) m/s, so on a straight of
        // 220 m it stops accelerating at 4 m/s² after (220 + 16 × 220 − 900) / 24 = 118 m, and brakes at 8 m/s².
        let hairpin = reports[0].corners[4]
        let braking = try #require(hairpin.other.braking).distance + 60
        #expect(abs(braking - Double(Self.track.arc(of: 4).upperBound + 118)) < 8)
        // Being slow 20 m sooner moves the braking point by 20 × 16 / 24 m.
        #expect(abs(try #require(hairpin.brakesEarlier) - 13.3) <= hairpin.brakingStep)
        #expect(abs(hairpin.other.lowestSpeed - 14.83) < 0.6)
        #expect(abs(reports[1].corners[0].own.exitSpeed - 0.9 * 14.83) < 1.2)
        // The swing is 2.4 m wide on average in an arc of 2.27 radians.
        #expect(abs(reports[2].corners[4].own.driven - reports[2].corners[4].other.driven - 5.6) < 1)
    }

    @Test func aFriendsReceiverAndStartLineChangeNothing() throws {
        let (own, times) = try Self.track.sheet([[5: .slowApex(share: 0.88)]], line: 60)
        let fast = Receiver(
            testDescription: "", interval: 0.04, jitter: 0.1, wander: 0.1, logsSpeed: true, tolerance: 0)
        let (friend, theirs) = try Self.track.sheet(
            [[:], [:]], line: 500, by: fast, seed: 2, offset: Vector2(6, -4), sharing: own)
        let report = try report(own, 1, against: friend.reference)
        expect(report, loses: times[0] - theirs[0], in: 5, by: .apex)
        #expect(report.corners[0].brakesEarlier == 0)
    }

    @Test func aCornerThatStraddlesTheLineIsOneCorner() throws {
        let line = Self.oval.arc(of: 1).lowerBound + 40
        let (sheet, times) = try Self.oval.sheet([[:], [:], [1: .slowApex(share: 0.9)], [:]], line: line)
        // The slow pass of corner 1 ends lap 2 and begins lap 3.
        for lap in [2, 3] {
            let report = try report(sheet, lap, against: sheet.rows[0])
            #expect(report.corners.map { ($0.corner.turn.degrees / 20).rounded() } == [9, 9])
            expect(report, loses: times[lap - 1] - times[0], in: 1, by: .apex)
        }
    }

    @Test func aSlowLastCornerIsNotBlamedOnTheNextLap() throws {
        let line = Self.oval.arc(of: 1).upperBound + 15
        let sheet = try Self.oval.sheet([[:], [1: .slowApex(share: 0.8)], [:]], line: line).sheet
        #expect(try report(sheet, 2, against: sheet.rows[0]).worst.first?.cause == .apex)
        #expect(try report(sheet, 3, against: sheet.rows[0]).worst.first?.cause == .previousLap)
    }

    @Test func aShortCutIsNotTakenForBetterDriving() throws {
        let oval = TrackDay.oval()
        var day = TrackDay(at: oval(-0.1), speed: 20)
        for (from, to) in [(-0.1, 0), (0, 1), (0, 1), (0, 1), (0, 0.15)] { day.drive(oval, from: from, to: to, at: 20) }
        day.drive(to: oval(0.45), at: 20)
        day.drive(oval, from: 0.45, to: 1.1, at: 20)
        let sheet = try #require(LapSheet(day.laps(by: .timer), of: day.track(by: .timer), settings: SceneSettings()))
        #expect(try report(sheet, 1, against: sheet.rows[3]).worst.first?.cause == .route)
    }

    @Test(arguments: [Receiver.logger, .phone])
    func aLongSweeperIsOneCornerAndTwoBendsJoinedByACurveAreTwo(receiver: Receiver) throws {
        let course = RaceTrack([
            Bend(straight: 200, radius: 180, degrees: 150), Bend(straight: 150, radius: 25, degrees: -70),
            Bend(straight: 0, radius: 110, degrees: -30), Bend(straight: 0, radius: 25, degrees: -80),
            Bend(straight: 100, radius: 100, degrees: 10),
        ])
        let sheet = try course.sheet([[:]], line: 60, by: receiver).sheet
        let corners = try #require(Circuit(sheet, isReversed: false)).corners
        try #require(corners.count == 3, "\(corners)")
        #expect(
            zip(corners, [1, 2, 4]).allSatisfy {
                abs(Int($0.apex) + 60 - course.arc(of: $1).lowerBound) < course.arc(of: $1).count + 10
            })
    }

    /// With the line at 0 m, the runs have standing starts.
    @Test(arguments: [0, 30]) func aRunFromPointToPointHasCornersFromItsStart(line: Int) throws {
        let hill = RaceTrack([
            Bend(straight: 120, radius: 20, degrees: -90), Bend(straight: 130, radius: 15, degrees: 170),
            Bend(straight: 120, radius: 40, degrees: -60),
        ])
        let (own, times) = try hill.sheet([[2: .earlyBraking(metres: 15)]], line: line)
        let (other, theirs) = try hill.sheet([[:]], line: line, seed: 2, sharing: own)
        let report = try report(own, 1, against: other.reference)
        #expect(report.corners.map { $0.corner.turn > .zero } == [false, true, false])
        #expect(report.corners[0].corner.start == 0)
        expect(report, loses: times[0] - theirs[0], in: 2, by: .braking)
    }

    @Test(arguments: [Receiver.phone, .bare])
    func aPhoneGetsTheSameCornersAndClaimsLess(receiver: Receiver) throws {
        let (sheet, times) = try Self.track.sheet(
            [[:], [:], [5: .slowApex(share: 0.7)]], line: 60, by: receiver)
        let report = try report(sheet, 3, against: sheet.rows[0])
        #expect(report.corners.map { $0.corner.turn > .zero } == [true, false, true, true, true, false, true, true])
        #expect(report.places == 1 && report.corners.allSatisfy { $0.brakingStep >= 10 })
        let worst = try #require(report.worst.first)
        #expect(worst.corner.number == 5 && worst.cause == .apex)
        // The uncertainty holds 19 times in 20, so it may miss in two of the eight corners, but not by far.
        let misses = report.corners.map {
            abs($0.lost - ($0.corner.number == 5 ? times[2] - times[0] : 0)) / $0.uncertainty
        }
        #expect(misses.count { $0 > 1 } <= 2 && misses.allSatisfy { $0 < 2 }, "\(misses)")
    }
}
