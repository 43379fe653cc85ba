import Foundation
import Geometry
import Planning
import Support

/// How far the picture is magnified in the window, and which part of it shows. It does not affect an export.
struct PictureZoom: Equatable {
    /// The range of the magnification. At 1, the whole picture fits the window.
    private static let factors = 1.0...16
    /// One notch of the wheel, or one press of a key, magnifies by this much. Two of them double the size.
    private static let step = 2.0.squareRoot()
    /// The longest side at which a magnified picture is rendered, in pixels. Every OpenGL driver can hold this.
    private static let mostPixels = 4096

    private(set) var factor = 1.0
    /// The point of the picture that is in the middle of the stage, as fractions of the picture's width and height.
    private var centre = Vector2(0.5, 0.5)

    var isMagnified: Bool { factor > 1 }

    /// Magnifies or reduces the picture about the middle of the stage.
    mutating func change(steps: Double) {
        factor = (factor * pow(Self.step, steps)).clamped(to: Self.factors)
        if factor < 1.001 { self = PictureZoom() }
    }

    /// Returns where the whole picture lies in the window. `fitted` is where it would lie unmagnified. The picture
    /// covers the stage wherever it is large enough to.
    func area(fitted: Rect, on stage: Rect) -> Rect {
        guard isMagnified else { return fitted }
        let size = Vector2(fitted.width, fitted.height) * factor
        let slack = Vector2(max(size.x - stage.width, 0), max(size.y - stage.height, 0)) / 2
        let shift = Vector2(
            ((0.5 - centre.x) * size.x).clamped(to: -slack.x...slack.x),
            ((0.5 - centre.y) * size.y).clamped(to: -slack.y...slack.y))
        return Rect(centre: stage.centre + shift, width: size.x, height: size.y)
    }

    /// Moves the picture so that one of its points is as near to `spot` in the window as it can be. The point is given
    /// as fractions of the picture's width and height.
    mutating func pin(_ point: Vector2, at spot: Vector2, fitted: Rect, on stage: Rect) {
        let offset = (stage.centre - spot) / factor
        centre = point + Vector2(offset.x / fitted.width, offset.y / fitted.height)
        centre = area(fitted: fitted, on: stage).shares(at: stage.centre)
    }

    /// Returns the size at which to render the picture. `fitted` is that size without magnification. It grows with the
    /// magnification only until it has all the detail of the footage.
    func renderedSize(fitted: PixelSize, footage: PixelSize) -> PixelSize {
        let useful = min(max(footage.width, footage.height), Self.mostPixels)
        let scale = min(factor, max(Double(useful) / Double(max(fitted.width, fitted.height)), 1))
        func side(_ length: Int) -> Int { (Double(length) * scale).integer(in: 2...16384) & ~1 }
        return PixelSize(width: side(fitted.width), height: side(fitted.height))
    }
}
