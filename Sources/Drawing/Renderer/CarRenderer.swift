import CGraphics
import Geometry
import Models
import Planning
import Support

/// A car with everything that the shaders need of it in one frame.
struct LitCar {
    let car: DrawnCar
    let model: Model
    let mesh: UploadedMesh
    /// The model's textures.
    let maps: [GLuint]
    let shadow: Shadow
    /// The cells of the shadow map.
    let cells: RoadCells
    let textures: LightTextures
}

/// Draws cars and their shadows with OpenGL. Its context must be current whenever it is called.
final class CarRenderer {
    /// Which of a car's surfaces are drawn.
    private enum Pass {
        case opaque, glass
        /// All surfaces of a car that is translucent as a whole. Its glass is drawn as if nothing were behind it.
        case ghost
    }

    /// For a lens that bends straight lines, the sides of a shadow's triangles are cut into this many steps.
    private static let shadowSteps = 6

    let name = String(cString: glGetString(GLenum(GL_RENDERER)))
    let isSoftware: Bool
    private let canvas = Canvas()
    private let shadowArray = generated(by: glGenVertexArrays)
    private let shadowBuffer = generated(by: glGenBuffers)
    /// One set for each car of the largest group so far.
    private var lightTextures: [LightTextures] = []
    private var programs: [Program.Variant: Program] = [:]
    /// The shader program in use.
    private var current: Program?
    /// For each program that has been used for the current group, the name of the car whose uniforms it holds.
    private var prepared: [Program.Variant: String] = [:]
    private var uploads: [ObjectIdentifier: UploadedModel] = [:]

    init() {
        isSoftware = ["llvmpipe", "softpipe", "SwiftShader"].contains(where: name.contains)
        glBlendFunc(GLenum(GL_ONE), GLenum(GL_ONE_MINUS_SRC_ALPHA))
        glDepthFunc(GLenum(GL_LEQUAL))
        // The picture is drawn with y pointing down, which reverses the triangles' winding order.
        glFrontFace(GLenum(GL_CW))
        glBindVertexArray(shadowArray)
        glBindBuffer(GLenum(GL_ARRAY_BUFFER), shadowBuffer)
        glEnableVertexAttribArray(0)
        glVertexAttribPointer(0, 3, GLenum(GL_FLOAT), 0, 0, nil)
    }

    func sprite(of group: CarGroup, models: [String: Model], effort: DrawingDetail) throws(Failure) -> Sprite {
        for (key, upload) in uploads where !models.values.contains(where: { $0 === upload.model }) {
            uploads.removeValue(forKey: key)?.delete()
        }
        (current, prepared) = (nil, [:])
        let nearestFirst = group.cars.sorted { $0.worldFromModel.origin.length < $1.worldFromModel.origin.length }
        let cars = nearestFirst.enumerated().compactMap { index, car in
            models[car.name].map { prepare(car, model: $0, number: index, in: group, effort: effort) }
        }
        let bodies = cars.filter { group.bodies[$0.car.name] != nil }
        let sampling = Sampling(group, effort: effort, longestSide: canvas.limit)
        let samples = try canvas.picture(size: sampling.canvasSize) { () throws(Failure) in
            setEnabled(GL_CLIP_DISTANCE0, group.camera.lens.model != .pinhole)
            setEnabled(GL_DEPTH_TEST, true)
            // Draw what is opaque from near to far, so that hidden pixels are not shaded. Next, draw the shadows around
            // it. Last, draw what is translucent from far to near, so that each is seen through those in front of it.
            for lit in bodies where lit.car.opacity >= 1 { try draw(.opaque, of: lit, in: group) }
            for lit in cars where lit.car.shadowStrength > 0 { try drawShadow(of: lit, in: group) }
            for lit in bodies.reversed() {
                if lit.car.opacity < 1 {
                    // The depth is drawn first, so that only the surfaces nearest the camera are coloured.
                    glColorMask(0, 0, 0, 0)
                    defer { glColorMask(1, 1, 1, 1) }
                    try draw(.ghost, of: lit, in: group)
                }
                try draw(lit.car.opacity < 1 ? .ghost : .glass, of: lit, in: group)
            }
        }
        return Sprite(rect: group.rect, image: sampling.resolve(samples))
    }

