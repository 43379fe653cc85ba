import CGraphics
import Support

/// The framebuffer that cars are drawn in.
final class Canvas {
    private let framebuffer = generated(by: glGenFramebuffers)
    private let color = generated(by: glGenRenderbuffers)
    private let depth = generated(by: glGenRenderbuffers)
    private var capacity = PixelSize(width: 0, height: 0)

    /// The maximum width and height of the framebuffer, in pixels.
    let limit: Int

    init() {
        var side: GLint = 0
        glGetIntegerv(GLenum(GL_MAX_RENDERBUFFER_SIZE), &side)
        limit = Int(side)
    }

    /// Clears the framebuffer, runs `draw`, and returns the pixels. The top row is at y = -1 in clip space.
    func picture(size: PixelSize, draw: () throws(Failure) -> Void) throws(Failure) -> RGBAImage {
        guard max(size.width, size.height) <= limit else {
            throw Failure("this OpenGL driver draws at most \(limit) pixels a side; give a smaller --size")
        }
        glBindFramebuffer(GLenum(GL_FRAMEBUFFER), framebuffer)
        reserve(size)
        glViewport(0, 0, GLsizei(size.width), GLsizei(size.height))
        glDepthMask(GLboolean(GL_TRUE))
        glClear(GLbitfield(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT))
        try draw()
        var image = RGBAImage(size: size)
        glReadPixels(
            0, 0, GLsizei(size.width), GLsizei(size.height), GLenum(GL_RGBA), GLenum(GL_UNSIGNED_BYTE), &image.bytes)
        return image
    }

    /// Resizes the buffer. It shrinks as well as grows, because the time to clear it depends on its whole size.
    private func reserve(_ size: PixelSize) {
        let fits = capacity.width >= size.width && capacity.height >= size.height
        if fits, capacity.width * capacity.height <= size.width * size.height * 5 / 4 + 20000 { return }
        capacity = PixelSize(width: min((size.width + 31) & ~31, limit), height: min((size.height + 31) & ~31, limit))
        for (buffer, format, slot) in [
            (color, GL_RGBA8, GL_COLOR_ATTACHMENT0), (depth, GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT),
        ] {
            glBindRenderbuffer(GLenum(GL_RENDERBUFFER), buffer)
            glRenderbufferStorage(
                GLenum(GL_RENDERBUFFER), GLenum(format), GLsizei(capacity.width), GLsizei(capacity.height))
            glFramebufferRenderbuffer(GLenum(GL_FRAMEBUFFER), GLenum(slot), GLenum(GL_RENDERBUFFER), buffer)
        }
    }
}
