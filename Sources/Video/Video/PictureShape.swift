import CFFmpeg
import Support

/// How a source stores its pictures.
struct PictureShape: Sendable {
    let storedSize: PixelSize
    let orientation: Orientation
    /// A stored pixel's width over its height.
    let pixelAspect: AVRational
    let layout: AVPixelFormat
    let color: ColorTags
    /// Which field of interlaced footage comes first: `AV_FIELD_TT` or `AV_FIELD_BB`. Nil for progressive footage.
    private(set) var fieldOrder: AVFieldOrder?

    init(of picture: RawFrame, orientation: Orientation, pixelAspect: AVRational = AVRational(num: 1, den: 1)) {
        (storedSize, layout, color) = (picture.size, picture.layout, picture.color)
        self.orientation = orientation
        let isCredible = pixelAspect.isPositive && (0.2...5).contains(av_q2d(pixelAspect))
        self.pixelAspect = isCredible ? pixelAspect : AVRational(num: 1, den: 1)
    }

    /// Finds the shape from a stream's tags and from one decoded picture of that stream.
    init(of picture: RawFrame, in stream: Stream) {
        let inFrame = av_frame_get_side_data(picture.pointer, AV_FRAME_DATA_DISPLAYMATRIX).map {
            UnsafeRawPointer($0.pointee.data).assumingMemoryBound(to: Int32.self)
        }
        self.init(
            of: picture, orientation: (cff_display_matrix(stream) ?? inFrame).map(Orientation.init) ?? .upright,
            pixelAspect: av_guess_sample_aspect_ratio(nil, stream, picture.pointer))
        // Some codecs do not mark their pictures as interlaced, so the container's field order is checked too.
        let orders = [cff_field_order(picture.pointer), stream.parameters.field_order]
        fieldOrder = orders.first { $0 != AV_FIELD_PROGRESSIVE && $0 != AV_FIELD_UNKNOWN }.map {
            $0 == AV_FIELD_TT || $0 == AV_FIELD_TB ? AV_FIELD_TT : AV_FIELD_BB
        }
    }

    /// The size in stored pixels, after the picture is turned upright.
    var uprightGrid: PixelSize { orientation.applied(to: storedSize) }
    var uprightPixelAspect: AVRational { orientation.transposes ? av_inv_q(pixelAspect) : pixelAspect }

    /// The upright size in square pixels. As in players, the height is kept and the width is scaled.
    var size: PixelSize {
        guard pixelAspect.num != pixelAspect.den else { return uprightGrid }
        let pairs = Double(uprightGrid.width) * av_q2d(uprightPixelAspect) / 2
        return PixelSize(width: 2 * pairs.integer(in: 1...1 << 20), height: uprightGrid.height)
    }

    /// A description for users, such as `1080x1920 (turned 90° clockwise), 10-bit, BT.2020, HDR (HLG)`.
    var spoken: String {
        let stored = size == uprightGrid ? nil : "stored as \(storedSize)"
        let changes = [stored, orientation.spoken].compactMap { $0 }.joined(separator: ", ")
        let depth = (fieldOrder == nil ? "" : "interlaced, ") + (layout.depth > 8 ? "\(layout.depth)-bit, " : "")
        return "\(size)\(changes.isEmpty ? "" : " (\(changes))"), \(depth)\(color.spoken(at: storedSize))"
    }
}
