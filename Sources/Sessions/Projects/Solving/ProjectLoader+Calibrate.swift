import Alignment
import Geometry
import Planning
import Platform
import SceneFile
import Settings
import Support
import World

/// The camera settings that were estimated from the picture and from any marks.
package struct Calibration: Sendable {
    /// The mean distances between the marks and their cars, in pixels.
    package struct Errors: Sendable {
        /// How many marks could be used.
        package let count: Int
        package let before: Double
        package let after: Double
        /// The mean error when each mark in turn is left out of the fit. Nil if there is only one mark.
        package let heldOut: Double?
    }

    package let changes: [Assignment]
    /// The errors at the marks, or nil if there are no marks.
    package let errors: Errors?
    package let notes: [Note]
}

extension ProjectLoader {
    /// Finds the lens, the mounting and the height from the picture, and then fits any remaining values to the marks.
    /// It always waits for the video analysis.
    package func calibrate(_ given: SceneDocument, marks: [Mark], monitor: Monitor = Monitor()) throws -> Calibration {
        // Ignore the saved marks and the boxes, because they would move the cars onto the marks whatever the camera's
        // settings.
        var document = given
        let ownMarks = try given.settings().drivers.map { SettingKey.driver($0.name, "marks") }
        for key in ["marks.file", "detections.file"] + ownMarks { document.set(key, to: nil) }
        func project(_ changes: [Assignment], without unset: [SettingKey] = []) throws -> Project {
            var document = document
            for key in unset { document.set(key, to: nil) }
            for change in changes { document.set(change.key, to: change.value) }
            return try self.project(from: sources(document.settings(), monitor: monitor), waits: true, monitor: monitor)
        }
        let stated = try document.settings().camera
        let focalKeys: [SettingKey] = ["camera.fov", "camera.fx", "camera.fy"]
        guard !marks.isEmpty else {
            let free = try project([Assignment("camera.attitude", .text("picture"))], without: focalKeys)
            guard case let changes = free.findings(for: stated), !changes.isEmpty else {
                throw Failure(
                    "the picture shows neither the lens nor the mounting, as the camera hardly moves; give --marks")
            }
            let open = free.solve?.report.focalDeviation == nil && free.sources.soughtLens.isAssumed
            return Calibration(
                changes: changes, errors: nil,
                notes: open ? [.note("the picture does not show the lens; it needs a turn or two")] : [])
        }

        let before = try Trial(project([]), marks: marks)
        // Prefer the mounting that the solve found from the direction of travel, if there is one. It is far more
        // accurate than a fit to the marks, which depends on another car's GPS positions.
        let isAimed = before.project.solve?.track.foundMounting != nil
        let free = isAimed ? try project([], without: focalKeys) : nil
        let found = free?.findings(for: stated) ?? []
        var latest = isAimed ? try Trial(project(found), changes: found, marks: marks) : before
        let prior = MountingFit.Prior(
            mounting: latest.project.settings.camera.mounting, lens: latest.project.scene.lens,
            yawSpread: .degrees(isAimed ? 0.3 : before.project.prior.kind == .fixed ? 180 : 4),
            tiltSpread: .degrees(isAimed ? 0.3 : 4))
        // Do not fit a lens that is already known. A lens profile, for example, is far more accurate than marks placed
        // by hand.
        let lens = before.project.scene.lens
        let isLensKnown =
            stated.profile != nil || lens.stretch != nil || lens.model == .equirectangular
            || free?.solve?.report.focalDeviation != nil
        let size = before.project.scene.size
        var fit = MountingFit(
            latest.cars, prior: prior, size: size, optional: (isAimed ? [] : [.roll]) + (isLensKnown ? [] : [.focal]))
        // The solve depends on the lens and the mounting, so the fit is repeated until it converges.
        for _ in 0..<(before.project.solve == nil ? 1 : 6) {
            let lens = fit.fitted.contains(.focal) ? Assignment.focalLength(of: fit.lens, size: size, like: stated) : []
            let changes =
                (isAimed ? found : Assignment.mounting(fit.mounting, withRoll: fit.fitted.contains(.roll))) + lens
            if changes == latest.changes { break }
            latest = try Trial(project(changes), changes: changes, marks: marks)
            fit = MountingFit(
                latest.cars, prior: prior, size: size, optional: Array(fit.fitted.dropFirst(2)), insists: true)
        }
        let open =
            (isAimed || fit.fitted.contains(.roll) ? [] : ["the roll"])
            + (isLensKnown || fit.fitted.contains(.focal) ? [] : ["the lens"])
        return Calibration(
            changes: latest.changes,
            errors: .init(
                count: before.cars.count, before: before.error, after: latest.error, heldOut: fit.heldOutError),
            notes: latest.notes(leavingOpen: open, of: marks))
    }
}

/// A scene with some settings changed, and its errors at the marks.
private struct Trial {
    let project: Project
    let changes: [Assignment]
    let cars: [MountingFit.MarkedCar]

    init(_ project: Project, changes: [Assignment] = [], marks: [Mark]) throws(Failure) {
        (self.project, self.changes) = (project, changes)
        try Mark.check(marks, drivers: project.scene.drivers.map(\.name), frameCount: project.video.frameTimes.count)
        cars = marks.compactMap { mark in
            let placement = project.scene.placement(at: project.video.frameTimes[mark.frame])
            guard let car = placement.drivers.first(where: { $0.name == mark.driver })?.car, car.ground.length > 0
            else { return nil }
            return MountingFit.MarkedCar(
                mark, at: placement.instant, ground: car.ground, camera: placement.camera,
                mounting: project.settings.camera.mounting)
        }
        guard !cars.isEmpty else {
            throw Failure("no mark is on a frame where both the rider and its driver have a fix; mark other frames")
        }
    }

    private var width: Double { Double(project.scene.size.width) }
    /// The error at each mark, in pixels. A car behind the camera is given an error equal to the picture's width.
    private var errors: [Double] { cars.map { $0.error ?? width } }
    var error: Double { errors.reduce(0, +) / Double(cars.count) }

    func notes(leavingOpen open: [String], of marks: [Mark]) -> [Note] {
        var notes: [Note] = []
        if cars.count < marks.count {
            notes.append(.warning("left out \((marks.count - cars.count).counted("mark")) where a log has no fix"))
        }
        if !open.isEmpty {
            notes.append(
                .note(
                    "the marks do not determine \(open.joined(separator: " or ")); add marks with the car far to the left and to the right"
                ))
        }
        let limit = max(5 * (errors.median ?? 0), width / 100)
        let strays = zip(cars, errors).filter { $1 > limit }.map { String($0.0.mark.frame) }
        if !strays.isEmpty {
            notes.append(
                .warning("check the marks that stay far off: frame \(strays.prefix(10).joined(separator: ", "))"))
        } else if error > width / 200 {
            notes.append(
                .note(
                    "what is left is more likely the receivers' error than the camera's; set marks.file to move the cars "
                        + "onto these marks, and check video.offset with `curbside sync`"))
        }
        return notes
    }
}
