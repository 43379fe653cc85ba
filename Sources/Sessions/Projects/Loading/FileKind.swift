import Foundation
import Models
import Platform

/// The kind of content in a file. It is detected from the file's first bytes where possible, and otherwise from its
/// name.
package enum FileKind: Sendable {
    case scene, model, footage, log

    package init(of path: String) {
        let head = Files.head(of: path, count: 200)
        func has(_ mark: String, at offset: Int = 0) -> Bool { head.dropFirst(offset).starts(with: mark.utf8) }
        let binaryMarks: [[UInt8]] = [
            [0x1A, 0x45, 0xDF, 0xA3], [0xFF, 0xD8, 0xFF], [0x89, 0x50, 0x4E, 0x47], [0, 0, 1, 0xBA],
        ]
        let isFootage =
            ["ftyp", "moov", "mdat", "wide"].contains { has($0, at: 4) } || has("RIFF")
            || binaryMarks.contains(where: head.starts)
            || Self.footageSuffixes.contains(Paths.suffix(of: path)) || Files.isFolder(path)
        self = Paths.suffix(of: path) == "toml" ? .scene : isFootage ? .footage : Model.recognises(path) ? .model : .log
    }

    private static let footageSuffixes: Set = [
        "mp4", "m4v", "mov", "mkv", "webm", "avi", "ts", "mts", "m2ts", "mpg", "mpeg", "flv", "wmv", "ogv", "3gp",
        "lrv",
        "vob", "m1v", "m2v", "h264", "264", "hevc", "h265", "mxf", "asf", "dv", "mjpg", "mjpeg",
        "y4m", "gif", "jpg", "jpeg", "png", "bmp", "tif", "tiff", "webp",
    ]
}
