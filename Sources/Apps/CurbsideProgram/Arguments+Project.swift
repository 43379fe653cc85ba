import Platform
import Projects
import Settings
import Support

extension Arguments {
    /// Loads the scene given by the operand and the `Flag.scene` flags, and prints the loader's notes and warnings.
    func project() throws -> Project {
        let project = try project(analysesPicture: true)
        Terminal.show(project.notes)
        return project
    }

    /// Loads the scene without printing its notes. `changes` are applied last, so they override all other settings.
    func project(analysesPicture: Bool, loader: ProjectLoader = ProjectLoader(), changes: [Assignment] = []) throws
        -> Project
    {
        let document = try sceneDocument(changes: changes)
        let (settings, monitor) = (try document.settings(), Terminal.monitor)
        var project =
            try analysesPicture
            ? loader.load(settings, monitor: monitor) : loader.loadFromLogs(settings, monitor: monitor)
        project.inputFiles += [document.path].compactMap { $0 }
        return project
    }
}
