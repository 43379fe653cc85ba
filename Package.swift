// swift-tools-version: 6.2
import PackageDescription

/// Pixel loops and solvers are unusable without optimisation, so C and C++ get it in debug builds too.
let nativeFlags = ["-O2", "-Wall", "-Wextra"]

/// GLib keeps one header in the processor's own library folder.
let pangoIncludes =
    ["pango-1.0", "glib-2.0", "harfbuzz", "cairo"].map { "/usr/include/\($0)" }
    + ["lib/x86_64-linux-gnu", "lib/aarch64-linux-gnu", "lib64", "lib"].map { "/usr/\($0)/glib-2.0/include" }

/// A target is named by its floor and its folder, as in "Core/Geometry".
func name(of path: String) -> String { String(path.drop { $0 != "/" }.dropFirst()) }

func module(_ path: String, _ dependencies: [Target.Dependency] = []) -> Target {
    // Without this, each sum of two vectors in another module is a call.
    let inlining = SwiftSetting.unsafeFlags(["-cross-module-optimization"], .when(configuration: .release))
    return .target(name: name(of: path), dependencies: dependencies, path: "Sources/" + path, swiftSettings: [inlining])
}

/// A C or C++ target. C++ hides behind a C header, because Swift's C++ interop spreads to every dependent.
func native(_ path: String, includes: [String] = [], links: [String] = []) -> Target {
    let flags = nativeFlags + includes.flatMap { ["-isystem", $0] }
    return .target(
        name: name(of: path), path: "Sources/" + path, cSettings: [.unsafeFlags(flags)],
        cxxSettings: [.unsafeFlags(flags)], linkerSettings: links.map { .linkedLibrary($0) })
}

func tests(_ path: String, _ dependencies: [Target.Dependency]) -> Target {
    .testTarget(
        name: name(of: path) + "Tests", dependencies: dependencies + ["TestSupport", "Support"],
        path: "Tests/\(path)Tests")
}

