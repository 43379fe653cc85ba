import Geometry
import Models
import Settings
import TestSupport
import Testing
import World

/// Any mesh that loads can be simplified and subdivided at every level of detail.
struct DetailTests {
    enum Kind: CaseIterable {
        /// A bumpy sheet, whose triangles share their edges.
        case sheet
        /// Triangles between any of a few points, so that many meet in one edge.
        case tangle
        /// A sheet with repeated corners, doubled and flipped faces, slivers and points that coincide.
        case degenerate
    }

    private let scratch = Scratch()

    /// An OBJ file in up to three materials, one of them glass.
    private func load(_ kind: Kind, triangles: Int, random: inout SeededRandom) throws -> Model {
        let side = Int(Double(triangles / 2).squareRoot()) + 2
        var lines = ["mtllib mesh.mtl", "v 0 0 0", "v 1.8 0 0", "v 0 1.2 4.4", "f 1 2 3"]
        for index in 0..<side * side {
            let (across, along) = (Double(index % side) / Double(side), Double(index / side) / Double(side))
            let isPinched = kind == .degenerate && Int.random(in: 0..<8, using: &random) == 0
            let height = along + Double.random(in: 0..<0.02, using: &random)
            lines.append(isPinched ? "v 0.9 0.5 2" : "v \(1.8 * across) \(height) \(4.4 * along)")
        }
        for index in 0..<triangles - 1 {
            if Int.random(in: 0..<triangles, using: &random) < 3 { lines.append("usemtl m\(index % 3)") }
            let first = 4 + index / 2 / (side - 1) * side + index / 2 % (side - 1)
            var corners =
                index % 2 == 0 ? [first, first + 1, first + side] : [first + 1, first + side + 1, first + side]
            if kind == .tangle {
                corners = corners.map { _ in Int.random(in: 1...min(side * side, 40), using: &random) }
            }
            if kind == .degenerate, Int.random(in: 0..<4, using: &random) == 0 {
                corners = corners.map { _ in [first, first + 1, first + side][Int.random(in: 0..<3, using: &random)] }
            }
            lines.append("f \(corners[0]) \(corners[1]) \(corners[2])")
        }
        try scratch.write("mesh.mtl", "newmtl m0\nKd 1 0 0\nnewmtl m1\nKd 0 1 0\nd 0.5\nnewmtl m2\nKd 0 0 1\n")
        return try Model.load(file: scratch.write("mesh.obj", lines.joined(separator: "\n") + "\n"))
    }

    private func expectWellFormed(_ mesh: Mesh, _ comment: Comment) {
        #expect(mesh.indices.max().map(Int.init) ?? -1 < mesh.vertices.count, comment)
        #expect(mesh.parts.allSatisfy { $0.indices.count.isMultiple(of: 3) }, comment)
        #expect(mesh.parts.map(\.indices.lowerBound) == [0] + mesh.parts.dropLast().map(\.indices.upperBound), comment)
        #expect(mesh.parts.last?.indices.upperBound == mesh.indices.count, comment)
    }

    @Test(arguments: Kind.allCases) func everySizeAtEveryLevel(kind: Kind) throws {
        var random = SeededRandom(seed: 12)
        var (triangles, reduced) = (1, 0)
        while triangles < 6000 {
            let mesh = try load(kind, triangles: triangles, random: &random).mesh
            for pixels in [1, 32, 45, 64, 90, 128, 181, 256, 362, 512, 724] {
                let comment: Comment = "\(triangles) triangles at \(pixels) px"
                let simple = mesh.simplified(forPixels: pixels)
                expectWellFormed(simple, comment)
                #expect(simple.indices.count <= mesh.indices.count, comment)
                if pixels >= mesh.fullDetail { #expect(simple.indices == mesh.indices, comment) }
                if simple.indices.count < mesh.indices.count / 2 { reduced += 1 }
                if pixels == 32, triangles < 100 { expectWellFormed(simple.subdivided(longestEdge: 1), comment) }
            }
            triangles += 1 + Int.random(in: triangles / 4...triangles / 2, using: &random)
        }
        #expect(reduced > 2)
    }

    /// Split to a tenth of the car's length, this one triangle would become thousands of millions.
    @Test func aMeshTooWideToSubdivideIsLeftAsItIs() throws {
        var settings = DriverSettings(name: "car")
        settings.model = try scratch.write("wall.obj", "v 0 0 0\nv 9000 0 0\nv 0 9000 1\nf 1 2 3\n")
        (settings.forward, settings.up) = (.plusZ, .plusY)
        let model = try Model.load(settings)
        #expect(model.mesh.subdivided(longestEdge: model.shape.length / 10).indices.count == 3)
    }
}
