import Foundation
import TestSupport
import Testing

struct DoctorTests {
    @Test func itFindsWhatTheTestsThemselvesUse() throws {
        let outcome = try curbside(["doctor", "--json"])
        let report = try #require(jsonLines(outcome.output).first)
        func found(_ topic: String) -> String? { ((report[topic] as? [String: Any])?["found"] as? [String])?.joined() }
        #expect(outcome.status == 0)
        #expect(report["can_export"] as? Bool == true)
        #expect(found("opengl")?.isEmpty == false)
        #expect(found("encoders")?.contains("libx264") == true)
        #expect(found("fonts")?.hasPrefix("Inter") == true)
        #expect(found("display") == "")
        #expect(found("cameras") != nil)
        #expect(found("receivers") != nil)
    }

    @Test func withoutOpenGLItFailsAndSaysWhatToInstall() throws {
        let scratch = Scratch()
        let outcome = try curbside(
            ["doctor"], environment: ["__EGL_VENDOR_LIBRARY_FILENAMES": scratch.path("none.json")])
        #expect(outcome.status == 1)
        #expect(outcome.output.contains("libegl-mesa0"))
        #expect(outcome.errors.contains("OpenGL"))
    }
}
