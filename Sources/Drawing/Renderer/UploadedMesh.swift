import CGraphics
import Models

/// A mesh's buffers in OpenGL.
struct UploadedMesh {
    let mesh: Mesh
    private let array = generated(by: glGenVertexArrays)
    /// The vertices and the indices.
    private let buffers = (0..<2).map { _ in generated(by: glGenBuffers) }

    init(_ mesh: Mesh) {
        self.mesh = mesh
        glBindVertexArray(array)
        Self.fill(buffers[0], as: GL_ARRAY_BUFFER, with: mesh.vertices)
        Self.fill(buffers[1], as: GL_ELEMENT_ARRAY_BUFFER, with: mesh.indices)

        let attributes: [(start: PartialKeyPath<Mesh.Vertex>, count: GLint, type: Int32)] = [
            (\.x, 3, GL_FLOAT), (\.normalX, 3, GL_FLOAT), (\.color, 4, GL_UNSIGNED_BYTE),
            (\.finish, 4, GL_UNSIGNED_BYTE), (\.openFront, 4, GL_UNSIGNED_BYTE), (\.uv, 4, GL_FLOAT),
            (\.uv, 4, GL_FLOAT),
        ]
        for (location, attribute) in attributes.enumerated() {
            // An attribute holds at most four numbers, so the last one is the second half of the texture coordinates.
            let skipped = location == attributes.count - 1 ? 4 * MemoryLayout<Float>.size : 0
            glEnableVertexAttribArray(GLuint(location))
            glVertexAttribPointer(
                GLuint(location), attribute.count, GLenum(attribute.type), attribute.type == GL_FLOAT ? 0 : 1,
                GLsizei(MemoryLayout<Mesh.Vertex>.stride),
                UnsafeRawPointer(bitPattern: (MemoryLayout.offset(of: attribute.start) ?? 0) + skipped))
        }
    }

    func draw(_ part: Mesh.Part) {
        glBindVertexArray(array)
        glDrawElements(
            GLenum(GL_TRIANGLES), GLsizei(part.indices.count), GLenum(GL_UNSIGNED_INT),
            UnsafeRawPointer(bitPattern: part.indices.lowerBound * MemoryLayout<UInt32>.stride))
    }

    func delete() {
        glDeleteVertexArrays(1, [array])
        glDeleteBuffers(GLsizei(buffers.count), buffers)
    }

    static func fill<Element>(_ buffer: GLuint, as target: Int32, with elements: [Element]) {
        glBindBuffer(GLenum(target), buffer)
        elements.withUnsafeBytes { glBufferData(GLenum(target), $0.count, $0.baseAddress, GLenum(GL_STATIC_DRAW)) }
    }
}
