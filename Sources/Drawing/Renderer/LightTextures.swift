import CGraphics
import Models
import Planning
import Support

/// The textures that light one car in one frame. They take the texture units after those of the material's maps.
final class LightTextures {
    /// The samplers' names in the shaders, in the order of their units.
    static let samplers = ["shadowMap", "blurredShadowMap", "surroundings", "blurredSurroundings", "seenSunMap"]
    static let firstUnit = Mesh.Map.allCases.count
    /// The blurred surroundings have this many columns. A cell is then as wide as the reflection of satin paint.
    private static let blurredColumns = 16

    /// The radiance that a full byte stands for in the pictures of the surroundings.
    private(set) var brightest: Float = 1
    private let names = samplers.map { _ in generated(by: glGenTextures) }
    private var radiance: [Float] = []

    func fill(with map: ShadowMap, surroundings: Surroundings) {
        upload(map.image, to: 0, wrapping: GL_CLAMP_TO_EDGE)
        // Beyond the border, which is black, the car blocks no light.
        upload(map.blurred, to: 1, wrapping: GL_CLAMP_TO_BORDER)
        upload(surroundings.shadeOnRoad, to: 4)
        guard exchange(&radiance, with: surroundings.radiance) != radiance else { return }
        brightest = brightestRadiance(radiance, radiance.count)
        for (index, block) in [(2, 1), (3, Surroundings.columns / Self.blurredColumns)] {
            let size = PixelSize(width: Surroundings.columns / block, height: Surroundings.rows / block)
            var image = RGBAImage(size: size)
            encodeRadiance(radiance, brightest, &image.bytes, Int32(size.width), Int32(size.height), Int32(block))
            upload(image, to: index, wrapping: GL_REPEAT)
        }
    }

    func bind() {
        for (index, name) in names.enumerated() { bindTexture(name, unit: Self.firstUnit + index) }
    }

    private func upload(_ map: SunMap, to index: Int) {
        select(index, wrapping: GL_CLAMP_TO_EDGE)
        glPixelStorei(GLenum(GL_UNPACK_ALIGNMENT), 1)
        glTexImage2D(
            GLenum(GL_TEXTURE_2D), 0, GL_R8, GLsizei(map.count), GLsizei(map.count), 0, GLenum(GL_RED),
            GLenum(GL_UNSIGNED_BYTE), map.cells)
    }

    private func upload(_ image: RGBAImage, to index: Int, wrapping: Int32) {
        select(index, wrapping: wrapping)
        uploadTexture(image, format: GL_RGBA8)
    }

    /// Binds one texture, ready to be filled. A texture that repeats does so only across, as the surroundings do.
    private func select(_ index: Int, wrapping: Int32) {
        let target = GLenum(GL_TEXTURE_2D)
        bindTexture(names[index], unit: Self.firstUnit + index)
        glTexParameteri(target, GLenum(GL_TEXTURE_MIN_FILTER), GL_LINEAR)
        glTexParameteri(target, GLenum(GL_TEXTURE_WRAP_S), wrapping)
        glTexParameteri(target, GLenum(GL_TEXTURE_WRAP_T), wrapping == GL_REPEAT ? GL_CLAMP_TO_EDGE : wrapping)
    }
}

extension Surroundings {
    /// The real shade that the footage shows where the car's shadow is drawn.
    var shadeOnRoad: SunMap { seenSunMap ?? sunMap }
}
