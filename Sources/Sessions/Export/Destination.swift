import Platform
import Support
import Video

/// The kind of output that an export writes. It is chosen from the output's name.
package enum Destination: Equatable, Sendable {
    package enum ImageKind: Sendable {
        case png, jpeg

        init?(path: String) {
            guard let kind = ["png": Self.png, "jpg": .jpeg, "jpeg": .jpeg][Paths.suffix(of: path)] else { return nil }
            self = kind
        }
    }

    case video(Container)
    case frames(NumberedName, ImageKind)
    case still(ImageKind)
    case mail
    case gltf
    case tuning

    /// Throws if the output's name matches no known kind of output, or if a flag does not apply to that kind.
    package init(_ options: ExportOptions) throws(Failure) {
        try self.init(path: options.output)
        let name = options.output
        let flags = [
            "--at": options.at != nil, "--from": options.from != nil, "--to": options.to != nil,
            "--shard": options.shard != nil, "--resume": options.resumes, "--codec": options.encoding.codec != nil,
            "--crf": options.encoding.crf != nil, "--preset": options.encoding.preset != nil,
            "--mail-to": options.mailTo != nil, "--size": options.size != nil, "--fit": options.fit != nil,
            "--compare": !options.changes.isEmpty, "--overlay-only": options.isOverlayOnly,
            "--plate": options.isPlate, "--geotag": options.isGeotagged,
        ]
        if let flag = flags.filter(\.value).keys.sorted().first(where: unsuitedFlags.contains) {
            let advice = [
                "--at": "name one .png or .jpg file, or use --from and --to", "--mail-to": "name an .eml file",
                "--geotag": "only a .jpg or an .eml file can hold the position",
            ]
            throw Failure(name, "\(flag) does not apply to \(spoken); \(advice[flag] ?? "leave it out")")
        }
        if options.isPlate, let flag = ["--compare", "--overlay-only"].first(where: { flags[$0] == true }) {
            throw Failure("--plate", "it is the whole footage and nothing else; leave \(flag) out")
        }
        if options.isPlate, options.fit == .follow {
            throw Failure("--plate", "a crop that moves would not match the 3D scene's camera; use another --fit")
        }
        if options.fit != nil, options.size == nil {
            throw Failure("--fit", "it needs a size to fit the footage to, such as --size 1080x1920")
        }
        guard options.isOverlayOnly else { return }
        switch self {
        case .video(.mp4), .video(.webm), .frames(_, .jpeg), .still(.jpeg), .mail:
            throw Failure(name, "this kind of file has no transparency for --overlay-only; write PNG or .mov")
        default: break
        }
    }

    private init(path: String) throws(Failure) {
        let isFolder = path.hasSuffix("/") || Files.isFolder(path)
        if let container = Container(path: path), !path.hasSuffix("/") {
            self = .video(container)
        } else if isFolder, let pattern = NumberedName(Paths.joined(path, "%06d.png")) {
            self = .frames(pattern, .png)
        } else if let kind = ImageKind(path: path) {
            self = NumberedName(path).map { .frames($0, kind) } ?? .still(kind)
        } else if Paths.suffix(of: path) == "eml" {
            self = .mail
        } else if Paths.suffix(of: path) == "glb" {
            self = .gltf
        } else if Paths.suffix(of: path) == "json" {
            self = .tuning
        } else {
            throw Failure(
                path,
                "the name does not say what to write; end it with .mp4, .mov, .mkv or .webm for a video, "
                    + "/ for a folder of frames, .png or .jpg for pictures, .eml for an e-mail, .glb for a 3D scene, "
                    + "or .json for an app's tuning")
        }
    }

    var isOneFrame: Bool {
        switch self {
        case .video, .frames, .gltf, .tuning: false
        case .still, .mail: true
        }
    }

    private var unsuitedFlags: [String] {
        let (ofRange, ofEncoder) = (["--from", "--to", "--shard", "--resume"], ["--codec", "--crf", "--preset"])
        return switch self {
        case .video: ["--at", "--mail-to", "--geotag"]
        case .frames(_, let kind): ["--at", "--mail-to"] + ofEncoder + (kind == .png ? ["--geotag"] : [])
        case .still(let kind): ["--mail-to"] + ofRange + ofEncoder + (kind == .png ? ["--geotag"] : [])
        case .mail: ofRange + ofEncoder
        case .gltf, .tuning:
            ["--at", "--mail-to", "--shard", "--resume", "--size", "--fit", "--compare", "--overlay-only", "--plate"]
                + ["--geotag"] + ofEncoder
        }
    }

    private var spoken: String {
        switch self {
        case .video: "a video"
        case .frames(_, let kind): "a sequence of \(kind == .png ? "PNG" : "JPEG") frames"
        case .still(let kind): "one \(kind == .png ? "PNG" : "JPEG") picture"
        case .mail: "an e-mail"
        case .gltf: "a 3D scene"
        case .tuning: "a tuning"
        }
    }
}
