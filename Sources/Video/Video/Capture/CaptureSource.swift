import Foundation
import Platform
import Support

/// Where a live picture comes from.
package enum CaptureSource: Sendable {
    /// A V4L2 device, and the size to request. The device uses the nearest size that it supports.
    case camera(path: String, size: PixelSize)
    /// A URL, or the path of a pipe.
    case stream(String)
    /// A file, which is played in a loop at its own speed.
    case footage(VideoSource)

    package static let usualCameraSize = PixelSize(width: 1280, height: 720)

    static let schemes = ["rtsp", "rtsps", "srt", "udp", "rtp", "tcp", "rtmp", "rtmps", "http", "https"]

    /// Identifies the source from `files`, which is the value of the `video.file` setting. Capturing does not start
    /// yet.
    package init(files: [String], cameraSize: PixelSize? = nil) throws(Failure) {
        guard let name = files.first(where: Self.isLive) else {
            self = .footage(try VideoSource(files: files))
            return
        }
        guard files.count == 1 else { throw Failure("video.file", "a camera or a stream cannot be one of a list") }
        if let scheme = name.urlScheme {
            guard Self.schemes.contains(scheme) else {
                let known = Self.schemes.joined(separator: ", ")
                throw Failure(name.withoutSecrets, "this kind of stream is not supported; use one of: \(known)")
            }
            // FFmpeg recognises only lower-case schemes.
            self = .stream(scheme + name.dropFirst(scheme.count))
        } else if Self.kind(of: name) == S_IFIFO {
            self = .stream(name)
        } else {
            self = .camera(path: name, size: cameraSize ?? Self.usualCameraSize)
        }
    }

    /// The source's name for use in messages, with any password removed.
    package var name: String {
        switch self {
        case .camera(let path, _): path
        case .stream(let address): address.withoutSecrets
        case .footage(let video): video.files[0]
        }
    }

    package var isCamera: Bool { if case .camera = self { true } else { false } }
    package var footage: VideoSource? { if case .footage(let video) = self { video } else { nil } }

    /// Whether `name` refers to a stream or a camera. The camera need not be plugged in.
    package static func isLive(_ name: String) -> Bool {
        guard let kind = kind(of: name) else { return name.urlScheme != nil || name.hasPrefix("/dev/v") }
        return kind == S_IFCHR || kind == S_IFIFO
    }

    private static func kind(of path: String) -> mode_t? {
        var status = stat()
        return stat(path.systemName, &status) == 0 ? status.st_mode & S_IFMT : nil
    }
}
