import CGraphics
import Geometry
import Models
import Planning
import Support

/// Draws cars and their shadows with OpenGL. Its context must be current whenever it is called.
final class CarRenderer {
    /// The shortest edge of a shadow's outline, in pixels. The outline is soft, so it needs no finer steps.
    private static let shadowStep = 6.0

    let name = String(cString: glGetString(GLenum(GL_RENDERER)))
    let isSoftware: Bool
    private let canvas = Canvas()
    private let shadowArray = generated(by: glGenVertexArrays)
    private let shadowBuffer = generated(by: glGenBuffers)
    private let mirrored = generated(by: glGenTextures)
    /// The image that is currently in the texture of the surroundings.
    private var surroundings: RGBAImage?
    private var programs: [Program.Variant: Program] = [:]
    /// `current` is the shader program in use. `prepared` lists the programs whose uniforms have already been set for
    /// the current group.
    private var current: (variant: Program.Variant, program: Program)?
    private var prepared: Set<Program.Variant> = []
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
        glVertexAttribPointer(0, 4, GLenum(GL_FLOAT), 0, 0, nil)
    }

    func sprite(of group: CarGroup, models: [String: Model], effort: DrawingDetail) throws(Failure) -> Sprite {
        for (key, upload) in uploads where !models.values.contains(where: { $0 === upload.model }) {
            uploads.removeValue(forKey: key)?.delete()
        }
        (current, prepared) = (nil, [])
        if let image = group.surroundings, exchange(&surroundings, with: image) != image { upload(surroundings: image) }
        let sampling = Sampling(group, effort: effort, longestSide: canvas.limit)
        let samples = try canvas.picture(size: sampling.canvasSize) { () throws(Failure) in
            setEnabled(GL_CLIP_DISTANCE0, group.camera.lens.model != .pinhole)
            // Draw opaque cars from near to far, so that hidden pixels are not shaded. Next, draw the shadows beneath
            // them. Last, draw translucent cars from far to near, so that each is visible through the cars in front of
            // it.
            let cars = group.cars.sorted { $0.worldFromModel.origin.length < $1.worldFromModel.origin.length }
            func drawBody(of car: DrawnCar) throws(Failure) {
                guard let model = models[car.name], group.bodies[car.name] != nil else { return }
                try draw(car, model: model, in: group, effort: effort)
            }
            for car in cars where car.opacity >= 1 { try drawBody(of: car) }
            try drawShadows(of: group, effort: effort)
            for car in cars.reversed() where car.opacity < 1 { try drawBody(of: car) }
        }
        return Sprite(rect: group.rect, image: sampling.resolve(samples))
    }

    /// Uploads the image to the second texture unit. A reduced copy is enough, because reflections in paint are
    /// blurred.
    private func upload(surroundings image: RGBAImage) {
        let (width, height, target) = (Int32(image.size.width / 4), Int32(image.size.height / 4), GLenum(GL_TEXTURE_2D))
        var small = [UInt8](repeating: 0, count: 4 * Int(width * height))
        shrinkPixels(image.bytes, &small, width, height, 4, 4)
        glActiveTexture(GLenum(GL_TEXTURE1))
        glBindTexture(target, mirrored)
        glTexImage2D(target, 0, GL_RGBA8, width, height, 0, GLenum(GL_RGBA), GLenum(GL_UNSIGNED_BYTE), small)
        glTexParameteri(target, GLenum(GL_TEXTURE_MIN_FILTER), GL_LINEAR)
        for way in [GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T] { glTexParameteri(target, GLenum(way), GL_CLAMP_TO_EDGE) }
        glActiveTexture(GLenum(GL_TEXTURE0))
    }

    private func drawShadows(of group: CarGroup, effort: DrawingDetail) throws(Failure) {
        let shown = group.cars.filter { !$0.shadows.isEmpty }
        guard !shown.isEmpty else { return }
        let program = try program(isShadow: true, macros: [], for: group)
        setEnabled(GL_DEPTH_TEST, false)
        setEnabled(GL_CULL_FACE, false)
        setEnabled(GL_BLEND, true)
        glBlendFunc(GLenum(GL_ONE_MINUS_DST_ALPHA), GLenum(GL_ONE))
        defer { glBlendFunc(GLenum(GL_ONE), GLenum(GL_ONE_MINUS_SRC_ALPHA)) }
        glBindVertexArray(shadowArray)
        for car in shown {
            program.set("worldFromModel", car.worldFromModel)
            let longest = group.camera.lens.model == .pinhole ? .infinity : car.bounds.size.x / 10
            let shortest = Self.shadowStep * car.bounds.size.x / (group.pixelLength(of: car) * effort.detail)
            for shadow in car.shadows {
                let corners = shadow.triangles(ground: car.bounds.high.z, shortestEdge: shortest, longestEdge: longest)
                program.set("fade", shadow.strength)
                UploadedMesh.fill(shadowBuffer, as: GL_ARRAY_BUFFER, with: corners)
                glDrawArrays(GLenum(GL_TRIANGLES), 0, GLsizei(corners.count / 4))
            }
        }
    }

    private func draw(_ car: DrawnCar, model: Model, in group: CarGroup, effort: DrawingDetail)
        throws(Failure)
    {
        var upload = uploads[ObjectIdentifier(model)] ?? UploadedModel(model)
        let level = upload.mesh(
            pixels: group.pixelLength(of: car) * effort.detail, bends: group.camera.lens.model != .pinhole)
        uploads[ObjectIdentifier(model)] = upload
        setEnabled(GL_DEPTH_TEST, true)
        setEnabled(GL_CULL_FACE, !model.mesh.showsBacks)

        // A translucent car is first drawn only to the depth buffer, so that the second pass colours only the surfaces
        // nearest the camera.
        let isGhost = car.opacity < 1
        var dressed: Program?
        for isColored in isGhost ? [false, true] : [true] {
            let writes = GLboolean(isColored ? GL_TRUE : GL_FALSE)
            glColorMask(writes, writes, writes, writes)
            for part in level.parts {
                let isTranslucent = part.style.isTranslucent && !isGhost
                let features = [
                    ("TEXTURED", part.style.texture != nil), ("HOLES", part.style.hasHoles),
                    ("TRANSLUCENT", isTranslucent), ("MIRRORS_FOOTAGE", group.surroundings != nil),
                ]
                let program = try program(isShadow: false, macros: features.filter(\.1).map(\.0), for: group)
                if program !== dressed { program.set(car, model: model, light: group.light) }
                dressed = program
                let turn = part.style.wheel?.turn(afterRolling: car.rolled) ?? .identity
                program.set("worldFromModel", car.worldFromModel * turn)
                setEnabled(GL_BLEND, isColored && (isGhost || isTranslucent))
                glDepthMask(GLboolean(isTranslucent ? GL_FALSE : GL_TRUE))
                if let texture = part.style.texture { glBindTexture(GLenum(GL_TEXTURE_2D), upload.textures[texture]) }
                level.draw(part)
            }
        }
    }

    /// Makes a shader program current, sets its uniforms for the group, and returns it. Each variant is compiled on
    /// first use.
    private func program(isShadow: Bool, macros: [String], for group: CarGroup) throws(Failure) -> Program {
        let variant = Program.Variant(isShadow: isShadow, macros: macros + group.camera.lens.macros)
        if let current, current.variant == variant { return current.program }
        let program: Program
        if let known = programs[variant] { program = known } else { program = try Program(variant) }
        (programs[variant], current) = (program, (variant, program))
        program.use()
        if prepared.insert(variant).inserted {
            program.setLens(of: group)
            program.setSurroundings(of: group)
        }
        return program
    }
}
