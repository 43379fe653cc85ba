import BuiltIn
import Platform
import Settings
import Support
import World

/// A car that is ready to draw: in body axes (forward, right, down), in metres, centred on the origin.
package final class Model: Sendable {
    package enum Limits {
        package static let fileBytes = 512 << 20
        package static let triangles = 3_000_000
        /// The largest texture that is accepted, in pixels along its longer side.
        package static let textureSide = 16384
        /// A texture whose longer side has more pixels than this is shrunk to this size.
        package static let keptTextureSide = 2048
    }

    package let mesh: Mesh
    package let shape: CarShape
    package let skyShadow: SkyShadow
    package let notes: [Note]
    /// A few lines that describe the model, for `curbside inspect` to print.
    package let summary: [String]
    /// Every file that was read.
    package let files: [String]

    /// Loads a driver's model. `settings.model` is either the name of a built-in car or the path of a file.
    package static func load(_ settings: DriverSettings) throws(Failure) -> Model {
        try Model(settings, keyPrefix: "driver.\(settings.name).")
    }

    /// Whether the path is the name of a built-in car, or has the extension of a model file.
    package static func recognises(_ path: String) -> Bool {
        ["dae", "gltf", "glb", "obj", "fbx"].contains(Paths.suffix(of: path))
            || (BuiltIn.modelNames.contains(path) && !Files.exists(path))
    }

    /// Loads a model. `keyPrefix`, such as `driver.van.`, is prepended to the setting names in messages.
    package init(_ settings: DriverSettings, keyPrefix: String) throws(Failure) {
        let name = settings.model
        var file = try ModelFile(name, keyPrefix: keyPrefix)
        if let node = settings.node { try file.keepOnly(node: node, key: keyPrefix + "node") }
        let surfaces = try Surfaces(of: file)
        let samples = file.samples(count: 3000, surfaces: surfaces)
        let fit = try Fit(file, samples: samples, settings: settings, keyPrefix: keyPrefix)
        var mesh = Mesh(file, surfaces: surfaces, samples: samples, fit: fit)
        skyShadow = mesh.bakeOcclusion(in: fit.bounds)
        self.mesh = mesh
        shape = CarShape(bounds: fit.bounds, outline: mesh.outline)
        files = file.filesRead + surfaces.filesRead

        // The guessed axes and size are right for the built-in cars, so the notes about those guesses are left out.
        let guesses = BuiltIn.modelNames.contains(name) ? [] : fit.notes
        notes = (file.notes + surfaces.notes + guesses).map { $0.about(name) }
        summary = [
            "\(file.format.name) model: \((mesh.indices.count / 3).counted("triangle")), "
                + "\(Set(file.pieces.map(\.material)).count.counted("material")), "
                + "\(mesh.textures.count.counted("texture")), \(mesh.wheelCount.counted("turning wheel"))",
            "Size: \(shape.length.fixed(2)) m long, \(shape.width.fixed(2)) m wide, \(shape.height.fixed(2)) m high",
            "Axes: the nose points along \(fit.forward.rawValue), and \(fit.up.rawValue) is up",
            "Nodes: \(file.nodeList)",
        ]
    }
}
