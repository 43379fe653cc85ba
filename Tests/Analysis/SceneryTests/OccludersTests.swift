import Foundation
import Geometry
import Scenery
import Support
import Testing
import World

/// A pinhole camera faces north, and a box is drawn 20 m away. The footage shows a wall at 60 m, and a board that covers
/// columns 160 to 215. Every picture is made here by the pinhole's own formula.
struct OccludersTests {
    private static let size = PixelSize(width: 320, height: 180)
    private static let focal = 280.0
    private static let centre = Vector2(159.5, 89.5)

    private static func lens(shift: Vector2 = .zero) -> Lens {
        Lens(focal: Vector2(focal, focal), centre: centre + shift)
    }

    private static func image(_ level: (_ column: Double, _ row: Double) -> Double) -> GreyImage {
        var bytes: [UInt8] = []
        for row in 0..<size.height {
            for column in 0..<size.width {
                bytes.append(UInt8(level(Double(column), Double(row)).integer(in: 0...255)))
            }
        }
        return GreyImage(size: size, bytes: bytes)
    }

    /// The footage from so many metres east, with the board `board` metres north and the principal point shifted.
    private static func footage(board: Double, east: Double = 0, shift: Vector2 = .zero) -> GreyImage {
        image { column, row in
            let across: Double = (column - centre.x - shift.x) / focal
            let down: Double = (row - centre.y - shift.y) / focal
            let isBoard = (0...0.2).contains(east / board + across)
            let u: Double = (east / (isBoard ? board : 60) + across) * 170
            let v: Double = down * 170
            let fine: Double = 22 * sin(u + 2 * sin(v * 0.7))
            let coarse: Double = 18 * sin(u * 0.37 + v) + 12 * sin(u * 0.13 - v * 0.45)
            return (isBoard ? 170 : 90) + fine + coarse
        }
    }

    private static func occluders() -> Occluders {
        var drawn = DrawnDepth()
        let box = Box(low: Vector3(-3, -0.1, -2), high: Vector3(3, 0.1, 2))
        drawn.add(box, worldFromModel: .translate(Vector3(0, 20, 0)), velocity: .zero)
        let camera = Camera(position: nil, attitude: Attitude(heading: .zero), lens: lens(), size: size, method: .fixed)
        return Occluders(camera: camera, drawn: drawn)
    }

    /// With four neighbours. Each one's picture is moved by `shift` pixels for each metre that it lies east.
    private static func sweep(board: Double, shift: Vector2 = .zero, statesShift: Bool = true) -> Occluders {
        var occluders = occluders()
        let picture = footage(board: board)
        occluders.pictures = LumaPair(reduced: picture, full: picture)
        let neighbours = [-0.6, -0.3, 0.3, 0.6].map { (east: Double) -> Parallax.Neighbour in
            Parallax.Neighbour(
                picture: footage(board: board, east: east, shift: shift * east),
                lens: lens(shift: statesShift ? shift * east : .zero), neighbourFromCamera: .identity,
                position: Vector3(east, 0, 0), delay: east / 4)
        }
        occluders.parallax = Parallax(lens: lens(), neighbours: neighbours)
        return occluders
    }

    /// The mean of the mask, from 0 to 255, over the box's part beside the board and over its part behind it.
    private func hidden(by occluders: Occluders, cellBudget: Int = 24_000, rows: Range<Int> = 70..<110) -> (
        beside: Int, behind: Int
    ) {
        guard let mask = occluders.mask(columns: 120..<200, rows: rows, cellBudget: cellBudget) else { return (0, 0) }
        func mean(_ columns: Range<Int>) -> Int {
            var sum = 0
            for row in 0..<rows.count { for column in columns { sum += Int(mask.bytes[row * 80 + column - 120]) } }
            return sum / (rows.count * columns.count)
        }
        return (mean(124..<156), mean(164..<196))
    }

    @Test(arguments: [6.0, 12], [24_000, 6000])
    func aNearerBoardHidesItsOwnColumns(board: Double, cellBudget: Int) {
        let (beside, behind) = hidden(by: Self.sweep(board: board), cellBudget: cellBudget)
        #expect(beside < 5)
        #expect(behind > 245)
    }

    @Test(arguments: [21.0, 35])
    func aBoardBehindTheBoxHidesNothing(board: Double) {
        let (beside, behind) = hidden(by: Self.sweep(board: board))
        #expect(beside < 5)
        #expect(behind < 5)
    }

    /// This shift makes the wall at 60 m move from frame to frame as a thing at 11 m would.
    @Test func eachNeighbourIsSeenThroughItsOwnPrincipalPoint() {
        let shift = Vector2(-20, 0)
        let (beside, behind) = hidden(by: Self.sweep(board: 8, shift: shift))
        #expect(beside < 5)
        #expect(behind > 245)
        #expect(hidden(by: Self.sweep(board: 8, shift: shift, statesShift: false)).beside > 200)
    }

    /// The wall runs east from the camera's axis. Its top is level with the camera, so it covers the rows from 90 down.
    @Test(arguments: [(10.0, 1.0, true), (10, 12, false), (25, 0, false)])
    func aWallHidesWhatIsBeyondItsClearanceAndBelowItsTop(north: Double, clearance: Double, hides: Bool) {
        var occluders = Self.occluders()
        occluders.walls = [Occluders.Wall(from: Vector2(0, north), to: Vector2(9, north), top: 0, clearance: clearance)]
        #expect(hidden(by: occluders, rows: 94..<110) == (0, hides ? 255 : 0))
        #expect(hidden(by: occluders, rows: 70..<86) == (0, 0))
    }

    /// The map shows flat ground 1.5 m below the camera. A third of the points that scale it lie behind the board.
    @Test(arguments: [true, false], [8.0, 19])
    func aDepthMapOfEitherKindIsScaledByKnownPoints(isNearBright: Bool, board: Double) throws {
        let map = Self.image { column, row in
            let ground: Double = row > 97 ? 1.5 * Self.focal / (row - Self.centre.y) : 60
            let metres: Double = (160...215).contains(column) ? min(board, ground) : ground
            return isNearBright ? 20 + 900 / metres : 10 + 4 * metres
        }
        var points: [(place: Vector2, metres: Double)] = []
        for column in [60.0, 120, 180] {
            for row in stride(from: 105.0, to: 180, by: 6) {
                points.append(
                    (Vector2((column + 0.5) / 320, (row + 0.5) / 180), 1.5 * Self.focal / (row - Self.centre.y)))
            }
        }
        var occluders = Self.occluders()
        let depth = try #require(DepthMap(map, scaledTo: points))
        occluders.depth = depth
        // A board at 19 m is within the margin that is left for the map's error.
        #expect(hidden(by: occluders, rows: 70..<100) == (0, board < 10 ? 255 : 0))
    }

    @Test func aBlankDepthMapCannotBeScaled() {
        let points: [(place: Vector2, metres: Double)] = [(Vector2(0.5, 0.9), 5), (Vector2(0.5, 0.6), 20)]
        #expect(DepthMap(Self.image { _, _ in 90 }, scaledTo: points) == nil)
    }
}
