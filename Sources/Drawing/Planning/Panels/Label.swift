import Geometry
import Support

/// A label with a driver's name and distance, which is drawn next to that driver's pointer.
package struct Label: Sendable {
    /// The vertical spacing of stacked labels. This and the other sizes here are multiples of `Layout.unit`.
    static let pitch = height + 8
    private static let height = 42.0
    private static let textSize = 24.0
    private static let padding = 16.0
    private static let space = 10.0
    /// The maximum number of labels, because more would hide the picture. The nearest cars are labelled.
    private static let mostShown = 12

    package private(set) var frame: Rect
    private let pointer: Pointer
    private let title: String
    /// The label's position if no other label is in the way.
    private let home: Vector2
    /// The width that other labels keep clear. Unlike the frame's width, it does not change when the distance gains a
    /// digit.
    private let reservedWidth: Double

    /// Creates the labels, and moves each one up if it would overlap an earlier label. A label starts to rise before
    /// the two labels touch, so it moves smoothly as the pointers move. Its position does not depend on earlier frames.
    static func arrange(_ pointers: [Pointer], in layout: Layout) -> [Label] {
        let shown = pointers.indices.sorted { (pointers[$0].metres, $0) < (pointers[$1].metres, $1) }.prefix(mostShown)
        var labels = shown.sorted().map { Label(pointers[$0], in: layout) }
        let gap = (pitch - height) * layout.unit
        let arrows = pointers.filter { $0.kind == .arrow && $0.isDrawn }.map(\.bounds)

        for index in labels.indices {
            let obstacles = labels[..<index].map(\.reserved) + (labels[index].pointer.kind == .arrow ? arrows : [])
            let own = labels[index].reserved
            let lifts = obstacles.map { push(own.bottom + gap - $0.y, between: own, $0, unit: layout.unit) }
            labels[index].frame.y -= lifts.max() ?? 0
        }
        // If a stack of labels extends above the safe area, move the labels back down.
        for index in labels.indices.reversed() {
            let own = labels[index].reserved
            let drops = labels[(index + 1)...].map(\.reserved).map {
                push($0.bottom + gap - own.y, between: own, $0, unit: layout.unit)
            }
            labels[index].frame.y += drops.reduce(max(layout.safeArea.y - own.y, 0), max)
        }
        return labels
    }

    /// Returns how far to move a label vertically. The result is the full `distance` while the two rectangles overlap
    /// horizontally, and it falls smoothly to zero as they move apart sideways.
    private static func push(_ distance: Double, between a: Rect, _ b: Rect, unit: Double) -> Double {
        guard distance > 0 else { return 0 }
        let apart = max(a.x - b.right, b.x - a.right)
        return distance * (1 - apart.smoothStep(from: 0, to: 30 * unit + distance / 2))
    }

    private var reserved: Rect { Rect(centre: frame.centre, width: reservedWidth, height: frame.height) }

    private init(_ pointer: Pointer, in layout: Layout) {
        let (unit, safe) = (layout.unit, layout.safeArea)
        let title = FlatText.shortened(pointer.title, toEms: 14)
        func width(with distance: String) -> Double {
            let text = FlatText(title, at: .zero, size: Self.textSize, isBold: true).width
            return
                (text + (title.isEmpty ? 0 : Self.space) + FlatText.ems(of: distance) * Self.textSize
                + 2 * Self.padding) * unit
        }
        let size = Vector2(width(with: pointer.distance), Self.height * unit)
        reservedWidth = max(size.x, width(with: "000 m"))

        // Place the label straight behind the pointer, just far enough away to clear the pointer's tail.
        let (back, margin) = (-pointer.direction, (Self.pitch - Self.height) * unit)
        let aside = pointer.kind == .marker ? pointer.length * 0.25 : 0
        let clearance = min(
            (size.x / 2 + margin + aside) / max(abs(back.x), 1e-9),
            (size.y / 2 + margin + aside) / max(abs(back.y), 1e-9))
        let room = Rect(centre: safe.centre, width: max(safe.width - size.x, 0), height: max(safe.height - size.y, 0))
        home = room.nearest(to: pointer.tail + back * clearance)
        frame = Rect(centre: home, width: size.x, height: size.y)
        (self.pointer, self.title) = (pointer, title)
    }

    /// Returns the label's rounded box and its text. The renderer caches each shape's pixels. The distance changes
    /// often, so it is a separate shape, and the box and the name need not be drawn again.
    func pill(in layout: Layout) -> [FlatShape] {
        let (size, padding) = (Self.textSize * layout.unit, Self.padding * layout.unit)
        let box = Rect(centre: .zero, width: frame.width, height: frame.height)
        let rim = Stroke(pointer.color, width: 2 * layout.unit)
        let plate = FlatShape.box(box, radius: box.height / 2, fill: Layout.ink.withAlpha(0.88), stroke: rim)
        let name = FlatText(title, at: Vector2(box.x + padding, 0), size: size, isBold: true)
        let figure = FlatText(pointer.distance, at: .zero, size: size, color: Layout.dimText, alignment: .right)
        return [
            .stamp(.group([plate, .text(name)]), at: frame.centre),
            .stamp(.text(figure), at: Vector2(frame.right - padding, frame.centre.y)),
        ]
    }

    /// Returns the line that joins the label to its pointer. It is drawn only if the label was moved to avoid an
    /// overlap.
    func leader(in layout: Layout) -> FlatShape? {
        let moved = abs(frame.centre.y - home.y).smoothStep(from: 4 * layout.unit, to: 20 * layout.unit)
        let stroke = Stroke(pointer.color.withAlpha(moved), width: 2 * layout.unit)
        return moved > 0 ? .lines([[pointer.tail, frame.nearest(to: pointer.tail)]], stroke) : nil
    }
}
