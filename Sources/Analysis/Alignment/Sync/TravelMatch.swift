import Foundation
import Geometry
import Support
import Tracks

/// Matches the path measured in the picture to a receiver's positions, using both speed and turning. At the right
/// offset, each step from one fix to the next equals the picture's step over the same time, after a rotation and a
/// change of scale.
struct TravelMatch: MotionMatch {
    /// The video is split into blocks of about this many seconds, and a separate rotation and scale are fitted to each
    /// block. The orientation and scale of the picture's path drift little within one block.
    private static let blockLength = 20.0
    /// At most this many blocks are compared, which limits the time needed for a long video. The blocks are spread
    /// evenly over the video.
    private static let mostBlocks = 40.0
    /// The approximate minimum length of a block, in averaging windows. It gives a slow log enough fixes in each block.
    private static let windowsPerBlock = 10.0
    /// A block must be longer than this many seconds. A shorter one has too little motion to match.
    private static let shortestBlock = 3.0
    /// A block is used only if it has at least this many fixes. With fewer fixes, a rotation and a scale could be found
    /// to fit almost any motion.
    private static let leastFixesPerBlock = 4
    /// The fixes are thinned to more than this many seconds apart. A fast receiver's errors are nearly the same from
    /// one fix to the next, so the extra fixes add no information.
    private static let shortestFixInterval = 0.45
    /// The length in seconds of the steps that are compared to detect uniform motion. Most logs have one fix a second.
    private static let uniformityStep = 1.0
    /// Motion is treated as uniform if each step predicts the next step to within this fraction of the step's length.
    /// The tolerance is slightly above `pathError`, because smaller changes may be noise.
    private static let uniformityTolerance = 0.015
    /// The error of the picture's path, as a fraction of a step's length. It sets a floor on the misfit, however
    /// accurate the receiver is.
    private static let pathError = 0.01
    /// How far each of the two rounds of refinement searches, as a fraction of the averaging window. Fixes within that
    /// distance of a block's ends cannot be used, so the narrower second round uses more fixes.
    private static let refinementReaches: [Double] = [0.5, 0.25]

    /// The length of the averaging window, in seconds.
    private let window: Double
    /// The largest uncertainty of the offset that is accepted, in seconds. A phone that logs one drifting fix a second
    /// cannot do better than this on a short clip.
    let worstUncertainty = 0.3
    private let picture: PictureTravel
    /// Each block's span, in seconds of log time since the video's first frame.
    private let blocks: [ClosedRange<Double>]
    /// Each fix's time in seconds since the scene's start, and its position in metres east and north of the first fix.
    private var fixes: [(time: Double, place: Vector2)] = []

    init(picture: PictureTravel, inputs: SolverInputs, window: Double) {
        (self.picture, self.window) = (picture, window)
        let all = picture.runs.flatMap { run -> [ClosedRange<Double>] in
            let length = run.upperBound - run.lowerBound
            let count = (length / max(Self.blockLength, Self.windowsPerBlock * window)).integer(in: 1...1_000_000)
            return (0..<count).map {
                run.lowerBound + length * Double($0) / Double(count)...run.lowerBound + length * Double($0 + 1)
                    / Double(count)
            }
        }.filter { $0.upperBound - $0.lowerBound > Self.shortestBlock }
        blocks = stride(from: 0, to: all.count, by: Int(Double(all.count) / Self.mostBlocks) + 1).map { all[$0] }
        guard let frame = inputs.fixes.first.map({ LocalFrame(origin: $0.coordinate) }) else { return }
        for fix in inputs.fixes {
            let time = (fix.time - inputs.clock.start).seconds
            if time - (fixes.last?.time ?? -.infinity) > Self.shortestFixInterval {
                fixes.append((time, frame.offset(to: fix.coordinate)))
            }
        }
    }

    var isEmpty: Bool { blocks.isEmpty }

    /// A constant speed along a straight road, or round a constant bend, fits equally well at every offset.
    var isFeatureless: Bool {
        blocks.allSatisfy { block in
            let times = Array(stride(from: block.lowerBound, through: block.upperBound, by: Self.uniformityStep))
            let steps = zip(times, times.dropFirst()).map { picture.place(at: $1) - picture.place(at: $0) }
            var next = Similarity()
            for (before, after) in zip(steps, steps.dropFirst()) { next.add(seen: before, logged: after) }
            return next.misfit <= Self.uniformityTolerance.squared * next.loggedSquares
        }
    }

    func evidence(at offset: Double) -> Double? {
        let fit = fit(at: offset, choosingAt: offset, margin: 0)
        return fit.freedom > 0 ? fit.evidence : nil
    }

    /// Refines a rough offset. The same fixes are used for every offset tried. Otherwise fixes would enter and leave at
    /// the log's ends, and bias the result.
    func peak(near rough: Double) -> MatchPeak {
        var (offset, sharpness) = (rough, 0.0)
        for share in Self.refinementReaches {
            let reach = window * share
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
        /// Sums of squared residuals, in square metres. `misfit` is what remains after fitting the picture's path, and
        /// `variation` is what remains after fitting a constant velocity.
        /// Both start just above zero, so that their ratio is always defined.
        var (misfit, variation) = (1e-9, 1e-9)
        /// The degrees of freedom: the number of values compared, minus the number of parameters fitted.
        var freedom = 0.0

        var evidence: Double { max(freedom / 2 * log(variation / misfit), 0) }
    }

    private func fit(at offset: Double, choosingAt chosen: Double, margin: Double) -> Fit {
        var fit = Fit()
        for block in blocks {
            let first = fixes.partitionPoint { $0.time >= block.lowerBound + chosen + margin }
            let end = fixes.partitionPoint { $0.time > block.upperBound + chosen - margin }
            guard end - first >= Self.leastFixesPerBlock else { continue }
            var (byPicture, byEvenPace) = (Similarity(), Similarity())
            for (from, to) in zip(fixes[first..<end], fixes[first + 1..<end]) {
                byPicture.add(
                    seen: picture.place(at: to.time - offset) - picture.place(at: from.time - offset),
                    logged: to.place - from.place)
                byEvenPace.add(seen: Vector2(to.time - from.time, 0), logged: to.place - from.place)
            }
            let floor = Self.pathError.squared * byPicture.loggedSquares
            (fit.misfit, fit.variation) = (
                fit.misfit + byPicture.misfit + floor, fit.variation + byEvenPace.misfit + floor
            )
            fit.freedom += 2 * Double(end - first - 2)
        }
        return fit
    }
}

/// The least-squares rotation and scale that map the steps seen in the picture to the logged steps.
private struct Similarity {
    private(set) var loggedSquares = 0.0
    /// This sum starts just above zero, so that dividing by it is always safe.
    private var seenSquares = 1e-30
    private var products = Vector2.zero

    mutating func add(seen: Vector2, logged: Vector2) {
        loggedSquares += logged.dot(logged)
        seenSquares += seen.dot(seen)
        products += Vector2(seen.dot(logged), seen.cross(logged))
    }

    /// The sum of the squared residuals after the fit.
    var misfit: Double { max(loggedSquares - products.dot(products) / seenSquares, 0) }
}
