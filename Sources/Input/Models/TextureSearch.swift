import Foundation
import Platform

/// Finds the file that a model's texture path refers to. The path was often written on another machine. Only the local
/// disk is searched, so a URL is matched by its last path components.
struct TextureSearch {
    /// The most directory entries to list under one folder. The folder could be as large as a home directory.
    private static let listLimit = 5000
    private static let suffixes = ["png", "jpg", "jpeg", "tga", "bmp"]

    private let folder: String
    /// The image files under the model's folder, followed by the image files under that folder's parent. In each group,
    /// the least deeply nested files come first.
    private lazy var nearby =
        Self.files(below: folder, depth: 3) + Self.files(below: Paths.folder(of: Paths.resolved(folder)), depth: 3)

    init(besideModel path: String) { folder = Paths.folder(of: path) }

    mutating func find(_ written: String) -> String? {
        let plain = written.trimmingCharacters(in: CharacterSet(charactersIn: " \"")).replacing("\\", with: "/")
        let spellings = [plain, plain.removingPercentEncoding ?? plain].map {
            $0.hasPrefix("file://") ? String($0.dropFirst("file://".count)) : $0
        }
        if let exact = spellings.map({ Paths.joined(folder, $0) }).first(where: Files.isRegular) { return exact }

        for spelling in spellings {
            // If several files have the right name, choose the one whose folders best match the written path.
            let wanted = spelling.lowercased().split(separator: "/").reversed()
            var best: (path: String, shared: Int)?
            for path in nearby {
                let shared = zip(wanted, path.lowercased().split(separator: "/").reversed()).prefix { $0 == $1 }.count
                if shared > best?.shared ?? 0 { best = (path, shared) }
            }
            if let best { return best.path }
        }
        // Textures are often converted to another format without updating the model, so try other extensions.
        let stems = spellings.map { Paths.stem(of: $0).lowercased() }
        return nearby.first { stems.contains(Paths.stem(of: $0).lowercased()) }
    }

    private static func files(below root: String, depth: Int) -> [String] {
        var (found, level, listed) = ([String](), [root], 0)
        for _ in 0..<depth {
            var next: [String] = []
            for folder in level where listed < listLimit {
                let names = Files.names(in: folder)
                listed += names.count
                for name in names.sorted() where !name.hasPrefix(".") {
                    let path = Paths.joined(folder, name)
                    if suffixes.contains(Paths.suffix(of: name)), Files.isRegular(path) {
                        found.append(path)
                    } else if Files.isFolder(path) {
                        next.append(path)
                    }
                }
            }
            level = next
        }
        return found
    }
}
