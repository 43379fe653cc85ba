import CGraphics
import Support

/// An OpenGL 3.3 core context that needs no display. Destroying the context frees every OpenGL object that was created
/// in it.
final class GLContext {
    private let display: EGLDisplay
    private let context: EGLContext

    /// Creates the context on a GPU if one is available, and otherwise on Mesa's software renderer.
    init() throws(Failure) {
        var devices = [EGLDeviceEXT?](repeating: nil, count: 16)
        let count = Int(hardwareDevices(&devices, Int32(devices.count)))
        let platforms =
            devices.prefix(count).map { (EGL_PLATFORM_DEVICE_EXT, $0) } + [(EGL_PLATFORM_SURFACELESS_MESA, nil)]
        let attributes = [
            EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
            EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE,
        ]
        for (platform, device) in platforms {
            // A display is shared by the whole process, so it is never terminated.
            guard let display = eglGetPlatformDisplay(EGLenum(platform), device, nil),
                eglInitialize(display, nil, nil) == EGL_TRUE, eglBindAPI(EGLenum(EGL_OPENGL_API)) == EGL_TRUE,
                let context = eglCreateContext(display, nil, nil, attributes)
            else { continue }
            (self.display, self.context) = (display, context)
            return
        }
        throw Failure(
            "OpenGL 3.3 is not available through EGL; install your GPU's driver, or Mesa's software renderer "
                + "(on Debian, libegl-mesa0 and libgl1-mesa-dri)")
    }

    deinit { eglDestroyContext(display, context) }

    /// Makes the context current on this thread while `work` runs.
    func use<Result>(_ work: () throws(Failure) -> Result) throws(Failure) -> Result {
        eglBindAPI(EGLenum(EGL_OPENGL_API))
        guard eglMakeCurrent(display, nil, nil, context) == EGL_TRUE else {
            throw Failure("OpenGL cannot be used on this thread (EGL error 0x\(String(eglGetError(), radix: 16)))")
        }
        defer { eglMakeCurrent(display, nil, nil, nil) }
        let result = try work()
        switch Int32(glGetError()) {
        case GL_NO_ERROR: return result
        case GL_OUT_OF_MEMORY: throw Failure("the graphics memory ran out; use a smaller picture or a simpler model")
        case let code: throw Failure("OpenGL failed with error 0x\(String(code, radix: 16)); run curbside doctor")
        }
    }
}

/// Makes one object with a `glGen` function.
func generated(by generate: (GLsizei, UnsafeMutablePointer<GLuint>?) -> Void) -> GLuint {
    var name: GLuint = 0
    generate(1, &name)
    return name
}

func setEnabled(_ capability: Int32, _ isOn: Bool) {
    if isOn { glEnable(GLenum(capability)) } else { glDisable(GLenum(capability)) }
}

func bindTexture(_ name: GLuint, unit: Int) {
    glActiveTexture(GLenum(GL_TEXTURE0) + GLenum(unit))
    glBindTexture(GLenum(GL_TEXTURE_2D), name)
}

/// Fills the texture that was bound last.
func uploadTexture(_ image: RGBAImage, format: Int32) {
    glTexImage2D(
        GLenum(GL_TEXTURE_2D), 0, format, GLsizei(image.size.width), GLsizei(image.size.height), 0, GLenum(GL_RGBA),
        GLenum(GL_UNSIGNED_BYTE), image.bytes)
}
