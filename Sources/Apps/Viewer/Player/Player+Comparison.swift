import Projects
import Settings
import Support

/// The state of an A/B comparison. A is a snapshot of earlier settings, which is shown beside B, the current settings.
struct Comparison {
    var editor: SceneEditor
    var project: Project
    /// Whether `project` must be reloaded. That is so if the snapshot was taken during a load, or if one of the
    /// project's files has changed.
    var isStale: Bool
    var loading: Job<Project>?
    /// The divider's position, as a fraction of the picture's width. A is shown to the left of the divider.
    var share = 0.5

    var isSettled: Bool { !isStale && loading == nil }
}

extension Player {
    /// The keys whose values differ between A and B, sorted by name.
    var differences: [SettingKey] {
        guard let held = comparison?.editor else { return [] }
        let (a, b) = (held.values, editor.values)
        return Set(a.keys).union(b.keys).filter { a[$0] != b[$0] }.sorted { $0.description < $1.description }
    }

    func holdAsA() throws {
        guard loadProblem == nil else { throw Failure("these settings cannot be shown, and so cannot be held as A") }
        let share = comparison?.share ?? 0.5
        dropA()
        comparison = Comparison(editor: editor, project: project, isStale: !isProjectCurrent, share: share)
        message = Message(text: "These settings are now A. Change any, and drag the divider to compare.")
    }

    func dropA() {
        comparison.take()?.loading?.cancel()
        heldRevision += 1
    }

    func returnToA() throws {
        guard let held = comparison?.editor else { throw Failure("no settings are held as A; press a to hold these") }
        guard !differences.isEmpty else { return }
        try edit { try $0.setAll(to: held.values) }
        message = Message(text: "Back at A's settings. Ctrl+Z returns to B's.")
    }

    /// Reloads A if it is out of date. Returns true if the window needs redrawing.
    func updateComparison() -> Bool {
        guard let held = comparison else { return false }
        // Wait until B's video analysis has ended. Loading A any sooner would run the same analysis twice.
        if held.isStale, !loading.isBusy, loader.pictureProgress == nil, pictureRevision == loader.pictureRevision {
            held.loading?.cancel()
            comparison?.isStale = false
            comparison?.loading = nil
            guard project.settings != held.editor.settings || loadProblem != nil else { return showAsA(project) }
            comparison?.loading = Job(wake: wake) { [settings = held.editor.settings] monitor in
                try ProjectLoader(alwaysFindsLaps: true).load(settings, overlap: .optional, monitor: monitor)
            }
            return false
        }
        guard let outcome = held.loading?.outcome else { return false }
        comparison?.loading = nil
        do {
            return showAsA(try outcome.get())
        } catch {
            message = Message(text: "A stays as it was: \(error)", isError: true)
            return true
        }
    }

    /// Call this after B has been reloaded. Both sides are drawn over the same frames, so A is dropped if the footage
    /// changes.
    func compareWithNewProject() {
        guard let held = comparison else { return }
        let (a, b) = (held.project.video, project.video)
        let isAlike = a.size == b.size && a.frameTimes == b.frameTimes
        if !isAlike || held.editor.settings.video.files != editor.settings.video.files {
            dropA()
            message = Message(text: "A was dropped, because the footage has changed")
        } else if held.isStale, project.settings == held.editor.settings {
            showAsA(project)
        }
    }

    /// Updates A after a save, because the first save rewrites the scene's paths. `before` is B's values from before
    /// the save. Wherever A had the same value as B, A gets B's new value.
    func carryAOverSave(from before: SceneEditor.Values) {
        guard var values = comparison?.editor.values else { return }
        let after = editor.values
        for key in Set(before.keys).union(after.keys) where values[key] == before[key] { values[key] = after[key] }
        var held = editor
        if before != after, (try? held.setAll(to: values)) != nil { comparison?.editor = held }
    }

    @discardableResult
    private func showAsA(_ loaded: Project) -> Bool {
        comparison?.project = loaded
        heldRevision += 1
        return true
    }
}
