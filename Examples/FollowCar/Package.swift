// swift-tools-version: 6.2
import PackageDescription

// The git URL of a clone of Curbside.
let url = Context.environment["CURBSIDE_URL"] ?? "file:///path/to/curbside"

let package = Package(
    name: "FollowCar",
    platforms: [.macOS(.v15)],
    dependencies: [.package(url: url, branch: "main")],
    targets: [
        .executableTarget(name: "FollowCar", dependencies: [.product(name: "CurbsideAR", package: "curbside")])
    ]
)
