import CFFmpeg
import CPictures
import Support

/// A finished picture, in the format that its encoder takes.
package struct ComposedPicture: Sendable {
    let frame: RawFrame

    /// Makes a picture of the patches without any footage. It has straight alpha.
    package init(overlay patches: [OverlayPatch], as format: PictureFormat) {
        let image = RawFrame(RGBAImage(overlay: patches, size: format.size))
        frame = image.converted(size: format.grid, layout: format.encoderLayout.withoutRange, color: format.tags)
    }

    /// Blends the patches into a copy of the footage's planes, so pixels outside the patches stay as they were decoded.
    package init(_ footage: VideoFrame, under patches: [OverlayPatch], as format: PictureFormat) {
        let canvas = footage.uprightCopy(as: format)
        var planes = canvas.planes
        for patch in patches where patch.fits(format.size) {
            patch.resampled(from: format.size.width, to: format.grid.width).lend { pix_blend_into_planes(&planes, $0) }
        }
        let layout = format.encoderLayout.withoutRange
        frame =
            layout == canvas.layout
            ? canvas : canvas.converted(size: format.grid, layout: layout, color: layout.isYUV ? format.color : .rgb)
    }
}

extension VideoFrame {
    /// The upright frame in RGBA, with the patches blended over it.
    package func rgba(size: PixelSize, under patches: [OverlayPatch]) -> RGBAImage {
        var image = rgba(size: size)
        image.blend(patches)
        return image
    }

    /// Encodes `rgba(size:under:)` as a PNG file without alpha. It converts one row at a time, to save memory.
    package func png(size: PixelSize, under patches: [OverlayPatch]) throws(Failure) -> [UInt8] {
        guard picture.layout.isYUV else { return try rgba(size: size, under: patches).png(keepsAlpha: false) }
        let footage = uprightPlanes(size: size)
        var (planes, lent) = (footage.planes, [PixPatch]())
        return try RGBAImage.png(size: size) { file in
            withExtendedLifetime(footage) {
                patches.filter { $0.fits(size) }[...].lend(after: &lent) {
                    pix_encode_png_of_planes(&planes, $0, $0.count, file)
                }
            }
        }
    }

    fileprivate func uprightCopy(as format: PictureFormat) -> RawFrame {
        guard picture.layout.isYUV, picture.color.pixTransfer == format.color.pixTransfer else {
            return RawFrame(rgba(size: format.grid)).converted(
                size: format.grid, layout: format.layout, color: format.color)
        }
        let stored = orientation.applied(to: format.grid)
        guard orientation != .upright else {
            return picture.converted(size: stored, layout: format.layout, color: format.color)
        }
        return picture.turned(orientation, size: stored, layout: format.layout, color: format.color)
    }
}

extension RGBAImage {
    /// Makes a picture of the patches without any footage. It has straight alpha.
    package init(overlay patches: [OverlayPatch], size: PixelSize) {
        self.init(size: size)
        for patch in patches where patch.fits(size) { patch.lend { pix_place_straight(&bytes, Int32(size.width), $0) } }
    }

    /// Lays the patches over this picture.
    package mutating func blend(_ patches: [OverlayPatch]) {
        let width = Int32(size.width)
        for patch in patches where patch.fits(size) { patch.lend { pix_blend_into_rgba(&bytes, width, $0) } }
    }
}

extension ArraySlice<OverlayPatch> {
    /// Calls `use` with pointers to the pixels of all the patches. A pointer to an array's bytes is valid only inside a
    /// closure, so this function calls itself recursively to nest one closure per patch.
    fileprivate func lend(after lent: inout [PixPatch], to use: ([PixPatch]) -> Int) -> Int {
        guard let first else { return use(lent) }
        return first.lend {
            lent.append($0)
            return dropFirst().lend(after: &lent, to: use)
        }
    }
}

extension OverlayPatch {
    fileprivate func fits(_ size: PixelSize) -> Bool {
        !image.bytes.isEmpty && x >= 0 && y >= 0 && x + image.size.width <= size.width
            && y + image.size.height <= size.height
    }

    fileprivate func lend<Result>(to use: (PixPatch) -> Result) -> Result {
        image.bytes.withUnsafeBufferPointer {
            let (width, height) = (Int32(image.size.width), Int32(image.size.height))
            return use(PixPatch(bytes: $0.baseAddress, x: Int32(x), y: Int32(y), width: width, height: height))
        }
    }

    /// Stretches the patch horizontally, to match a picture that is rescaled from `columns` to `newColumns` wide.
    fileprivate func resampled(from columns: Int, to newColumns: Int) -> OverlayPatch {
        guard columns != newColumns else { return self }
        let left = x * newColumns / columns
        let right = ((x + image.size.width) * newColumns + columns - 1) / columns
        var result = RGBAImage(size: PixelSize(width: right - left, height: image.size.height))
        let pixelWidth = Double(columns) / Double(newColumns)
        lend { pix_resample_columns($0, pixelWidth, Int32(left), Int32(right - left), &result.bytes) }
        return OverlayPatch(x: left, y: y, image: result)
    }
}
