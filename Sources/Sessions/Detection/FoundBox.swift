import Support

/// A box's left, top, right and bottom edges, in pixels from the picture's top left corner.
typealias Edges = SIMD4<Double>

/// A box that the detector found. It is in the pixels of the frames that are followed.
struct FoundBox: Codable, Equatable {
    /// The detector leaves a small gap where the picture cuts an object. So an edge counts as cut if it is within this
    /// share of the picture's longer side of the picture's own edge.
    private static let cutMargin = 0.003
    /// A box with this score is believed even if the object is found only once.
    private static let sureScore = 0.85

    var edges: Edges
    let score: Double
    /// The class, as MOTChallenge numbers it.
    let kind: Int
    /// The object's number, counted from 1. It is nil until the box is believed.
    var id: Int?
    /// Whether the detector missed the object in this frame, so that `edges` were followed from an earlier one.
    var isMissed = false

    /// Returns nil for a box that is outside the picture. `picture` holds the edges of the whole picture.
    init?(_ box: Detector.Box, in picture: Edges) {
        let longerSide = max(picture.width, picture.height)
        let edges = (box.edges * picture.sizes).clipped(to: picture)
        self.edges = edges.replacing(with: picture, where: (edges - picture).magnitudes .< Self.cutMargin * longerSide)
        (score, kind) = (box.score, box.kind)
        guard self.edges.area > 0 else { return nil }
    }

    var isSure: Bool { score >= Self.sureScore }
}

extension Edges {
    init(_ size: PixelSize) { self.init(0, 0, Double(size.width), Double(size.height)) }

    var width: Double { z - x }
    var height: Double { w - y }
    var area: Double { Swift.max(width, 0) * Swift.max(height, 0) }
    /// For each edge, the box's size in the direction in which that edge moves.
    var sizes: Edges { Edges(width, height, width, height) }
    var magnitudes: Edges { Edges(abs(x), abs(y), abs(z), abs(w)) }

    /// The part that is inside `other`. Its area is zero if there is none.
    func clipped(to other: Edges) -> Edges {
        Edges(Swift.max(x, other.x), Swift.max(y, other.y), Swift.min(z, other.z), Swift.min(w, other.w))
    }

    func intersectionOverUnion(with other: Edges) -> Double {
        let shared = clipped(to: other).area
        return shared > 0 ? shared / (area + other.area - shared) : 0
    }
}
