import Platform
import Projects
import Support

extension Arguments {
    /// Loads the scene that the operand and `Flag.scene` give, and shows what was assumed.
    func project() throws -> Project {
        let project = try project(analysesPicture: true)
        Terminal.show(project.notes)
        return project
    }

    /// With `findsLaps`, the scene has the rider's laps even if it does not use them.
    func project(analysesPicture: Bool, findsLaps: Bool = false) throws -> Project {
        let document = try sceneDocument()
        let (settings, loader, monitor) = (
            try document.settings(), ProjectLoader(alwaysFindsLaps: findsLaps), Terminal.monitor
        )
        var project =
            try analysesPicture
            ? loader.load(settings, monitor: monitor) : loader.loadFromLogs(settings, monitor: monitor)
        project.inputFiles += [document.path].compactMap { $0 }
        return project
    }
}