let package = Package(
    name: "Curbside",
    products: [
        .library(name: "Curbside", targets: ["Curbside"]),
        .executable(name: "curbside", targets: ["CurbsideProgram"]),
    ],
    targets: [
        // The core: values and pure functions.
        module("Core/Support"),
        module("Core/Geometry", ["Support"]),
        module("Core/Tracks", ["Support", "Geometry", "Settings"]),
        module("Core/Settings", ["Support", "Geometry"]),
        module("Drawing/Planning", ["Support", "Geometry", "Tracks", "Settings"]),
        tests("Core/Support", []),
        tests("Core/Geometry", ["Geometry"]),
        tests("Core/Tracks", ["Geometry", "Settings", "Tracks"]),
        tests("Core/Settings", ["Geometry", "Settings"]),
        tests("Drawing/Planning", ["Geometry", "Tracks", "Settings", "Planning"]),

        // Files, threads and signals.
        native("System/CText", links: ["icui18n", "icuuc"]),
        module("System/Platform", ["Support", "CText"]),
        tests("System/Platform", ["Platform"]),

        // Scene files.
        native("Input/CToml"),
        module("Input/SceneFile", ["Support", "Platform", "Settings", "CToml"]),
        tests("Input/SceneFile", ["Settings", "SceneFile"]),

        // Logs.
        .systemLibrary(name: "CLogLibraries", path: "Sources/Input/CLogLibraries", pkgConfig: "expat libarchive zlib"),
        module("Input/LogFormats", ["Support", "Platform", "Geometry", "Tracks", "CLogLibraries"]),
        tests("Input/LogFormats", ["Geometry", "Settings", "Tracks", "LogFormats"]),

        // Video.
        native("Video/CFFmpeg", links: ["avformat", "avcodec", "avutil", "swscale", "swresample"]),
        native("Video/CPictures", links: ["isal", "jpeg", "exif", "m"]),
        module("Video/Video", ["Support", "Platform", "Geometry", "CFFmpeg", "CPictures"]),
        tests("Video/Video", ["Geometry", "Platform", "Video"]),

        // The built-in cars and the demo.
        native("System/CBuiltIn"),
        module("System/BuiltIn", ["CBuiltIn"]),

        // Models.
        native("Input/CAssimp", links: ["assimp", "meshoptimizer", "stb"]),
        module("Input/Models", ["Support", "Platform", "Geometry", "Settings", "Planning", "BuiltIn", "CAssimp"]),
        tests("Input/Models", ["BuiltIn", "Geometry", "Settings", "Planning", "Models"]),

        // Drawing.
        native(
            "Drawing/CGraphics", includes: pangoIncludes,
            links: ["EGL", "OpenGL", "cairo", "pango-1.0", "pangocairo-1.0", "gobject-2.0", "glib-2.0", "fontconfig"]),
        module("Drawing/Renderer", ["Support", "Geometry", "Settings", "Planning", "Models", "CGraphics"]),
        tests("Drawing/Renderer", ["Geometry", "Tracks", "Settings", "Planning", "Models", "Maps", "Renderer"]),

        // The camera's motion in the picture.
        native(
            "Analysis/COpenCV", includes: ["/usr/include/opencv4"],
            links: ["opencv_core", "opencv_imgproc", "opencv_video", "opencv_calib3d"]),
        module("Analysis/Alignment", ["Support", "Platform", "Geometry", "Tracks", "Settings", "Planning", "COpenCV"]),
        tests("Analysis/Alignment", ["Geometry", "Tracks", "Settings", "Planning", "Alignment"]),

        // HTTP.
        native("System/CCurl", links: ["curl"]),
        module("System/Web", ["Support", "CCurl"]),

        // Streets, addresses and tiles.
        native("Input/CReadOSM", links: ["readosm", "expat"]),
        module("Input/Maps", ["Support", "Platform", "Geometry", "Planning", "Web", "CReadOSM"]),
        tests("Input/Maps", ["Geometry", "Tracks", "Settings", "Planning", "Models", "Maps"]),

        // Live feeds.
        native("Input/CWebSockets", links: ["websockets", "crypto"]),
        module(
            "Input/Live", ["Support", "Platform", "Geometry", "Tracks", "Settings", "LogFormats", "Web", "CWebSockets"]),
        tests("Input/Live", ["Geometry", "Platform", "Tracks", "Settings", "LogFormats", "Web", "Live"]),

        // Files in, a scene out.
        module(
            "Sessions/Projects",
            [
                "Support", "Platform", "Geometry", "Tracks", "Settings", "Planning", "SceneFile", "LogFormats", "Video",
                "Models", "BuiltIn", "Alignment", "Maps",
            ]),
        tests(
            "Sessions/Projects", ["Geometry", "Planning", "Platform", "Settings", "Tracks", "Alignment", "Projects"]),

        // Frames out.
        module(
            "Sessions/Export",
            ["Support", "Platform", "Geometry", "Tracks", "Settings", "Planning", "Video", "Renderer", "Projects"]),
        tests(
            "Sessions/Export",
            ["Platform", "Settings", "Planning", "SceneFile", "Video", "Renderer", "Projects", "Export"]),

        // A scene while it happens.
        module(
            "Sessions/LiveSession",
            [
                "Support", "Platform", "Geometry", "Tracks", "Settings", "Planning", "SceneFile", "LogFormats", "Video",
                "Models", "Renderer", "Projects", "Live",
            ]),
        tests(
            "Sessions/LiveSession",
            [
                "Geometry", "Platform", "Tracks", "Settings", "Planning", "SceneFile", "Video", "Projects", "Live",
                "LiveSession",
            ]),

        // The window.
        native(
            "Apps/CWindow", includes: ["/usr/include/imgui", "/usr/include/stb"],
            links: ["imgui", "stb", "glfw", "OpenGL", "m"]),
        module(
            "Apps/Viewer",
            [
                "Support", "Platform", "Geometry", "Tracks", "Settings", "Planning", "SceneFile", "Video", "Renderer",
                "Projects", "Export", "LogFormats", "BuiltIn", "Alignment", "Live", "LiveSession", "CWindow",
            ]),
        tests("Apps/Viewer", ["Geometry", "Platform", "Settings", "Planning", "SceneFile", "Projects", "Viewer"]),

        // The two products.
        module(
            "Apps/Curbside",
            [
                "Support", "Platform", "Geometry", "Tracks", "Settings", "Planning", "SceneFile", "Video", "Projects",
                "Export",
            ]),
        tests("Apps/Curbside", ["Curbside"]),
        .executableTarget(
            name: "CurbsideProgram",
            dependencies: [
                "Support", "Platform", "Geometry", "Tracks", "Settings", "Planning", "SceneFile", "LogFormats", "Video",
                "BuiltIn", "Models", "Renderer", "Alignment", "Maps", "Live", "LiveSession", "Projects", "Export",
                "Viewer",
            ], path: "Sources/Apps/CurbsideProgram"),
        tests("Apps/Program", ["CurbsideProgram"]),

        .target(name: "TestSupport", dependencies: ["Support"], path: "Tests/TestSupport"),
    ],
    swiftLanguageModes: [.v6],
    cxxLanguageStandard: .cxx17
)
