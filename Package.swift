// swift-tools-version: 6.2
import Foundation
import PackageDescription

/// Pixel loops and solvers are unusable without optimisation, so C and C++ get it in debug builds too.
let nativeFlags = ["-O2", "-Wall", "-Wextra"]

/// Runs pkg-config with an option, and returns the words that it prints. SwiftPM's own pkg-config support is not used
/// here, because it cannot take a package's headers without also linking all its libraries.
///
/// The result is nil if pkg-config or a package is missing. That must not stop this manifest, because an app that uses
/// only CurbsideAR needs neither.
func pkgConfig(_ option: String, _ packages: [String]) -> [String]? {
    guard !packages.isEmpty else { return [] }
    let (process, output) = (Process(), Pipe())
    process.executableURL = URL(fileURLWithPath: "/bin/sh")
    process.arguments = ["-c", "pkg-config \(option) \(packages.joined(separator: " "))"]
    process.standardOutput = output
    process.standardError = FileHandle.nullDevice
    do { try process.run() } catch { return nil }
    let printed = output.fileHandleForReading.readDataToEndOfFile()
    process.waitUntilExit()
    guard process.terminationStatus == 0 else { return nil }
    return String(decoding: printed, as: UTF8.self).split(whereSeparator: \.isWhitespace).map(String.init)
}

/// A target's name is its path without the group's folder, so "Core/Geometry" is named "Geometry".
func name(of path: String) -> String { String(path.drop { $0 != "/" }.dropFirst()) }

func module(_ path: String, _ dependencies: [Target.Dependency] = []) -> Target {
    // Without cross-module optimisation, even adding two vectors is a function call from any other module.
    let inlining = SwiftSetting.unsafeFlags(["-cross-module-optimization"], .when(configuration: .release))
    return .target(name: name(of: path), dependencies: dependencies, path: "Sources/" + path, swiftSettings: [inlining])
}

/// A C or C++ target. C++ code is wrapped in a C header, because Swift's C++ interop would have to be enabled in every
/// target that depends on it. `packages` are pkg-config packages to include and link. `headers` are pkg-config packages
/// to include only. `links` are the names of further libraries to link.
func native(
    _ path: String, _ dependencies: [Target.Dependency] = [], packages: [String] = [], headers: [String] = [],
    links: [String] = [], defines: [String] = []
) -> Target {
    let includes = pkgConfig("--cflags-only-I", packages + headers)?.flatMap { ["-isystem", String($0.dropFirst(2))] }
    // A manifest cannot fail one target alone. So the compiler is told to include a file whose name is the message.
    // SwiftPM caches this manifest's result, which is why the message asks for the cache to be purged.
    let missing =
        "pkg-config does not find all of: \((packages + headers).joined(separator: ", ")). Run Curbside's "
        + "Scripts/install-packages build run, then swift package purge-cache, then swift package reset"
    let flags = nativeFlags + defines.map { "-D" + $0 } + (includes ?? ["-include", missing])
    let linking = (pkgConfig("--libs-only-L --libs-only-l", packages) ?? []) + links.map { "-l" + $0 }
    return .target(
        name: name(of: path), dependencies: dependencies, path: "Sources/" + path, cSettings: [.unsafeFlags(flags)],
        cxxSettings: [.unsafeFlags(flags)], linkerSettings: [.unsafeFlags(linking)])
}

/// A target that only names C headers. If its pkg-config packages are missing they are left out, because SwiftPM would
/// warn of them even in an app that does not use this target.
func system(_ path: String, packages: [String]) -> Target {
    let found = pkgConfig("--exists", packages).map { _ in packages.joined(separator: " ") }
    return .systemLibrary(name: name(of: path), path: "Sources/" + path, pkgConfig: found)
}

func tests(_ path: String, _ dependencies: [Target.Dependency]) -> Target {
    .testTarget(
        name: name(of: path) + "Tests", dependencies: dependencies + ["TestSupport", "Support"],
        path: "Tests/\(path)Tests")
}

