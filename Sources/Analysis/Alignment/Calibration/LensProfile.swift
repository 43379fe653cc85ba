import Foundation
import Geometry
import Platform
import Support

/// A measured lens: a Gyroflow lens profile, or an OpenCV calibration in YAML, XML or JSON.
package struct LensProfile: Sendable {
    /// The largest file that is read, in bytes. A real calibration is far smaller.
    private static let largestFile = 4 << 20
    /// A calibration file with no picture size is accepted only if its principal point is near the video's centre. This
    /// is the largest distance allowed, as a fraction of the video's width or height. A larger distance suggests that
    /// the lens was calibrated at another resolution.
    private static let centreTolerance = 0.15
    /// Two aspect ratios are treated as equal if they differ by less than this fraction. The tolerance allows for sizes
    /// that were rounded or padded.
    private static let aspectTolerance = 0.015
    /// The plausible range of picture sizes and focal lengths, in pixels. A value outside this range means that the
    /// file is damaged or uses another unit.
    private static let pixelRange: ClosedRange<Double> = 1...1e6
    /// The largest magnitude of a distortion coefficient. It is the same limit as for `camera.distortion`.
    private static let largestCoefficient = 1000.0

    private let path: String
    private let lens: Lens
    /// The size of the picture that `lens` was calibrated for, in pixels. Nil if the file does not give it.
    private let size: Vector2?
    /// The aspect ratio of the calibration footage's stored frames. It differs from the aspect ratio of `size` if the
    /// footage had non-square pixels.
    private var storedAspect: Double?

    package init(path: String) throws(Failure) {
        let bytes = try Files.read(path, limit: Self.largestFile)
        let text = TextDecoder(sample: bytes).text(of: bytes).trimmingCharacters(in: .whitespacesAndNewlines)
        do throws(Failure) {
            let document: any CalibrationDocument = text.hasPrefix("{") ? try JSONDocument(text) : try Storage(text)
            try self.init(document, path: path)
        } catch {
            throw Failure(path, error.message)
        }
    }

    /// The lens, scaled to the pixels of the upright video. The video may have another resolution than the calibration,
    /// but must have the same aspect ratio.
    package func lens(for video: PixelSize) throws(Failure) -> (lens: Lens, notes: [Note]) {
        let target = Vector2(Double(video.width), Double(video.height))
        guard let size else {
            guard abs(lens.centre.x / target.x - 0.5) < Self.centreTolerance,
                abs(lens.centre.y / target.y - 0.5) < Self.centreTolerance
            else {
                throw Failure(
                    path,
                    "it names no picture size, and its centre is not that of a \(video) video; "
                        + "add image_width and image_height")
            }
            return (lens, [Note.note("it names no picture size, so the video's is assumed").about(path)])
        }
        let aspects = [size.x / size.y, storedAspect].compactMap { $0 }
        guard aspects.contains(where: { abs($0 * target.y / target.x - 1) < Self.aspectTolerance }) else {
            throw Failure(
                path,
                "it is for \(size.x.trimmed())x\(size.y.trimmed()) pictures, and the video is \(video), another shape; "
                    + "use the profile of the mode that it was filmed in, or set the lens keys")
        }
        return (lens.scaled(x: target.x / size.x, y: target.y / size.y), [])
    }

    private init(_ document: any CalibrationDocument, path: String) throws(Failure) {
        func numbers(_ keys: String...) -> [Double] { keys.lazy.map(document.numbers).first { !$0.isEmpty } ?? [] }
        func size(_ numbers: [Double]) -> Vector2? {
            numbers.count == 2 && numbers.allSatisfy(Self.pixelRange.contains) ? Vector2(numbers[0], numbers[1]) : nil
        }
        let isOldStandard = document.numbers("use_opencv_standard") == [1]
        let group = isOldStandard ? "calib_params" : "fisheye_params"
        let isGyroflow = !document.numbers("\(group).camera_matrix").isEmpty

        let matrix = numbers("\(group).camera_matrix", "camera_matrix", "cameraMatrix", "Camera_Matrix", "K", "mtx")
        guard matrix.count == 9 else {
            throw Failure(
                "it has no camera_matrix of 3 by 3 numbers; give a Gyroflow lens profile or an OpenCV calibration file")
        }
        let focal = Vector2(matrix[0], matrix[4])
        var centre = Vector2(matrix[2], matrix[5])
        guard [focal.x, focal.y].allSatisfy(Self.pixelRange.contains), centre.length < Self.pixelRange.upperBound,
            matrix[6...] == [0, 0, 1]
        else {
            throw Failure(
                "its camera_matrix is not of the form [fx, 0, cx, 0, fy, cy, 0, 0, 1] in pixels; calibrate again")
        }
        if let warp = document.text("digital_lens"), !warp.isEmpty {
            throw Failure("the camera's own stretch, \(warp.quoted), is not supported; film in a mode without it")
        }
        let coefficients = numbers(
            "\(group).distortion_coeffs", "distortion_coefficients", "Distortion_Coefficients", "dist_coeffs",
            "distCoeffs", "dist_coeff", "distortion_coeffs", "distortion", "dist", "D")
        let isFisheye = (isGyroflow && !isOldStandard) || document.numbers("fisheye_model") == [1]
        let name = document.text("distortion_model") ?? (isFisheye ? "fisheye" : "brown")

        self.path = path
        self.size =
            size(
                numbers("calib_dimension.w", "image_width", "image_Width", "width")
                    + numbers("calib_dimension.h", "image_height", "image_Height", "height"))
            ?? size(numbers("image_size", "imageSize", "cameraResolution", "resolution", "DIM"))
        // Gyroflow stores the measured principal point, but uses the picture's centre unless the profile is marked
        // asymmetrical. The same is done here.
        if isGyroflow, document.numbers("asymmetrical") != [1], let measured = self.size {
            centre = (measured - Vector2(1, 1)) / 2
        }
        lens = Lens(focal: focal, centre: centre, model: try Self.model(named: name, coefficients))
        storedAspect = size(numbers("orig_dimension.w") + numbers("orig_dimension.h")).map { $0.x / $0.y }
    }

    private static func model(named name: String, _ coefficients: [Double]) throws(Failure) -> Lens.Model {
        guard coefficients.allSatisfy({ abs($0) <= Self.largestCoefficient }) else {
            throw Failure("its distortion coefficients are out of range; calibrate again")
        }
        let k = coefficients + [0, 0, 0, 0, 0]
        func requireAtMost(_ count: Int) throws(Failure) {
            guard k[count...].contains(where: { $0 != 0 }) else { return }
            throw Failure(
                "it has \(coefficients.count) distortion coefficients, and only the first \(count) are supported; "
                    + "calibrate again without the rational and prism terms")
        }
        switch name.lowercased() {
        case "fisheye", "opencv_fisheye", "equidistant":
            try requireAtMost(4)
            return .fisheye(k1: k[0], k2: k[1], k3: k[2], k4: k[3])
        case "brown", "opencv_standard", "plumb_bob", "radtan", "rational_polynomial":
            try requireAtMost(5)
            return k.allSatisfy { $0 == 0 } ? .pinhole : .brown(k1: k[0], k2: k[1], p1: k[2], p2: k[3], k3: k[4])
        default:
            throw Failure(
                "its distortion model, \(name.quoted), is not supported; use OpenCV's standard or fisheye model")
        }
    }
}
