import Geometry
import Planning
import Support

/// An icon about 14 points across. Icons are drawn from lines and polygons, so they are sharp at any screen density.
enum Icon {
    case play, pause, stepBack, stepForward, start, end, loop, markIn, markOut, camera, sound, muted
    case undo, redo, reset, close, open, help, plus, minus, fit
}

extension Interface {
    func draw(_ icon: Icon, at centre: Vector2, _ color: Color) {
        let isMirrored = [.stepBack, .start, .markOut, .redo].contains(icon)
        func placed(_ points: [(Double, Double)]) -> [Vector2] {
            points.map { centre + Vector2(isMirrored ? -$0 : $0, $1) }
        }
        func stroke(_ points: [(Double, Double)]) { line(placed(points), color) }
        func solid(_ points: [(Double, Double)]) { fill(convex: placed(points), color) }
        func bar(x: Double, width: Double, height: Double) {
            let corner = centre + Vector2(isMirrored ? -x - width : x, -height / 2)
            fill(Rect(x: corner.x, y: corner.y, width: width, height: height), color)
        }
        /// Returns points along an arc. Its angles are in degrees, clockwise from the positive x axis.
        func arc(_ x: Double, _ y: Double, radius: Double, from: Double, to: Double) -> [(Double, Double)] {
            (0...12).map { step in
                let angle = Angle.degrees(from.mixed(with: to, Double(step) / 12))
                return (x + radius * angle.cosine, y + radius * angle.sine)
            }
        }

        switch icon {
        case .play: solid([(-4, -7), (7.5, 0), (-4, 7)])
        case .pause: for x in [-5.0, 1] { bar(x: x, width: 4, height: 14) }
        case .stepBack, .stepForward:
            bar(x: -5, width: 2, height: 10)
            solid([(-1, -5), (6, 0), (-1, 5)])
        case .start, .end:
            solid([(-7, -5), (-1, 0), (-7, 5)])
            solid([(-1, -5), (5, 0), (-1, 5)])
            bar(x: 5, width: 2, height: 10)
        case .loop:
            for side in [1.0, -1] {
                stroke((arc(-3, -1, radius: 3, from: 170, to: 270) + [(4, -4)]).map { ($0 * side, $1 * side) })
                solid([(3, -7.2), (7, -4), (3, -0.8)].map { ($0 * side, $1 * side) })
            }
        case .markIn, .markOut:
            stroke([(-1, -6), (-5, -6), (-5, 6), (-1, 6)])
            solid([(0, -3.5), (5, 0), (0, 3.5)])
        case .camera:
            stroke([(-7, 5), (-7, -4), (-4, -4), (-2.5, -6), (2.5, -6), (4, -4), (7, -4), (7, 5), (-7.7, 5)])
            circle(centre + Vector2(0.5, 0.5), radius: 2.8, color, width: 1.5)
        case .sound, .muted:
            bar(x: -8, width: 4, height: 6)
            solid([(-5, -2), (0, -6.5), (0, 6.5), (-5, 2)])
            if icon == .sound {
                for radius in [3.5, 7] { stroke(arc(0, -0.5, radius: radius, from: -48, to: 48)) }
            } else {
                for side in [2.5, -2.5] { stroke([(2.5, side - 0.5), (7.5, -side - 0.5)]) }
            }
        case .undo, .redo:
            stroke([(-4, -3)] + arc(2, 1, radius: 4, from: -90, to: 90) + [(-2, 5)])
            solid([(-7, -2.5), (-2.5, -6.2), (-2.5, 1.2)])
        case .reset:
            stroke(arc(0, 0, radius: 4.5, from: -140, to: 160))
            solid([(-5.4, -5.4), (-0.6, -0.8), (-5.4, -0.8)])
        case .close: for side in [4.0, -4] { stroke([(-4, side), (4, -side)]) }
        case .open: stroke([(-3.5, -2), (0, 1.5), (3.5, -2)])
        case .help:
            circle(centre, radius: 8.5, color, width: 1.25)
            text("?", in: Rect(x: centre.x - 8, y: centre.y - 8, width: 16, height: 16), color, font: .strong, .centre)
        case .minus: bar(x: -5, width: 10, height: 2)
        case .plus:
            bar(x: -5, width: 10, height: 2)
            bar(x: -1, width: 2, height: 10)
        case .fit:
            for (x, y) in [(1.0, 1.0), (1, -1), (-1, 1), (-1, -1)] {
                stroke([(2 * x, 5 * y), (5 * x, 5 * y), (5 * x, 2 * y)])
            }
        }
    }
}
