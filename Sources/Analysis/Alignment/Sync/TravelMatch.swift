import Foundation
import Geometry
import Support
import Tracks

/// Matches the picture's travel with a receiver's bare positions, by speed and turning at once. The way from each fix to
/// the next must be the picture's over the same time, once that has been turned to north and scaled to metres.
struct TravelMatch: MotionMatch {
    /// Seconds. The picture's north and unit of length hold for this long.
    private static let blockLength = 20.0
    /// A long video is judged by this many blocks, spread over it.
    private static let mostBlocks = 40.0

    /// The seconds over which motion is averaged.
    private let window: Double
    /// One fix a second, wandering as a phone's does, tells no better on a short clip.
    let worstUncertainty = 0.3
    private let picture: PictureTravel
    /// The blocks' seconds of video, on the log's clock.
    private let blocks: [ClosedRange<Double>]
    /// Seconds since the scene's start, and metres.
    private var fixes: [(time: Double, place: Vector2)] = []

    init(picture: PictureTravel, inputs: SolverInputs, window: Double) {
        (self.picture, self.window) = (picture, window)
        let all = picture.runs.flatMap { run -> [ClosedRange<Double>] in
            let length = run.upperBound - run.lowerBound
            let count = (length / max(Self.blockLength, 10 * window)).integer(in: 1...1_000_000)
            return (0..<count).map {
                run.lowerBound + length * Double($0) / Double(count)...run.lowerBound + length * Double($0 + 1)
                    / Double(count)
            }
        }.filter { $0.upperBound - $0.lowerBound > 3 }
        blocks = stride(from: 0, to: all.count, by: Int(Double(all.count) / Self.mostBlocks) + 1).map { all[$0] }
        guard let frame = inputs.fixes.first.map({ LocalFrame(origin: $0.coordinate) }) else { return }
        for fix in inputs.fixes {
            // A quick receiver's errors are alike from fix to fix, so more tell no more.
            let time = (fix.time - inputs.clock.start).seconds
            if time - (fixes.last?.time ?? -.infinity) > 0.45 { fixes.append((time, frame.offset(to: fix.coordinate))) }
        }
    }

    var isEmpty: Bool { blocks.isEmpty }

    /// An even speed along a straight road or an even bend fits at any offset.
    var isFeatureless: Bool {
        blocks.allSatisfy { block in
            let times = Array(stride(from: block.lowerBound, through: block.upperBound, by: 1))
            let ways = zip(times, times.dropFirst()).map { picture.place(at: $1) - picture.place(at: $0) }
            var next = Similarity()
            for (before, after) in zip(ways, ways.dropFirst()) { next.add(seen: before, logged: after) }
            return next.misfit <= 0.015.squared * next.loggedSquares
        }
    }

    func evidence(at offset: Double) -> Double? {
        let fit = fit(at: offset, choosingAt: offset, margin: 0)
        return fit.freedom > 0 ? fit.evidence : nil
    }

    /// The fixes are the same for each offset tried, or the ends of a log would pull the peak aside.
    func peak(near rough: Double) -> MatchPeak {
        var (offset, sharpness) = (rough, 0.0)
        for reach in [window / 2, window / 4] {
            let start = offset
            (offset, sharpness) = MatchPeak.least(near: start, reach: reach) {
                fit(at: $0, choosingAt: start, margin: reach).misfit
            }
        }
        let top = fit(at: offset, choosingAt: offset, margin: 0)
        return MatchPeak(
            offset: offset, variance: 2 * top.misfit / top.freedom / sharpness,
            likeness: max(1 - top.misfit / top.variation, 0).squareRoot(), evidence: top.evidence)
    }

    private struct Fit {
        /// Square metres: what the picture leaves unexplained, and what an even velocity does.
        var (misfit, variation) = (1e-9, 1e-9)
        /// How many numbers were compared, less those that were fitted.
        var freedom = 0.0

        var evidence: Double { max(freedom / 2 * log(variation / misfit), 0) }
    }

    private func fit(at offset: Double, choosingAt chosen: Double, margin: Double) -> Fit {
        var fit = Fit()
        for block in blocks {
            let first = fixes.partitionPoint { $0.time >= block.lowerBound + chosen + margin }
            let end = fixes.partitionPoint { $0.time > block.upperBound + chosen - margin }
            guard end - first > 3 else { continue }
            var (byPicture, byEvenPace) = (Similarity(), Similarity())
            for (from, to) in zip(fixes[first..<end], fixes[first + 1..<end]) {
                byPicture.add(
                    seen: picture.place(at: to.time - offset) - picture.place(at: from.time - offset),
                    logged: to.place - from.place)
                byEvenPace.add(seen: Vector2(to.time - from.time, 0), logged: to.place - from.place)
            }
            // However good the receiver, the picture's own way is right only to about a hundredth.
            let floor = 0.01.squared * byPicture.loggedSquares
            (fit.misfit, fit.variation) = (
                fit.misfit + byPicture.misfit + floor, fit.variation + byEvenPace.misfit + floor
            )
            fit.freedom += 2 * Double(end - first - 2)
        }
        return fit
    }
}

/// The turn and scale that best take one list of steps to another.
private struct Similarity {
    private(set) var loggedSquares = 0.0
    private var seenSquares = 1e-30
    private var products = Vector2.zero

    mutating func add(seen: Vector2, logged: Vector2) {
        loggedSquares += logged.dot(logged)
        seenSquares += seen.dot(seen)
        products += Vector2(seen.dot(logged), seen.cross(logged))
    }

    /// The sum of the squares that are left.
    var misfit: Double { max(loggedSquares - products.dot(products) / seenSquares, 0) }
}
