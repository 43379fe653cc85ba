import Geometry
import Support
import TestSupport
import Testing

@testable import Alignment

struct LensProfileTests {
    private let scratch = Scratch()
    private static let brown = Lens.Model.brown(k1: -0.25, k2: 0.1, p1: 0.001, p2: -0.002, k3: 0.01)

    private func lens(_ text: String, width: Int = 1920, height: Int = 1080) throws -> Lens {
        try LensProfile(path: scratch.write("lens", text)).lens(for: PixelSize(width: width, height: height)).lens
    }

    private static func gyroflow(_ extra: String = "", coefficients: String = "0.05, 0.02, -0.01, 0.004") -> String {
        """
        {"name": "A camera", "frame_readout_time": null, \(extra) "calib_dimension": {"w": 3840, "h": 2160},
         "fisheye_params": {"RMS_error": 0.6, "radial_distortion_limit": null, "distortion_coeffs": [\(coefficients)],
         "camera_matrix": [[1800.0, 0.0, 1910.5], [0.0, 1802, 1090.5], [0.0, 0.0, 1.0]]}}
        """
    }

    @Test func aGyroflowProfileIsScaledToTheVideo() throws {
        let model = Lens.Model.fisheye(k1: 0.05, k2: 0.02, k3: -0.01, k4: 0.004)
        let expected = Lens(focal: Vector2(900, 901), centre: Vector2(959.5, 539.5), model: model)
        #expect(try lens(Self.gyroflow()) == expected)
        #expect(try lens("\u{FEFF}" + Self.gyroflow(#""distortion_model": null, "digital_lens": null,"#)) == expected)
        #expect(try lens(Self.gyroflow(#""asymmetrical": false,"#)) == expected)
        #expect(try lens(Self.gyroflow(#""asymmetrical": true,"#)).centre == Vector2(955, 545))
        let standard = Self.gyroflow(
            #""distortion_model": "opencv_standard","#, coefficients: "-0.25, 0.1, 0.001, -0.002, 0.01, 0, 0, 0")
        #expect(try lens(standard).model == Self.brown)
    }

    @Test(arguments: ["yml", "xml", "json"])
    func readsWhatOpenCVWrites(suffix: String) throws {
        let path = scratch.path("lens." + suffix)
        try run([Repository.python, Repository.path("Tests/Fixtures/opencv_oracle.py"), "write", path])
        let lens = try LensProfile(path: path).lens(for: PixelSize(width: 1920, height: 1080)).lens
        #expect(lens == Lens(focal: Vector2(1400, 1402), centre: Vector2(950, 545), model: Self.brown))
    }

    @Test func readsAPlainYAMLCalibration() throws {
        let text = """
            image_width: 1920
            image_height: 1080
            camera_name: front
            camera_matrix:
              rows: 3
              cols: 3
              data: [700, 0, 961, 0, 700, 539, 0, 0, 1]
            distortion_model: equidistant
            distortion_coefficients:
              rows: 1
              cols: 4
              data: [0.1, 0, 0, 0]
            """
        let expected = Lens(
            focal: Vector2(700, 700), centre: Vector2(961, 539), model: .fisheye(k1: 0.1, k2: 0, k3: 0, k4: 0))
        #expect(try lens(text) == expected)
        #expect(try lens(text.replacing("\n", with: "\r\n")) == expected)
    }

    @Test func aProfileWithNoSizeMustBeCentredOnTheVideo() throws {
        let text = #"{"mtx": [[900, 0, 955], [0, 900, 541], [0, 0, 1]], "dist": [[0, 0, 0, 0, 0]]}"#
        #expect(try lens(text) == Lens(focal: Vector2(900, 900), centre: Vector2(955, 541)))
        #expect(throws: Failure.self) { try lens(text, width: 3840, height: 2160) }
    }

    @Test(arguments: [
        (gyroflow().replacing("2160", with: "2880"), "is for 3840x2880 pictures"),
        (gyroflow(#""distortion_model": "poly5","#), "\"poly5\", is not supported"),
        (gyroflow(#""digital_lens": "gopro_superview","#), "\"gopro_superview\", is not supported"),
        (
            gyroflow(#""distortion_model": "opencv_standard","#, coefficients: "0, 0, 0, 0, 0, 0.1, 0, 0"),
            "8 distortion"
        ),
        (gyroflow(coefficients: "1e300, 0, 0, 0"), "out of range"),
        (gyroflow().replacing("1800.0", with: "-3"), "not of the form"),
        (String(gyroflow().prefix(100)), "not valid JSON"),
        ("{}", "no camera_matrix"),
        ("<opencv_storage><camera_matrix", "no Gyroflow lens profile"),
        ("a: " + String(repeating: "[", count: 100_000), "no Gyroflow lens profile"),
        ("\0\u{1}binary", "no Gyroflow lens profile"),
    ])
    func aFaultNamesTheFileAndTheCause(text: String, cause: String) throws {
        let failure = try #require(throws: Failure.self) { try lens(text) }
        #expect(failure.message.hasPrefix(scratch.path("lens")))
        #expect(failure.message.contains(cause))
    }
}
