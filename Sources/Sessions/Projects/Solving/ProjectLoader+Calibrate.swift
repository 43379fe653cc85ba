import Alignment
import Foundation
import Geometry
import Planning
import Platform
import SceneFile
import Settings
import Support

/// The settings that put cars on their marks.
package struct Calibration: Sendable {
    package let changes: [(key: SettingKey, value: Double)]
    /// The mean distance between a mark and its car, in pixels.
    package let errorBefore: Double
    package let errorAfter: Double
    /// How many marks could be used.
    package let markCount: Int
    package let notes: [Note]
}

extension ProjectLoader {
    /// Fits what the marks can determine of the mounting and the focal length. It always waits for the picture's analysis.
    package func calibrate(_ document: SceneDocument, marks: [Mark], monitor: Monitor = Monitor()) throws -> Calibration
    {
        func trial(_ changes: [(key: SettingKey, value: Double)]) throws -> Trial {
            var document = document
            for (key, value) in changes { document.set(key, to: .number(value)) }
            let sources = try sources(document.settings(), monitor: monitor)
            return try Trial(changes, project(from: sources, waits: true, monitor: monitor), marks: marks)
        }
        let before = try trial([])
        var fit = MountingFit(before.sightings, inputs: before.inputs)
        var (latest, best) = (before, Trial?.none)
        // The picture's attitude depends on the lens and the mounting, so the fit is repeated until it stays put.
        for _ in 0..<(before.usesPicture ? 8 : 1) {
            let changes = fit.changes(in: latest.inputs)
            if changes.elementsEqual(latest.changes, by: { $0.key == $1.key && abs($0.value - $1.value) < 0.006 }) {
                break
            }
            latest = try trial(changes)
            if latest.error < best?.error ?? .infinity { best = latest }
            fit = MountingFit(latest.sightings, inputs: latest.inputs, fitted: fit.fitted)
        }
        let after = best ?? latest
        return Calibration(
            changes: after.changes, errorBefore: before.error, errorAfter: after.error,
            markCount: before.sightings.count, notes: after.notes(fitted: fit.fitted, of: marks))
    }
}

/// A scene with some settings changed, set against the marks.
private struct Trial {
    let changes: [(key: SettingKey, value: Double)]
    let inputs: SolverInputs
    let usesPicture: Bool
    let sightings: [MountingFit.Sighting]

    init(_ changes: [(key: SettingKey, value: Double)], _ project: Project, marks: [Mark])
        throws(Failure)
    {
        (self.changes, inputs) = (changes, project.sources.solverInputs)
        usesPicture = project.scene.cameraTrack.camera(at: project.timeRange.lowerBound).method == .picture
        let (times, names) = (project.video.frameTimes, project.scene.drivers.map(\.name))
        for mark in marks {
            guard times.indices.contains(mark.frame) else {
                throw Failure("a mark is on frame \(mark.frame), and the video's frames are 0 to \(times.count - 1)")
            }
            guard names.contains(mark.driver) else {
                let known = names.isEmpty ? "has no driver" : "has only " + names.map(\.quoted).joined(separator: ", ")
                throw Failure("a mark is for the driver \(mark.driver.quoted), and the scene \(known)")
            }
        }
        sightings = marks.compactMap { mark in
            let placement = project.scene.placement(at: times[mark.frame])
            guard let car = placement.drivers.first(where: { $0.name == mark.driver })?.car, car.ground.length > 0
            else { return nil }
            return MountingFit.Sighting(
                mark, ground: car.ground, camera: placement.camera, mounting: project.settings.camera.mounting)
        }
        guard !sightings.isEmpty else {
            throw Failure("no mark is on a frame where both the rider and its driver have a fix; mark other frames")
        }
    }

    /// A car behind the camera counts as a whole picture away.
    private var errors: [Double] {
        sightings.map { $0.error ?? hypot(Double(inputs.size.width), Double(inputs.size.height)) }
    }

    var error: Double { errors.reduce(0, +) / Double(sightings.count) }

    func notes(fitted: [MountingFit.Unknown], of marks: [Mark]) -> [Note] {
        var notes: [Note] = []
        if sightings.count < marks.count {
            notes.append(.warning("left out \((marks.count - sightings.count).counted("mark")) where a log has no fix"))
        }
        let hasProfile = inputs.settings.camera.profile != nil
        let open = [
            fitted.contains(.roll) ? nil : "the roll", fitted.contains(.focal) || hasProfile ? nil : "the lens",
        ]
        .compactMap { $0 }
        if !open.isEmpty {
            notes.append(
                .note(
                    "the marks do not determine \(open.joined(separator: " or ")); "
                        + "add marks with the car far to the left and to the right"))
        }
        let limit = max(5 * (errors.median ?? 0), Double(inputs.size.width) / 100)
        let strays = zip(sightings, errors).filter { $1 > limit }.map { String($0.0.mark.frame) }
        if !strays.isEmpty {
            notes.append(
                .warning("check the marks that stay far off: frame \(strays.prefix(10).joined(separator: ", "))"))
        } else if error > Double(inputs.size.width) / 50 {
            notes.append(
                .warning(
                    "no mounting fits all the marks; check video.offset with `curbside sync`, and camera.height. "
                        + "A receiver that is metres off needs driver.NAME.shift"))
        }
        return notes
    }
}

extension MountingFit {
    /// Rounded as a scene file should hold them. The lens is given by the keys that the scene already uses.
    fileprivate func changes(in inputs: SolverInputs) -> [(key: SettingKey, value: Double)] {
        var changes: [(key: SettingKey, value: Double)] = [
            ("camera.yaw", mounting.heading.signed.degrees), ("camera.pitch", mounting.pitch.signed.degrees),
        ]
        if fitted.contains(.roll) { changes.append(("camera.roll", mounting.roll.signed.degrees)) }
        let camera = inputs.settings.camera
        if fitted.contains(.focal), camera.fx == nil, camera.fy == nil {
            let middle = Vector2(Double(inputs.size.width - 1), Double(inputs.size.height - 1)) / 2
            let span = Lens(focal: lens.focal, centre: middle, model: lens.model).fieldOfView(width: inputs.size.width)
            changes.append(("camera.fov", max(span.degrees, 1)))
        } else if fitted.contains(.focal) {
            if camera.fx != nil { changes.append(("camera.fx", lens.focal.x.clamped(to: 1...1e6))) }
            if camera.fy != nil { changes.append(("camera.fy", lens.focal.y.clamped(to: 1...1e6))) }
        }
        return changes.map { ($0.key, ($0.value * 1000).rounded() / 1000) }
    }
}
