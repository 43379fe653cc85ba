import CFFmpeg
import Foundation
import Platform

/// This computer's V4L2 cameras.
package enum Cameras {
    package static let missingLibrary =
        "cameras need FFmpeg's libavdevice; on Debian, install libavdevice\(LIBAVFORMAT_VERSION_MAJOR)"

    /// Whether libavdevice is available. The first use loads the library, which takes a moment.
    package static var canBeRead: Bool { format != nil }

    /// The device path and name of each camera. A camera may have several devices. Only the first is listed, because
    /// the others carry only metadata.
    package static var all: [(path: String, name: String)] {
        let folder = "/sys/class/video4linux"
        func fact(_ name: String, of device: String) -> String {
            String(
                decoding: Files.head(of: "\(folder)/\(device)/\(name)", count: 100).prefix { $0 != 10 }, as: UTF8.self)
        }
        return ((try? FileManager.default.contentsOfDirectory(atPath: folder)) ?? []).sorted()
            .filter { $0.hasPrefix("video") && fact("index", of: $0) == "0" }
            .map { ("/dev/" + $0, fact("name", of: $0)) }
    }

    /// The reason that this user cannot open a camera, or nil if there is none.
    package static func obstacle(to path: String) -> String? {
        if !Files.exists(path) { return "no such camera; `curbside doctor` lists those that are plugged in" }
        return access(path, R_OK | W_OK) == 0 ? nil : "permission denied; join the group that owns it, usually video"
    }

    /// FFmpeg's V4L2 input format, from libavdevice. That library depends on dozens of others that nothing else needs,
    /// so it is loaded only when a camera is used. libavdevice has always had the same major version as libavformat.
    nonisolated(unsafe) static let format: UnsafePointer<AVInputFormat>? = {
        guard let library = dlopen("libavdevice.so.\(LIBAVFORMAT_VERSION_MAJOR)", RTLD_LAZY),
            let register = dlsym(library, "avdevice_register_all")
        else { return nil }
        unsafeBitCast(register, to: (@convention(c) () -> Void).self)()
        return av_find_input_format("v4l2")
    }()
}
