import Platform
import Projects
import Support

extension Arguments {
    /// Loads the scene that the operand and `Flag.scene` give, and shows what was assumed.
    func project() throws -> Project {
        let document = try sceneDocument()
        var project = try ProjectLoader().load(document.settings(), monitor: Terminal.monitor)
        project.inputFiles += [document.path].compactMap { $0 }
        Terminal.show(project.notes)
        return project
    }
}
