import Geometry
import Settings
import Support

/// Guesses which axes of a model's file point up and forward.
struct AxisGuess {
    let file: ModelFile
    let box: Box
    let samples: [Sample]

    /// The axes, in order of how likely a file is to use them for the car's length. An earlier axis wins a tie.
    private static let axes: [Axis] = [.plusZ, .plusX, .plusY]

    /// Returns the up axis. If the file states an up axis, that axis is used, unless it would make a car-shaped model
    /// point vertically.
    ///
    /// Otherwise the axis is guessed from the shape. The longest side is the car's length. Of the other two axes, the
    /// one with more mirror symmetry is the width, and the remaining axis is the height.
    func up(given forward: Axis?) -> Axis {
        let sorted = Self.axes.sorted { box.extent(along: $0) > box.extent(along: $1) }
        let sides = sorted.map(box.extent(along:))
        let isCarShaped = sides[0] > 1.4 * sides[1] && sides[1] < 2 * sides[2]
        if let stated = file.up, forward?.isParallel(to: stated) != true,
            !(isCarShaped && stated.isParallel(to: sorted[0]) && sides[0] * (file.unit ?? 1) > 2.5)
        {
            return stated
        }
        let length = forward ?? sorted[0]
        let candidates = [Axis.plusY, .plusZ, .plusX].filter { !$0.isParallel(to: length) }
        let up =
            asymmetry(along: candidates[1]) > asymmetry(along: candidates[0]) + 0.05 ? candidates[1] : candidates[0]
        // The wheels are at the bottom, so they decide the sign of the axis. If no part is named as a wheel, assume
        // that the positive direction is up, which is far more common.
        let wheelHeight = meanOffset(along: up, of: pieces(named: PartNames.wheel)) ?? 0
        return wheelHeight > 0.1 ? Axis(along: -up.vector) : up
    }

    /// Returns the forward axis, which runs along the longer horizontal side. The front is told from the rear by the
    /// names of the parts, the red tail lamps and the shape.
    func forward(given up: Axis) -> Axis {
        let level = Self.axes.filter { !$0.isParallel(to: up) }
        let axis = box.extent(along: level[1]) > box.extent(along: level[0]) ? level[1] : level[0]
        let named =
            (meanOffset(along: axis, of: pieces(named: PartNames.front)) ?? 0)
            - (meanOffset(along: axis, of: pieces(named: PartNames.rear)) ?? 0)
        let score = 8 * named - 1.5 * redness(along: axis) + rake(along: axis, up: up) + 3 * droop(along: axis, up: up)
        return score > -0.01 ? axis : Axis(along: -axis.vector)
    }

    /// A sample's position along an axis, from -0.5 at one end of the bounding box to 0.5 at the other.
    private func offset(of sample: Sample, along axis: Axis) -> Double {
        (sample.position - box.centre).dot(axis.vector) / max(box.extent(along: axis), .leastNormalMagnitude)
    }

    private func pieces(named words: [String]) -> Set<Int> {
        Set(file.pieces.indices.filter { file.names(of: file.pieces[$0]).contains { $0.mentions(words) } })
    }

    private func meanOffset(along axis: Axis, of pieces: Set<Int>) -> Double? {
        let offsets = samples.filter { pieces.contains($0.piece) }.map { offset(of: $0, along: axis) }
        return offsets.isEmpty ? nil : offsets.reduce(0, +) / Double(offsets.count)
    }

    /// The fraction of the surface that has no counterpart when it is mirrored along `axis`, measured on a coarse grid.
    private func asymmetry(along axis: Axis) -> Double {
        var balance: [[Int]: Int] = [:]
        for sample in samples {
            let cell = Self.axes.map { other in
                let place = offset(of: sample, along: other)
                return ((other == axis ? abs(place) : place) * 4.9).integer(in: -3...3)
            }
            balance[cell, default: 0] += offset(of: sample, along: axis) > 0 ? 1 : -1
        }
        return Double(balance.values.reduce(0) { $0 + abs($1) }) / Double(samples.count)
    }

    /// How much more red the positive end has than the negative end, from -1 to 1. Red paint on both ends cancels out.
    private func redness(along axis: Axis) -> Double {
        let red = samples.filter { $0.color.x > 0.3 && $0.color.x > 2.5 * max($0.color.y, $0.color.z) }
            .map { offset(of: $0, along: axis) }
        return Double(red.count { $0 > 0.38 } - red.count { $0 < -0.38 }) / Double(red.count + 4)
    }

    /// How strongly the upper surfaces slope down towards the positive end, from -1 to 1. A windscreen and a bonnet
    /// slope down towards the front.
    private func rake(along axis: Axis, up: Axis) -> Double {
        let leans = samples.filter { offset(of: $0, along: up) > 0 }
            .map { $0.normal.dot(axis.vector) * $0.normal.dot(up.vector) }
        return leans.reduce(0, +) / (leans.reduce(0) { $0 + abs($1) } + 4)
    }

    /// How much lower the top of the positive end is than the top of the negative end, as a fraction of the height.
    private func droop(along axis: Axis, up: Axis) -> Double {
        func top(_ sign: Double) -> Double {
            samples.filter { offset(of: $0, along: axis) * sign > 0.4 }.map { offset(of: $0, along: up) }.max() ?? 0
        }
        return top(-1) - top(1)
    }
}
