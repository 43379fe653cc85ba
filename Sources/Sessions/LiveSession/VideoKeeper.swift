import Foundation
import Platform
import Support
import Video

/// Saves one of a session's videos. If the encoder falls behind, frames are dropped, and the remaining frames keep
/// their timestamps.
final class VideoKeeper: Sendable {
    private struct Shot {
        let frame: VideoFrame
        let patches: [OverlayPatch]
        let start: Instant
        let time: Instant
    }

    let path: String
    private let isNew: Bool
    /// The file descriptor that holds the lock, which stops a second session from writing to this file.
    private let descriptor: Int32
    private let writer: BackgroundQueue<Shot>
    private let counts = Locked((kept: 0, dropped: 0, length: TimeSpan.zero))

    /// Opens and locks the file. An existing file is not overwritten until the first frame arrives.
    init(path: String, encoding: Encoding, size: PixelSize?) throws(Failure) {
        guard let container = Container(path: path) else {
            throw Failure(path, "end the video's name with .mp4, .mov, .mkv or .webm")
        }
        try encoding.check(for: container)
        if let size { try PictureLimits.require(size, of: "--size") }
        try Files.makeFolder(Paths.folder(of: path))
        let isNew = !Files.exists(path)
        let descriptor = open(path.systemName, O_WRONLY | O_CREAT | O_CLOEXEC, 0o666)
        guard descriptor >= 0 else { throw Files.systemFailure(path, "cannot be written") }
        if flock(descriptor, LOCK_EX | LOCK_NB) != 0, errno == EWOULDBLOCK {
            close(descriptor)
            throw Failure(path, "another `curbside live` is writing to it; choose another name")
        }
        (self.path, self.isNew, self.descriptor) = (path, isNew, descriptor)
        writer = BackgroundQueue("encode", capacity: 8) { next in
            var video: GrowingVideo?
            while let shot = next() {
                video =
                    try video
                    ?? GrowingVideo(
                        path: path, container: container, encoding: encoding, first: shot.frame,
                        size: size ?? shot.frame.size, start: shot.start)
                try video?.add(shot.frame, under: shot.patches, at: shot.time - shot.start)
            }
            try video?.finish()
        }
    }

    deinit {
        if isNew, Files.stamp(path)?.size == 0 { Files.remove(path) }
        close(descriptor)
    }

    /// `start` is the instant of the video's time zero.
    func offer(_ frame: VideoFrame, under patches: [OverlayPatch] = [], at time: Instant, start: Instant) {
        let isTaken = writer.offer(Shot(frame: frame, patches: patches, start: start, time: time))
        counts.withLock {
            if isTaken { ($0.kept, $0.length) = ($0.kept + 1, time - start) } else { $0.dropped += 1 }
        }
    }

    func check() throws { try writer.check() }

    /// Finishes the file. Returns a message for the user about what was written, or nil if no frame arrived.
    func finish() throws -> String? {
        try writer.finish()
        let (kept, dropped, length) = counts.withLock { $0 }
        guard kept > 0 else { return nil }
        guard fsync(descriptor) == 0 else { throw Files.systemFailure(path, "cannot be written") }
        let loss = dropped > 0 ? "; \(dropped) more came faster than they could be encoded" : ""
        return "Wrote \(path): \(kept.counted("frame")), \(length.spoken)\(loss)."
    }
}
