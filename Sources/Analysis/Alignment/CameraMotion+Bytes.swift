import Geometry
import Support

extension CameraMotion {
    /// For the cache: a row of numbers for each frame, with its step and the leg that ends there.
    var bytes: [UInt8] {
        var rows = [Row](repeating: Row(), count: times.count)
        for (index, step) in steps.enumerated() {
            guard let step else { continue }
            rows[index].kind = step.isStill ? 2 : 1
            (rows[index].turn, rows[index].variance) = (step.vector.parts, step.variance)
        }
        for leg in legs {
            let index = leg.frames.upperBound
            rows[index].legFrames = leg.frames.count - 1
            (rows[index].direction, rows[index].deviation) = (leg.direction.parts, leg.deviation.radians)
        }
        return rows.rawBytes
    }

    /// Nil unless the bytes are those of so many frames.
    init?(bytes: [UInt8], times: [TimeSpan]) {
        guard let rows = [Row](rawBytes: bytes[...]), rows.count == times.count,
            rows.enumerated().allSatisfy({ (0...$0).contains($1.legFrames) })
        else { return nil }
        self.times = times
        steps = rows.map { row in
            row.kind == 0 ? nil : Step(vector: Vector3(row.turn), variance: row.variance, isStill: row.kind == 2)
        }
        legs = rows.enumerated().filter { $1.legFrames > 0 }.map { frame, row in
            Leg(
                frames: frame - row.legFrames...frame, direction: Vector3(row.direction),
                deviation: .radians(row.deviation))
        }
    }
}

private struct Row: BitwiseCopyable {
    /// 0 for no step, 1 for a step, and 2 for one where the picture stays put.
    var kind = 0
    var turn = (0.0, 0.0, 0.0)
    var variance = 0.0
    var legFrames = 0
    var direction = (0.0, 0.0, 0.0)
    var deviation = 0.0
}

extension Vector3 {
    fileprivate var parts: (Double, Double, Double) { (x, y, z) }

    fileprivate init(_ parts: (Double, Double, Double)) { self.init(parts.0, parts.1, parts.2) }
}
