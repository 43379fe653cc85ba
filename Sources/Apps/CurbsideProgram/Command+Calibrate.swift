import Alignment
import Projects
import SceneFile
import Settings
import Support

extension Command {
    private static let marks = Flag(
        "--marks", value: "CSV", help: "Where cars really are: columns frame, driver, u and v.")

    static let calibrate = Command(
        name: "calibrate", summary: "Finds the camera's lens, mounting and height, from the picture and any marks.",
        details: [
            "Without marks, the footage must contain a turn or two. A mark is the pixel of the ground under "
                + "the middle of a real car, like u and v in the output of trace. Other columns are ignored. Marks "
                + "give the camera's direction when the picture cannot, as for a stationary camera. Marks that are "
                + "far apart also give the roll and the focal length. A mark on a nearby car counts for little, "
                + "since its receiver may be metres off. Run sync first, because a wrong clock looks like a wrong "
                + "camera."
        ],
        operands: .scene, flags: [marks] + Flag.scene + [.write],
        examples: ["curbside calibrate drive.toml --write", "curbside calibrate drive.toml --marks marks.csv --write"]
    ) { arguments in
        let document = try arguments.writableDocument()
        let marks = try arguments.value(marks).map {
            try Mark.read($0, drivers: document.settings().drivers.map(\.name))
        }
        let fit = try ProjectLoader().calibrate(document, marks: marks ?? [], monitor: Terminal.monitor)
        try Terminal.output(fit.changes.map { "\($0.key) = \($0.value)" } + (fit.errors?.lines ?? []))
        Terminal.show(fit.notes)
        if arguments.has(.write) { try document.write(fit.changes) }
    }
}

extension Calibration.Errors {
    fileprivate var lines: [String] {
        [
            "Mean error over \(count.counted("mark")): \(before.fixed(2)) px before, \(after.fixed(2)) px after.",
            heldOut.map { "A mark that is left out of the fit is \($0.fixed(2)) px off: expect that in other frames." }
                ?? "One mark cannot check its own fit; add another to learn what to expect in other frames.",
        ]
    }
}
