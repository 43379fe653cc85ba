import CFFmpeg
import CPictures
import Support

extension VideoSource {
    /// Deinterlaces one of this source's frames. A frame of progressive footage is returned unchanged.
    ///
    /// The earlier field is kept, because it was captured at the frame's timestamp. The later field goes through a
    /// vertical median filter. The filter preserves stationary edges and gradients, and replaces whatever moved between
    /// the two fields.
    package func deinterlaced(_ frame: VideoFrame) -> VideoFrame {
        guard let order = shape.fieldOrder else { return frame }
        let (source, isYUV) = (frame.picture, frame.picture.layout.isYUV)
        let layout = isYUV ? source.layout.nearestPlanarYUV : AV_PIX_FMT_RGBA
        let copy = source.converted(size: source.size, layout: layout, color: isYUV ? source.color : .rgb)
        let isDeep = layout.depth > 8
        for plane in 0..<Int(av_pix_fmt_count_planes(layout)) {
            let shift = plane == 0 ? 0 : layout.chromaShift.y
            let bytes = av_image_get_linesize(layout, Int32(copy.size.width), Int32(plane))
            pix_deinterlace(
                copy.plane(plane).start, copy.plane(plane).stride, isDeep ? bytes / 2 : bytes,
                Int32((copy.size.height + shift) >> shift), order == AV_FIELD_TT ? 1 : 0, isDeep)
        }
        return VideoFrame(
            index: frame.index, time: frame.time, size: frame.size, picture: copy, orientation: frame.orientation)
    }
}
