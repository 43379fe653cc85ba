import CPictures
import Support

/// How a stored picture is made upright: first transposed, then flipped.
struct Orientation: Equatable, Sendable {
    var transposes = false
    var flipsX = false
    var flipsY = false

    static let upright = Orientation()

    var pixTurn: PixTurn { PixTurn(transposes: transposes, flips_x: flipsX, flips_y: flipsY) }

    /// Swaps the width and height if this orientation transposes. This converts a stored size to the upright size, and
    /// also converts an upright size to the stored size.
    func applied(to size: PixelSize) -> PixelSize {
        transposes ? PixelSize(width: size.height, height: size.width) : size
    }

    /// A description for users, or nil if the picture is already upright.
    var spoken: String? {
        switch (transposes, flipsX, flipsY) {
        case (false, false, false): nil
        case (false, true, true): "turned 180°"
        case (true, true, false): "turned 90° clockwise"
        case (true, false, true): "turned 90° anticlockwise"
        case (false, _, _): "mirrored"
        case (true, _, _): "turned 90° and mirrored"
        }
    }
}

extension Orientation {
    /// Reads a display matrix, which maps a stored point (p, q) to (ap + cq, bp + dq). Its rotation is rounded to the
    /// nearest multiple of 90°.
    init(displayMatrix matrix: UnsafePointer<Int32>) {
        let (a, b, c, d) = (matrix[0], matrix[1], matrix[3], matrix[4])
        transposes = b.magnitude > a.magnitude
        (flipsX, flipsY) = transposes ? (c < 0, b < 0) : (a < 0, d < 0)
    }

    /// Reads the value of EXIF's orientation tag, which is from 1 to 8.
    init(exif value: Int) {
        self.init(transposes: value >= 5, flipsX: [2, 3, 6, 7].contains(value), flipsY: [3, 4, 7, 8].contains(value))
    }
}
