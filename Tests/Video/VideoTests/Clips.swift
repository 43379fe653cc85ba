import Support
import TestSupport
import Video

extension Scratch {
    /// Makes a file with FFmpeg's own program, from a filter graph and space-separated options.
    func clip(_ name: String, _ graph: String, _ options: String = "") throws -> String {
        let words = options.split(separator: " ").map(String.init)
        try run(["ffmpeg", "-v", "error", "-nostdin", "-y", "-f", "lavfi", "-i", graph] + words + [path(name)])
        return path(name)
    }
}

/// Sixty flat grey frames at 20 a second. Frame N has the luma 20 + 3N, so a picture tells which frame it is.
let countingGraph = "color=s=32x32:r=20:d=3,format=yuv420p,geq=lum=20+3*N:cb=128:cr=128"

extension VideoFrame {
    /// Which frame of `countingGraph` this shows.
    var count: Int { Int(((Double(grey(size: size).bytes[100]) - 20) / 3).rounded()) }
}

extension VideoSource {
    func allFrames() throws -> [VideoFrame] {
        let reader = reader()
        var frames: [VideoFrame] = []
        while let frame = try reader.next() { frames.append(frame) }
        return frames
    }
}

extension RGBAImage {
    func rgb(_ x: Int, _ y: Int) -> [Int] { bytes[((y * size.width + x) * 4)...].prefix(3).map(Int.init) }
}
