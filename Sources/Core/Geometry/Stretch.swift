/// How a camera squeezes its lens's picture into a frame of another shape, as a GoPro's SuperView does.
///
/// Two polynomials map a point of the stored frame to a point of the lens's picture. In both pictures, x and y run from
/// -0.5 to 0.5.
package struct Stretch: Hashable, Sendable {
    /// The number of iterations used to invert the polynomials. lens.glsl uses the same number.
    private static let steps = 20

    /// The horizontal polynomial's coefficients: those of x, x³ and so on to x¹³, and then that of xy².
    package let across: [Double]
    /// The vertical polynomial's coefficients: those of y, y³, y⁵, yx², y³x² and yx⁴.
    package let down: [Double]
    /// The width and height of the lens's picture, in focal lengths.
    package let extent: Vector2
    /// Whether the frame is displayed rotated by 90°, so that the polynomials' x axis is vertical on screen.
    package let isTurned: Bool

    /// Returns nil if the coefficients are implausible, or if the polynomials cannot be inverted over the frame.
    package init?(across: [Double], down: [Double], extent: Vector2, isTurned: Bool) {
        guard across.count == 8, down.count == 6, [across[0], down[0]].allSatisfy((0.3...3).contains) else {
            return nil
        }
        (self.across, self.down, self.extent, self.isTurned) = (across, down, extent, isTurned)
        for index in 0..<36 {
            let point = Vector2(Double(index % 6), Double(index / 6)) / 10
            guard (framePoint(of: source(of: point)) - point).length < 2e-4 else { return nil }
        }
    }

    /// The frame's width and height, in units of the focal length at the frame's centre.
    package var frame: Vector2 { turned(Vector2(extent.x * across[0], extent.y * down[0])) }

    /// Maps a point from the lens's image plane to the stored frame. Both are in units of the focal length. Points near
    /// the centre do not move.
    func applied(to point: Vector2) -> Vector2 {
        let upright = turned(point)
        let share = turned(framePoint(of: Vector2(upright.x / extent.x, upright.y / extent.y)))
        return Vector2(share.x * frame.x, share.y * frame.y)
    }

    func removed(from point: Vector2) -> Vector2 {
        let share = source(of: turned(Vector2(point.x / frame.x, point.y / frame.y)))
        return turned(Vector2(share.x * extent.x, share.y * extent.y))
    }

    private func turned(_ point: Vector2) -> Vector2 { isTurned ? Vector2(point.y, point.x) : point }

    /// Maps a point of the frame to the lens's picture. The polynomials are not valid outside the frame, so they are
    /// extended linearly from its edge.
    private func source(of point: Vector2) -> Vector2 {
        let held = Vector2(max(-0.5, min(point.x, 0.5)), max(-0.5, min(point.y, 0.5)))
        let (xx, yy) = (held.x * held.x, held.y * held.y)
        var widening = 0.0
        for index in (0..<7).reversed() { widening = widening * xx + across[index] }
        widening += across[7] * yy
        let own: Double = down[0] + yy * (down[1] + yy * down[2])
        let crossed: Double = xx * (down[3] + yy * down[4] + xx * down[5])
        return Vector2(held.x * widening, held.y * (own + crossed)) + point - held
    }

    private func framePoint(of target: Vector2) -> Vector2 {
        var point = Vector2.zero
        for _ in 0..<Self.steps {
            let miss = target - source(of: point)
            point += Vector2(miss.x / max(across[0], 1), miss.y / max(down[0], 1))
        }
        return point
    }
}
