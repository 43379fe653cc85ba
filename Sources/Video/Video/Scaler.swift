import CFFmpeg
import Support

/// Changes a picture's size, layout or colour encoding with swscale. Its contexts are slow to create, so they are
/// cached.
final class Scaler: @unchecked Sendable {
    struct Side: Equatable {
        var size: PixelSize
        var layout: AVPixelFormat
        var matrix: AVColorSpace
        var isFullRange: Bool

        init(size: PixelSize, layout: AVPixelFormat, color: ColorTags) {
            (self.size, self.layout) = (size, layout)
            (matrix, isFullRange) = (color.matrix(at: size), color.isFullRange)
        }
    }

    private static let idle = Locked<[Scaler]>([])

    private let source: Side
    private let target: Side
    private let flags: String
    private let context = sws_alloc_context()

    private init(source: Side, target: Side, flags: String) {
        (self.source, self.target, self.flags) = (source, target, flags)
        let object = UnsafeMutableRawPointer(context)
        for (prefix, side) in [("src", source), ("dst", target)] {
            av_opt_set_int(object, prefix + "w", Int64(side.size.width), 0)
            av_opt_set_int(object, prefix + "h", Int64(side.size.height), 0)
            av_opt_set_int(object, prefix + "_format", Int64(side.layout.rawValue), 0)
            av_opt_set_int(object, prefix + "_range", side.isFullRange ? 1 : 0, 0)
        }
        av_opt_set(object, "sws_flags", flags, 0)
    }

    deinit { sws_freeContext(context) }

    private func start() -> Bool {
        guard sws_init_context(context, nil, nil) >= 0 else { return false }
        sws_setColorspaceDetails(
            context, sws_getCoefficients(Int32(source.matrix.rawValue)), source.isFullRange ? 1 : 0,
            sws_getCoefficients(Int32(target.matrix.rawValue)), target.isFullRange ? 1 : 0, 0, 1 << 16, 1 << 16)
        return true
    }

    /// Converts `frame` into `result`. `source` describes the format of `frame`. If swscale cannot do the conversion,
    /// `result` is filled with black. `flags` uses the syntax of `ffmpeg -sws_flags`. It is passed as text because the
    /// flags' C type differs between FFmpeg releases.
    static func scale(_ frame: RawFrame, as source: Side, into result: RawFrame, flags: String) {
        let target = Side(size: result.size, layout: result.layout, color: result.color)
        let kept = idle.withLock { idle in
            idle.lastIndex { $0.source == source && $0.target == target && $0.flags == flags }.map {
                idle.remove(at: $0)
            }
        }
        let scaler = kept ?? Scaler(source: source, target: target, flags: flags)
        var (targetPlanes, targetStrides) = (
            (0..<4).map { result.plane($0).start }, (0..<4).map { result.plane($0).stride }
        )
        guard kept != nil || scaler.start() else { return result.fillBlack() }
        sws_scale(
            scaler.context, (0..<4).map { UnsafePointer(frame.plane($0).start) },
            (0..<4).map { frame.plane($0).stride },
            0, Int32(source.size.height), &targetPlanes, &targetStrides)
        idle.withLock { $0 = $0.suffix(15) + [scaler] }
    }
}

extension RawFrame {
    /// A converted copy, which may be written to. If `color` is nil, the colour encoding is unchanged.
    func converted(size: PixelSize, layout: AVPixelFormat, color: ColorTags? = nil) -> RawFrame {
        let result = RawFrame(size: size, layout: layout, color: color ?? self.color.moved(from: self.size, to: size))
        let exact = layout.isYUV && self.layout.isYUV ? "" : "+accurate_rnd+full_chroma_int+full_chroma_inp"
        let source = Scaler.Side(size: self.size, layout: self.layout, color: self.color)
        Scaler.scale(self, as: source, into: result, flags: "bicubic" + exact)
        return result
    }
}
