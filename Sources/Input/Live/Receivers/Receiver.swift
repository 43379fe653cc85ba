import Foundation
import Platform
import Support
import Tracks

/// Reads one GPS receiver over a socket or a serial port, and reconnects whenever the connection is lost.
final class Receiver<Speech: Dialect> {
    private let intake: Intake
    private var clock: ReceiverClock
    private var assembler = FixAssembler()
    /// The last note about the receiver's state. It is kept so that the same note is not shown twice in a row.
    private var lastNote: Note?
    /// Whether the last connection ended without any data. If so, the "connected" note for the next connection is
    /// delayed until data arrives.
    private var wasMute = false
    /// Whether the receiver has a satellite fix. Nil until the receiver has reported either way.
    private var hasLock: Bool?
    private var lastFix = Instant.epoch
    private var hasWarnedOfClock = false

    init(_ intake: Intake, clockTolerance: TimeSpan) {
        (self.intake, clock) = (intake, ReceiverClock(tolerance: clockTolerance))
    }

    /// Reads the receiver until the feeds are stopped.
    func follow(_ open: () throws(Failure) -> ByteStream) throws(Failure) {
        while !intake.isStopped {
            var stream: ByteStream?
            do {
                stream = try open()
            } catch {
                say(.warning("\(error.message); trying again"))
            }
            if let stream = stream.take() { try listen(to: stream) }
            for _ in 0..<5 where !intake.isStopped { Thread.sleep(forTimeInterval: 0.1) }
        }
    }

    private func listen(to stream: ByteStream) throws(Failure) {
        var (speech, splitter) = (Speech(), LineSplitter())
        var lastSense = TimeSpan.uptime
        Speech.greeting.map(stream.send)
        if !wasMute { say(.note("connected")) }
        let isAnnounced = !wasMute
        (wasMute, hasLock) = (true, nil)
        listening: while !intake.isStopped {
            switch stream.read(within: min(assembler.deadline.map { $0 - intake.now } ?? .seconds(1), .seconds(0.1))) {
            case .ended: break listening
            case .silence: break
            case .bytes(let bytes):
                if wasMute, !isAnnounced { say(.note("connected")) }
                wasMute = false
                for line in splitter.lines(adding: bytes) where try hear(line, in: &speech) { lastSense = .uptime }
                // A serial port at the wrong baud rate gives bytes, but never a valid sentence.
                if .uptime - lastSense > .seconds(2.2) {
                    stream.tryNextLineRate()
                    lastSense = .uptime
                }
            }
            if let deadline = assembler.deadline, intake.now >= deadline { try pass(assembler.flush()) }
        }
        try pass(assembler.flush())
        if !intake.isStopped { say(.warning("disconnected; trying again")) }
    }

    /// Handles one line. Returns false if the line is malformed or oversized.
    private func hear(_ line: LineSplitter.Line, in speech: inout Speech) throws(Failure) -> Bool {
        guard case .text(let text) = line else {
            intake.drop(.oversized)
            return false
        }
        guard intake.admitsMessage() else { return true }
        switch speech.read(text, now: intake.now) {
        case .garbage:
            intake.drop(.malformed)
            return false
        case .aside: break
        case .news(let note):
            say(note)
            hasLock = false
        case .noLock:
            // Some receivers mix "no fix" sentences with good ones, so warn only after 3 seconds without a fix.
            guard hasLock != false, intake.now - lastFix > .seconds(3) else { break }
            say(.warning("the receiver has no fix; it needs a view of the sky"))
            hasLock = false
        case .fix(let report):
            if hasLock == false { say(.note("the receiver has a fix")) }
            (hasLock, lastFix) = (true, report.arrival)
            try pass(assembler.add(report))
        }
        return true
    }

    private func pass(_ reports: [ReceivedFix]) throws(Failure) {
        for var report in reports {
            let stated = report.fix.time
            report.fix.time = clock.time(of: stated, arrival: report.arrival)
            if clock.isOff, !hasWarnedOfClock {
                let gap = TimeSpan.seconds(abs((report.arrival - stated).seconds)).spoken
                intake.say(
                    .warning("its clock and this computer's are \(gap) apart, so fixes are timed as they arrive"))
                hasWarnedOfClock = true
            }
            try intake.take(report)
        }
    }

    private func say(_ note: Note) {
        if note != lastNote { intake.say(note) }
        lastNote = note
    }
}
