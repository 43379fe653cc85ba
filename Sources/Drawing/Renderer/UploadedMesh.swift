import CGraphics
import Models

/// A mesh's buffers in OpenGL.
struct UploadedMesh {
    let mesh: Mesh
    /// For each part, the vertices that its triangles use.
    let vertexRanges: [Range<Int>]
    private let array = generated(by: glGenVertexArrays)
    /// The vertices, all indices, and those that were last kept.
    private let buffers = (0..<3).map { _ in generated(by: glGenBuffers) }

    init(_ mesh: Mesh) {
        self.mesh = mesh
        vertexRanges = mesh.parts.map { part in
            let used = mesh.indices[part.indices]
            return Int(used.min() ?? 0)..<(used.max().map { Int($0) + 1 } ?? 0)
        }
        glBindVertexArray(array)
        Self.fill(buffers[0], as: GL_ARRAY_BUFFER, with: mesh.vertices)
        Self.fill(buffers[1], as: GL_ELEMENT_ARRAY_BUFFER, with: mesh.indices)

        let attributes: [(start: PartialKeyPath<Mesh.Vertex>, count: GLint, type: Int32)] = [
            (\.x, 3, GL_FLOAT), (\.normalX, 3, GL_FLOAT), (\.u, 2, GL_FLOAT), (\.color, 4, GL_UNSIGNED_BYTE),
            (\.finish, 4, GL_UNSIGNED_BYTE),
        ]
        for (location, attribute) in attributes.enumerated() {
            glEnableVertexAttribArray(GLuint(location))
            glVertexAttribPointer(
                GLuint(location), attribute.count, GLenum(attribute.type), attribute.type == GL_FLOAT ? 0 : 1,
                GLsizei(MemoryLayout<Mesh.Vertex>.stride),
                UnsafeRawPointer(bitPattern: MemoryLayout.offset(of: attribute.start) ?? 0))
        }
    }

    /// `kept` are the indices of some of its triangles, when not all need drawing.
    func draw(_ part: Mesh.Part, only kept: [UInt32]?) {
        glBindVertexArray(array)
        if let kept {
            Self.fill(buffers[2], as: GL_ELEMENT_ARRAY_BUFFER, with: kept)
        } else {
            glBindBuffer(GLenum(GL_ELEMENT_ARRAY_BUFFER), buffers[1])
        }
        let range = kept?.indices ?? part.indices
        glDrawElements(
            GLenum(GL_TRIANGLES), GLsizei(range.count), GLenum(GL_UNSIGNED_INT),
            UnsafeRawPointer(bitPattern: range.lowerBound * MemoryLayout<UInt32>.stride))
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
