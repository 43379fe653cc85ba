import Alignment
import Projects
import SceneFile
import Settings
import Support

extension Command {
    private static let marks = Flag(
        "--marks", value: "CSV", isRequired: true, help: "Where cars really are: columns frame, driver, u and v.")

    static let calibrate = Command(
        name: "calibrate", summary: "Fits the camera's mounting and focal length to marked points.",
        details: [
            "A mark is the pixel of the ground under the middle of a real car, as u and v are in trace. Other columns "
                + "are ignored. One mark gives yaw and pitch. Marks far apart in the picture also give the roll and "
                + "the focal length. Run sync first, because a wrong clock looks like a wrong camera."
        ],
        operands: .scene, flags: [marks] + Flag.scene + [.write],
        examples: ["curbside calibrate drive.toml --marks marks.csv --write"]
    ) { arguments in
        let document = try arguments.writableDocument()
        let marks = try Mark.read(arguments.required(marks), drivers: document.settings().drivers.map(\.name))
        let fit = try ProjectLoader().calibrate(document, marks: marks, monitor: Terminal.monitor)
        try Terminal.output(
            fit.changes.map { "\($0.key) = \($0.value.trimmed())" } + [
                "Mean error over \(fit.markCount.counted("mark")): "
                    + "\(fit.errorBefore.fixed(2)) px before, \(fit.errorAfter.fixed(2)) px after."
            ])
        Terminal.show(fit.notes)
        if arguments.has(.write) { try document.write(fit.changes) }
    }
}
