import CAssimp
import Geometry
import Platform
import Support

/// Reads the pictures that cars are drawn with.
package enum Texture {
    /// Reads a PNG, JPEG, TGA or BMP file, and shrinks the picture if it is very large.
    package static func read(_ path: String) throws(Failure) -> RGBAImage {
        guard let image = try decode(Files.read(path, limit: Model.Limits.fileBytes), name: path) else {
            throw Failure(path, "this is not a picture that can be read; save it as PNG or JPEG")
        }
        return image
    }

    /// Returns nil if the bytes cannot be decoded as a picture. `limit` is the longest accepted side, in pixels.
    package static func decode(_ bytes: [UInt8], name: String, limit: Int = Model.Limits.textureSide) throws(Failure)
        -> RGBAImage?
    {
        var (width, height): (Int32, Int32) = (0, 0)
        guard textureMeasure(bytes, bytes.count, &width, &height), width > 0, height > 0 else { return nil }
        let longer = Int(max(width, height))
        guard longer <= limit else {
            throw Failure(
                name,
                "at \(width)x\(height) it is over the limit of \(limit) pixels a side; shrink it")
        }
        let shrink = min(Double(Model.Limits.keptTextureSide) / Double(longer), 1)
        let sides = [width, height].map { (Double($0) * shrink).integer(in: 1...longer) }
        var image = RGBAImage(size: PixelSize(width: sides[0], height: sides[1]))
        return textureDecode(bytes, bytes.count, &image.bytes, Int32(sides[0]), Int32(sides[1])) ? image : nil
    }
}

extension RGBAImage {
    /// The red, green and blue at `uv`, each from 0 to 1. The picture repeats in both directions.
    func texel(at uv: Vector2) -> Vector3 {
        func index(_ share: Double, of count: Int) -> Int {
            ((share - share.rounded(.down)) * Double(count) - 0.5).integer(in: 0...count - 1)
        }
        let start = (index(uv.y, of: size.height) * size.width + index(uv.x, of: size.width)) * 4
        return Vector3(Double(bytes[start]), Double(bytes[start + 1]), Double(bytes[start + 2])) / 255
    }
}
