import CGraphics
import Foundation
import Models
import Support

/// A model's textures in OpenGL, and its mesh at each level of detail that has been needed.
struct UploadedModel {
    private struct Level: Hashable {
        let pixels: Int
        let bends: Bool
    }

    /// The model is retained so that no other model can reuse its object identity.
    let model: Model
    let textures: [GLuint]
    private var meshes: [Level: UploadedMesh] = [:]

    init(_ model: Model) {
        let colors = Set(model.mesh.parts.compactMap { $0.style.maps.textures[.color] })
        self.model = model
        textures = model.mesh.textures.enumerated().map { Self.upload($1, isColor: colors.contains($0)) }
    }

    /// Returns the mesh for a car that is `pixels` long in the picture. If the lens `bends` straight lines, long edges
    /// are split, because the shader distorts only the corners of triangles.
    mutating func mesh(pixels: Double, bends: Bool) -> UploadedMesh {
        // Round the length up to a power of √2, so that there are two levels of detail for each doubling of the length.
        let rounded = Int(exp2(Double((2 * log2(pixels)).rounded(.up).integer(in: 10...40)) / 2))
        let level = Level(pixels: min(rounded, model.mesh.fullDetail), bends: bends)
        if let known = meshes[level] { return known }
        let mesh = model.mesh.simplified(forPixels: level.pixels)
        let uploaded = UploadedMesh(bends ? mesh.subdivided(longestEdge: model.shape.length / 10) : mesh)
        meshes[level] = uploaded
        return uploaded
    }

    /// Deletes the OpenGL objects. A deinitialiser cannot do this, because the context must be current.
    func delete() {
        for mesh in meshes.values { mesh.delete() }
        glDeleteTextures(GLsizei(textures.count), textures)
    }

    /// Colours are stored in sRGB. The other maps hold plain numbers.
    private static func upload(_ image: RGBAImage, isColor: Bool) -> GLuint {
        let (texture, target) = (generated(by: glGenTextures), GLenum(GL_TEXTURE_2D))
        bindTexture(texture, unit: 0)
        uploadTexture(image, format: isColor ? GL_SRGB8_ALPHA8 : GL_RGBA8)
        glGenerateMipmap(target)
        glTexParameteri(target, GLenum(GL_TEXTURE_MIN_FILTER), GL_LINEAR_MIPMAP_LINEAR)
        // Limit the mipmap levels, because smaller ones would blend neighbouring patches of a texture atlas.
        let levels = log2(Double(max(image.size.width, image.size.height)) / 64).integer(in: 0...16)
        glTexParameteri(target, GLenum(GL_TEXTURE_MAX_LEVEL), GLint(levels))
        return texture
    }
}
