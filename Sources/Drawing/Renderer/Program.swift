import CGraphics
import Geometry
import Support

/// A linked pair of shaders.
final class Program {
    /// Selects either the car shaders or the shadow shaders, and lists the macros that they are compiled with.
    struct Variant: Hashable {
        let isShadow: Bool
        let macros: [String]
    }

    private let name: GLuint
    private var locations: [String: GLint] = [:]

    init(_ variant: Variant) throws(Failure) {
        let head = "#version 330 core\n" + variant.macros.map { "#define \($0)\n" }.joined()
        let light = String(cString: lightSource) + (variant.isShadow ? "" : String(cString: materialSource))
        let vertex =
            String(cString: lensSource) + light
            + String(cString: variant.isShadow ? shadowVertexSource : carVertexSource)
        let fragment = light + String(cString: variant.isShadow ? shadowFragmentSource : carFragmentSource)
        name = glCreateProgram()
        var log = [UInt8](repeating: 0, count: 1000)
        var (length, isGood): (GLsizei, GLint) = (0, 0)
        for (kind, source) in [(GL_VERTEX_SHADER, vertex), (GL_FRAGMENT_SHADER, fragment)] {
            let shader = glCreateShader(GLenum(kind))
            (head + source).withCString { glShaderSource(shader, 1, [$0], nil) }
            glCompileShader(shader)
            if length == 0 { glGetShaderInfoLog(shader, GLsizei(log.count), &length, &log) }
            glAttachShader(name, shader)
            glDeleteShader(shader)
        }
        glLinkProgram(name)
        glGetProgramiv(name, GLenum(GL_LINK_STATUS), &isGood)
        guard isGood == GL_TRUE else {
            if length == 0 { glGetProgramInfoLog(name, GLsizei(log.count), &length, &log) }
            let reason = String(decoding: log.prefix(Int(length)), as: UTF8.self)
            throw Failure("the OpenGL driver refused a shader (\(reason)); update the driver")
        }
        use()
        setTextureUnits()
    }

    func use() { glUseProgram(name) }

    /// Sets a float or vector uniform. It does nothing if this variant has no uniform with that name.
    func set(_ uniform: String, _ values: Double...) {
        let (place, floats) = (location(of: uniform), values.map(Float.init))
        switch floats.count {
        case 1: glUniform1fv(place, 1, floats)
        case 2: glUniform2fv(place, 1, floats)
        case 3: glUniform3fv(place, 1, floats)
        default: glUniform4fv(place, 1, floats)
        }
    }

    /// Sets an array of vectors, which all have three numbers or all have four.
    func set(_ uniform: String, vectors: [[Double]]) {
        let send = vectors.first?.count == 3 ? glUniform3fv : glUniform4fv
        send(location(of: uniform), GLsizei(vectors.count), vectors.joined().map(Float.init))
    }

    func set(_ sampler: String, textureUnit: Int) { glUniform1i(location(of: sampler), GLint(textureUnit)) }

    func set(_ uniform: String, _ vector: Vector3) { set(uniform, vector.x, vector.y, vector.z) }

    func set(_ uniform: String, _ transform: Transform) {
        glUniformMatrix4fv(location(of: uniform), 1, GLboolean(GL_FALSE), transform.columnMajor)
    }

    private func location(of uniform: String) -> GLint {
        if let known = locations[uniform] { return known }
        let location = glGetUniformLocation(name, uniform)
        locations[uniform] = location
        return location
    }
}
