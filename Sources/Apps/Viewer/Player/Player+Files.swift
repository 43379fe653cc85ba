import Foundation
import Platform
import SceneFile
import Settings
import Support
import Video

/// Saves the scene, and opens files that are dropped on the window.
extension Player {
    /// Saves the scene. If it has no file, or only a temporary one, a new file is created.
    func save() throws {
        let before = editor.values
        defer { carryAOverSave(from: before) }
        if let keepAs, let path = editor.document.path {
            let folder = FreeName.forFile(stem: keepAs, ending: "")
            do {
                try FileManager.default.copyItem(atPath: Paths.folder(of: path), toPath: folder)
            } catch {
                throw Failure(Paths.resolved(folder), "cannot be written; start Curbside in a folder of your own")
            }
            try editor.move(toCopy: Paths.joined(folder, Paths.name(of: path)))
            self.keepAs = nil
        }
        if editor.document.path == nil {
            try editor.save(as: freePath(ending: ".toml"))
        } else if editor.document.hasUnsavedChanges {
            try editor.save()
        }
        guard let path = editor.document.path else { return }
        load()
        watch.accept(path)
        message = Message(text: "Saved " + Paths.resolved(path))
        announce(.note("saved " + Paths.resolved(path)))
    }

    /// Opens the scene at `next`, or quits if `next` is nil. If there are unsaved changes, the user is asked first.
    func leave(opening next: String?) {
        guard !hasUnsavedWork else { return ask(.saveChanges(scene: name, opening: next)) }
        attempt { try leaveAtOnce(opening: next) }
    }

    func leaveAtOnce(opening next: String?) throws {
        guard let next else {
            isFinished = true
            return
        }
        editor = try SceneEditor(SceneDocument(path: next))
        (keepAs, fileProblem, marks, calibration, clockMatch) = (nil, nil, [], nil, nil)
        exportPath = freePath(ending: "-export.mp4")
        load()
        message = Message(text: "Opened " + name)
    }

    func open(_ path: String, as kind: DroppedFile) throws {
        switch kind {
        case .scene: leave(opening: path)
        case .log: ask(.whoseLog(path: path))
        case .motionLog: try use(path, as: "rider.motion")
        case .lensProfile: try use(path, as: "camera.profile")
        case .streets: try use(path, as: "map.osm")
        case .video: try use(path, as: "video.file")
        case .model:
            guard let driver = chosenDriver?.name else {
                throw Failure(path, "a model needs a driver; drop a log first")
            }
            // Remove the settings that described the model that is being replaced.
            try edit { editor in
                for field in ["node", "forward", "up"] { try editor.unset(.driver(driver, field)) }
            }
            try use(path, as: .driver(driver, "model"))
        }
    }

    func open(log path: String, asRiders: Bool) throws {
        guard !asRiders else { return try use(path, as: "rider.log") }
        let name = FreeName.forDriver(withLog: path, among: editor.settings.drivers.map(\.name))
        try use(path, as: .driver(name, "log"))
        perform(.chooseDriver(name))
    }

    /// Returns an unused path. It is beside the scene file and named after it. If the scene has no file, the path is in
    /// `folder` and named after the video.
    func freePath(ending: String) -> String {
        let besideScene = editor.document.path.map { Paths.joined(Paths.folder(of: $0), Paths.stem(of: $0)) }
        let afterVideo = Paths.joined(folder, Paths.stem(of: project.video.files.first ?? "scene"))
        return FreeName.forFile(stem: keepAs ?? besideScene ?? afterVideo, ending: ending)
    }

    func use(_ path: String, as key: SettingKey) throws {
        try edit { try $0.set(key, to: .text(path)) }
        message = Message(text: "\(Paths.name(of: path)) is now \(key). Ctrl+Z takes it back.")
    }
}
