import CFFmpeg
import Support

/// The tags that mark a video as 360°. They are kept in FFmpeg's own form, so that an export can copy them exactly.
package struct Sphere: Equatable, Sendable {
    private let mapping: [UInt8]
    private let stereo: [UInt8]?

    /// Returns nil if the video is not a 360° one.
    init?(_ stream: Stream) {
        func data(_ type: AVPacketSideDataType, atLeast least: Int) -> [UInt8]? {
            var size = 0
            guard let start = cff_side_data(stream, type, &size), size >= least else { return nil }
            return Array(UnsafeBufferPointer(start: start, count: size))
        }
        guard let mapping = data(AV_PKT_DATA_SPHERICAL, atLeast: MemoryLayout<AVSphericalMapping>.size) else {
            return nil
        }
        (self.mapping, stereo) = (mapping, data(AV_PKT_DATA_STEREO3D, atLeast: MemoryLayout<AVStereo3D>.size))
        // Newer releases of FFmpeg also report a spherical mapping for an iPhone's spatial video, which is not 360°.
        if projection == "rectilinear" { return nil }
    }

    /// Whether each frame is a single picture of the whole sphere, with longitude along x and latitude along y.
    package var isEquirectangular: Bool { spoken == "equirectangular" }

    /// A description for users, such as `equirectangular` or `cubemap, in stereo`.
    package var spoken: String {
        let isStereo = stereo?.withUnsafeBytes { $0.loadUnaligned(as: AVStereo3D.self).type != AV_STEREO3D_2D }
        return projection + (isStereo == true ? ", in stereo" : "")
    }

    var fields: AVSphericalMapping { mapping.withUnsafeBytes { $0.loadUnaligned(as: AVSphericalMapping.self) } }

    private var projection: String { String(cString: av_spherical_projection_name(fields.projection)) }

    func tag(_ stream: Stream) {
        cff_set_side_data(stream, AV_PKT_DATA_SPHERICAL, mapping, mapping.count)
        if let stereo { cff_set_side_data(stream, AV_PKT_DATA_STEREO3D, stereo, stereo.count) }
    }
}
