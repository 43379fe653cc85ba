import CurbsideAR
import Foundation
import Geometry
import Planning
import Platform
import Projects
import Settings
import Support
import Video
import World

extension Export {
    /// Writes the constants that an app needs, and test vectors. The file is meant to be shipped, so it has no name,
    /// path, real place or date.
    func writeTuning(monitor: Monitor) throws -> Outcome {
        let (scene, times) = (project.scene, project.video.frameTimes)
        guard !scene.drivers.isEmpty else {
            throw Failure(options.output, "the scene has no driver; add one with --driver or driver.NAME.log")
        }
        let (first, last) = (scene.clock.instant(at: times[frames.lowerBound]), times[frames.upperBound - 1])
        let span = first...max(first, scene.clock.instant(at: last))
        let camera = scene.cameraTrack.camera(at: first)
        let settings = settingsForApp(at: first)
        guard let drive = TestDrive(in: project, during: span, keepsAltitudes: settings.placement.ground == .logged)
        else {
            throw Failure(options.output, "the rider and a driver never both have a fix, so there are no test vectors")
        }

        let values = Tuning.keys.compactMap { key in
            settings.effectiveValue(of: key).map { "\("\(key)".quoted): \($0)" }
        }
        let focal = camera.lens.focal.x / Double(min(camera.size.width, camera.size.height))
        let hasOutlines = settings.effectiveValue(of: "scale.measure") == ScaleSettings.Measure.seen.settingValue
        let constants = [
            "\"format\": \(Tuning.format)", "\"settings\": " + Self.block(values, in: "{}"),
            "\"focal_length\": " + focal.trimmed(),
            "\"cars\": "
                + Self.block(scene.drivers.map { Self.entry(for: $0.shape, hasOutline: hasOutlines) }, in: "[]"),
        ]
        // The vectors are computed from the text, so they agree with the rounded constants that an app will read.
        let tuning = try Tuning(json: Data(Self.block(constants, in: "{}").utf8))
        let expected = drive.expectedRows(with: tuning)
        guard expected.contains(where: { $0.contains("tracking".quoted) }) else {
            throw Failure(
                options.output,
                "an app would drop every fix and show no car; check that placement.latency is under filter.age")
        }
        let test = [
            "\"car\": \(drive.car)", "\"fixes\": " + Self.block(drive.fixRows, in: "[]"),
            "\"expected\": " + Self.block(expected, in: "[]"),
        ]
        let text = Self.block(constants + ["\"test\": " + Self.block(test, in: "{}")], in: "{}") + "\n"

        try monitor.checkCancelled()
        monitor.requireOrderlyStop()
        let output = try PendingFile(options.output, guardedBy: outputGuard)
        try output.write(Array(text.utf8))
        try outputGuard.requireVacancy(options.output)
        try output.commit()
        notesOnApp.forEach(monitor.note)
        let contents = "\(values.count) constants, \(scene.drivers.count.counted("car")) and the test vectors"
        return Outcome(frameCount: 0, summary: "Wrote \(options.output): \(contents).")
    }

    /// The scene's settings, with what was measured filled in, and with what needs the future replaced as `curbside
    /// live` would replace it.
    private func settingsForApp(at instant: Instant) -> SceneSettings {
        let scene = project.scene
        var settings = scene.settings
        if let solved = scene.road as? SolvedRoad {
            settings.camera.height = solved.cameraHeight
        } else if let flat = scene.road as? FlatRoad {
            settings.camera.height = flat.elevation(of: scene.cameraTrack.camera(at: instant), at: instant)
        }
        settings.given.insert("camera.height")
        if settings.placement.ground != .logged { settings.placement.ground = .flat }
        if settings.placement.motion != .tween { settings.placement.motion = .live }
        return settings
    }

    /// Says where an app's picture will differ from this scene's.
    private var notesOnApp: [Note] {
        let scene = project.scene
        var texts: [String] = []
        if [.smooth, .linear].contains(scene.settings.placement.motion) {
            texts.append("an app cannot use fixes that have not arrived; placement.motion = \"live\" shows its view")
        }
        if scene.settings.placement.motion == .tween {
            texts.append("an app glides as this scene does, but its headings come only from the fixes so far")
        }
        if scene.road is SolvedRoad || scene.road is PathRoad {
            texts.append("an app does not know the road ahead, so the tuning has flat ground")
        }
        return texts.map(Note.note)
    }

    private static func entry(for shape: CarShape, hasOutline: Bool) -> String {
        let foot = Vector3(shape.bounds.centre.xy, shape.bounds.high.z)
        let points = shape.outline.map { Rotation.nodeFromBody * ($0 - foot) }.map { jsonList([$0.x, $0.y, $0.z]) }
        let sides = [("length", shape.length), ("width", shape.width), ("height", shape.height)]
        let outline = hasOutline ? [("outline", "[" + points.joined(separator: ", ") + "]")] : []
        return jsonObject(sides.map { ($0, $1.trimmed()) } + outline)
    }

    /// Writes JSON members or elements one to a line, between a pair of brackets.
    private static func block(_ rows: [String], in brackets: String) -> String {
        let body = rows.joined(separator: ",\n").replacing("\n", with: "\n  ")
        return "\(brackets.prefix(1))\n  \(body)\n\(brackets.suffix(1))"
    }
}

func jsonList(_ numbers: [Double]) -> String { "[" + numbers.map { $0.trimmed() }.joined(separator: ", ") + "]" }