let package = Package(
    name: "Curbside",
    // Only CurbsideAR is meant for these systems. They are the first whose standard library has all that it uses.
    platforms: [.macOS(.v15), .iOS(.v18)],
    products: [
        .library(name: "Curbside", targets: ["Curbside"]),
        .library(name: "CurbsideAR", targets: ["CurbsideAR"]),
        .executable(name: "curbside", targets: ["CurbsideProgram"]),
    ],
    targets: [
        // The core: values and pure functions.
        module("Core/Support"),
        module("Core/Geometry", ["Support"]),
        module("Core/Tracks", ["Support", "Geometry", "Settings"]),
        module("Core/Settings", ["Support", "Geometry"]),
        module("Core/World", ["Support", "Geometry", "Tracks", "Settings"]),
        module("Core/CurbsideAR", ["Support", "Geometry", "Tracks", "Settings", "World"]),
        module("Drawing/Planning", ["Support", "Geometry", "Tracks", "Settings", "World", "Scenery"]),
        tests("Core/Support", []),
        tests("Core/Geometry", ["Geometry"]),
        tests("Core/Tracks", ["Geometry", "Settings", "Tracks"]),
        tests("Core/Settings", ["Geometry", "Settings"]),
        tests("Core/World", ["Geometry", "Tracks", "Settings", "World"]),
        tests("Core/CurbsideAR", ["CurbsideAR"]),
        tests("Drawing/Planning", ["Geometry", "Tracks", "Settings", "World", "Scenery", "Planning"]),

        // Files, threads and signals.
        native("System/CText", packages: ["icu-i18n", "icu-uc"]),
        system("System/CXXHash", packages: ["libxxhash"]),
        module("System/Platform", ["Support", "CText", "CXXHash"]),
        tests("System/Platform", ["Platform"]),

        // Scene files.
        native("Input/CToml", headers: ["tomlplusplus"]),
        module("Input/SceneFile", ["Support", "Platform", "Settings", "CToml"]),
        tests("Input/SceneFile", ["Settings", "SceneFile"]),

        // Logs.
        system("Input/CLogLibraries", packages: ["expat", "libarchive", "zlib"]),
        module("Input/LogFormats", ["Support", "Platform", "Geometry", "Tracks", "CLogLibraries"]),
        tests("Input/LogFormats", ["Geometry", "Platform", "Settings", "Tracks", "LogFormats"]),

        // Video.
        native("Video/CFFmpeg", packages: ["libavformat", "libavcodec", "libavutil", "libswscale", "libswresample"]),
        native("Video/CPictures", packages: ["libisal", "libjpeg", "libexif"], links: ["m"]),
        module("Video/Video", ["Support", "Platform", "Geometry", "CFFmpeg", "CPictures"]),
        tests("Video/Video", ["Geometry", "Platform", "Video"]),

        // The built-in cars and the demo.
        native("System/CBuiltIn"),
        module("System/BuiltIn", ["CBuiltIn"]),

        // Models.
        native("Input/CAssimp", packages: ["assimp", "stb"], links: ["meshoptimizer"]),
        module("Input/Models", ["Support", "Platform", "Geometry", "Settings", "World", "BuiltIn", "CAssimp"]),
        tests("Input/Models", ["BuiltIn", "Geometry", "Settings", "World", "Models"]),

        // Drawing.
        native("Drawing/CGraphics", packages: ["egl", "opengl", "pangocairo", "fontconfig"]),
        module(
            "Drawing/Renderer",
            ["Support", "Geometry", "Settings", "World", "Scenery", "Planning", "Models", "CGraphics"]),
        tests(
            "Drawing/Renderer",
            ["Geometry", "Tracks", "Settings", "World", "Scenery", "Planning", "Models", "Maps", "Renderer"]),

        // The camera's motion in the picture.
        native(
            "Analysis/CVision", headers: ["opencv4"],
            links: ["opencv_core", "opencv_imgproc", "opencv_video", "opencv_calib3d"]),
        // NDEBUG turns off Eigen's assertions, which would make the solver several times slower. Ceres is linked by
        // name, because it has no pkg-config file.
        native(
            "Analysis/CSolver", ["CVision"], packages: ["eigen3", "libglog"], links: ["ceres"], defines: ["NDEBUG"]),
        module(
            "Analysis/Alignment",
            ["Support", "Platform", "Geometry", "Tracks", "Settings", "World", "CVision", "CSolver"]),
        tests(
            "Analysis/Alignment",
            ["Geometry", "Tracks", "Settings", "World", "Alignment", "Planning", "CVision", "CSolver"]),

        // What the footage shows around a car: depth, light and grain.
        native("Analysis/CScenery"),
        module("Analysis/Scenery", ["Support", "Geometry", "World", "CScenery"]),
        tests("Analysis/Scenery", ["Geometry", "World", "Scenery"]),

        // HTTP.
        native("System/CCurl", packages: ["libcurl"]),
        module("System/Web", ["Support", "Platform", "CCurl"]),

        // Streets, addresses and tiles.
        native("Input/CReadOSM", packages: ["readosm", "expat"]),
        module("Input/Maps", ["Support", "Platform", "Geometry", "World", "Web", "CReadOSM"]),
        tests("Input/Maps", ["Geometry", "World", "Models", "Maps"]),

        // Live feeds.
        native("Input/CWebSockets", packages: ["libwebsockets", "libcrypto"]),
        module(
            "Input/Live", ["Support", "Platform", "Geometry", "Tracks", "Settings", "LogFormats", "Web", "CWebSockets"]),
        tests("Input/Live", ["Geometry", "Platform", "Tracks", "Settings", "LogFormats", "Web", "Live"]),

        // Loading a scene from its files.
        module(
            "Sessions/Projects",
            [
                "Support", "Platform", "Geometry", "Tracks", "Settings", "World", "Scenery", "Planning", "SceneFile",
                "LogFormats",
                "Video",
                "Models", "BuiltIn", "Alignment", "Maps",
            ]),
        tests(
            "Sessions/Projects",
            [
                "Geometry", "World", "Scenery", "Planning", "Platform", "Settings", "SceneFile", "Tracks", "Alignment",
                "Projects",
            ]),

        // Exporting frames, tables and 3D scenes.
        native("Sessions/CGLTF", packages: ["tinygltf"]),
        module(
            "Sessions/Export",
            [
                "Models", "CGLTF", "CurbsideAR", "LogFormats",
                "Support", "Platform", "Geometry", "Tracks", "Settings", "World", "Scenery", "Planning", "Video",
                "Renderer",
                "Projects",
            ]),
        tests(
            "Sessions/Export",
            [
                "Geometry", "Platform", "Settings", "World", "Scenery", "Planning", "SceneFile", "Video", "Renderer",
                "Models",
                "Projects",
                "Export",
            ]),

        // Finding vehicles and people in the footage.
        module("Sessions/Detection", ["Support", "Platform", "BuiltIn", "Video", "Alignment"]),
        tests("Sessions/Detection", ["Platform", "Video", "Detection"]),

        // Running a scene live.
        module(
            "Sessions/LiveSession",
            [
                "Support", "Platform", "Geometry", "Tracks", "Settings", "World", "Scenery", "Planning", "SceneFile",
                "LogFormats",
                "Video",
                "Models", "Renderer", "Projects", "Live",
            ]),
        tests(
            "Sessions/LiveSession",
            [
                "Geometry", "Platform", "Tracks", "Settings", "World", "Scenery", "Planning", "SceneFile", "Video",
                "Projects",
                "Live",
                "LiveSession",
            ]),

        // The window.
        native("Apps/CWindow", packages: ["imgui", "stb", "glfw3", "opengl", "sdl2"], links: ["m"]),
        module(
            "Apps/Viewer",
            [
                "Support", "Platform", "Geometry", "Tracks", "Settings", "World", "Scenery", "Planning", "SceneFile",
                "Video",
                "Renderer",
                "Projects", "Export", "LogFormats", "BuiltIn", "Alignment", "Live", "LiveSession", "CWindow",
                "Detection",
            ]),
        tests(
            "Apps/Viewer",
            ["Geometry", "Platform", "Settings", "World", "Scenery", "Planning", "SceneFile", "Projects", "Viewer"]),

        // The library and the program.
        module(
            "Apps/Curbside",
            [
                "Support", "Platform", "Geometry", "Tracks", "Settings", "World", "Scenery", "Planning", "SceneFile",
                "Video",
                "Projects",
                "Export", "CurbsideAR", "LogFormats", "Alignment",
            ]),
        tests("Apps/Curbside", ["Curbside", "CurbsideAR"]),
        .executableTarget(
            name: "CurbsideProgram",
            dependencies: [
                "Support", "Platform", "Geometry", "Tracks", "Settings", "World", "Scenery", "Planning", "SceneFile",
                "LogFormats",
                "Video",
                "BuiltIn", "Models", "Renderer", "Alignment", "Maps", "Live", "LiveSession", "Projects", "Export",
                "Detection", "Viewer",
            ], path: "Sources/Apps/CurbsideProgram"),
        tests("Apps/Program", ["CurbsideProgram"]),

        .target(name: "TestSupport", dependencies: ["Support"], path: "Tests/TestSupport"),
    ],
    swiftLanguageModes: [.v6],
    cxxLanguageStandard: .cxx17
)
