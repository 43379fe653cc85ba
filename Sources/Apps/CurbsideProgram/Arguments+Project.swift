import Platform
import Projects
import Settings
import Support

extension Arguments {
    /// Loads the scene that the operand and `Flag.scene` give, and shows what was assumed.
    func project() throws -> Project {
        let project = try project(analysesPicture: true)
        Terminal.show(project.notes)
        return project
    }

    /// `changes` are made to the scene after all else.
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
