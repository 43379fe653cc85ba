/// What the solid cars that have been drawn so far hide. In traffic that is most of each car and shadow behind them,
/// and a software renderer saves much by leaving it out.
struct Cover {
    private let canvas: Canvas?
    private let sampling: Sampling
    private var bodies: [PixelRect] = []

    /// With no canvas nothing counts as hidden: a GPU draws sooner than it answers.
    init(canvas: Canvas?, sampling: Sampling) { (self.canvas, self.sampling) = (canvas, sampling) }

    mutating func add(_ body: PixelRect) { bodies.append(body) }

    /// The samples of a part of the picture in which something at `depth` may show. Nil when it is all hidden.
    func opening(in part: PixelRect, atDepth depth: @autoclosure () -> Double) -> Opening? {
        guard let samples = sampling.samples(of: part) else { return nil }
        // Asking waits for all the drawing so far, so it pays only for what lies mostly behind other cars.
        guard let canvas, part.subtracting(bodies).reduce(0, { $0 + $1.area }) < part.area / 2 else {
            return Opening(allOf: samples)
        }
        return Opening(in: samples, depths: canvas.depths(in: samples), atDepth: depth())
    }
}