    /// Uploads what a car needs. `number` is its place in the group.
    private func prepare(_ car: DrawnCar, model: Model, number: Int, in group: CarGroup, effort: DrawingDetail)
        -> LitCar
    {
        var upload = uploads[ObjectIdentifier(model)] ?? UploadedModel(model)
        let pixels = group.pixelLength(of: car) * effort.detail
        let level = upload.mesh(pixels: pixels, bends: group.camera.lens.model != .pinhole)
        uploads[ObjectIdentifier(model)] = upload

        while lightTextures.count <= number { lightTextures.append(LightTextures()) }
        let shadow = Shadow(of: car, in: group.light)
        let map = ShadowMap(of: car, shadow: shadow, mesh: level.mesh, sky: model.skyShadow, pixels: pixels)
        lightTextures[number].fill(with: map, surroundings: car.surroundings)
        return LitCar(
            car: car, model: model, mesh: level, maps: upload.textures, shadow: shadow, cells: map.cells,
            textures: lightTextures[number])
    }

    private func drawShadow(of lit: LitCar, in group: CarGroup) throws(Failure) {
        lit.textures.bind()
        _ = try program(isShadow: true, macros: lit.car.shadowStrength == 1 ? [] : ["ADJUSTED"], for: lit, in: group)
        setEnabled(GL_CULL_FACE, false)
        setEnabled(GL_BLEND, true)
        glDepthMask(GLboolean(GL_FALSE))
        // At the greatest depth, the shadow passes the depth test only where no car has been drawn.
        glDepthRange(1, 1)
        defer { glDepthRange(0, 1) }
        let steps = group.camera.lens.model == .pinhole ? 1 : Self.shadowSteps
        let corners = lit.shadow.triangles(road: lit.car.bounds.high.z, steps: steps)
        glBindVertexArray(shadowArray)
        UploadedMesh.fill(shadowBuffer, as: GL_ARRAY_BUFFER, with: corners)
        glDrawArrays(GLenum(GL_TRIANGLES), 0, GLsizei(corners.count / 3))
    }

    private func draw(_ pass: Pass, of lit: LitCar, in group: CarGroup) throws(Failure) {
        lit.textures.bind()
        setEnabled(GL_BLEND, pass != .opaque)
        glDepthMask(GLboolean(pass == .glass ? GL_FALSE : GL_TRUE))
        let parts = lit.mesh.mesh.parts.filter {
            pass == .ghost || $0.style.isTranslucent == (pass == .glass) || (pass == .glass && $0.style.maps.marksGlass)
        }
        // The far windows are seen from behind and the near ones from the front, so backs are drawn before fronts.
        for culled in pass == .glass ? [GL_FRONT, GL_BACK] : [GL_BACK] {
            glCullFace(GLenum(culled))
            for part in parts {
                let (style, maps) = (part.style, part.style.maps)
                let features = [
                    ("TRANSLUCENT", pass == .glass),
                    ("MARKED_GLASS", pass != .ghost && maps.marksGlass && !style.isTranslucent),
                ]
                let macros = features.filter(\.1).map(\.0) + maps.macros
                let program = try program(isShadow: false, macros: macros, for: lit, in: group)
                let showsBacks = lit.model.mesh.showsBacks || style.isTranslucent
                setEnabled(GL_CULL_FACE, pass == .glass || !showsBacks)
                program.set(style, of: lit.car, showsBacks: showsBacks)
                for (map, index) in maps.textures { bindTexture(lit.maps[index], unit: map.rawValue) }
                lit.mesh.draw(part)
            }
        }
    }

    /// Makes a shader program current, sets its uniforms for the car, and returns it. Each variant is compiled on first
    /// use.
    private func program(isShadow: Bool, macros: [String], for lit: LitCar, in group: CarGroup) throws(Failure)
        -> Program
    {
        let variant = Program.Variant(isShadow: isShadow, macros: macros + group.camera.lens.macros)
        let program: Program
        if let known = programs[variant] { program = known } else { program = try Program(variant) }
        programs[variant] = program
        if exchange(&current, with: program) !== program { program.use() }
        let held = prepared.updateValue(lit.car.name, forKey: variant)
        if held == nil { program.setLens(of: group) }
        if held != lit.car.name {
            var light = group.light
            // A shadow darkens the footage, whose exposure `light.exposure` does not change.
            if isShadow { light.tone.exposure = 1 }
            program.setLight(on: lit, light: light)
            if isShadow { program.setShadow(of: lit.car) } else { program.setBody(of: lit, light: group.light) }
        }
        return program
    }
}
