import Export
import Platform
import Projects
import Support
import Video

extension Command {
    private static let with = Flag(
        "--with", value: "COLUMNS", isRepeatable: true,
        help: "Add columns, separated by commas: "
            + Trace.Extra.allCases.map { "\($0) (\($0.help))" }.joined(separator: ", ") + ".")
    private static let traceOutput = Flag(
        "--output", short: "-o", value: "FILE", help: "Write to a file, in place of standard output.")

    static let trace = Command(
        name: "trace", summary: "Prints where each car is in each frame, as CSV.",
        details: [
            "The columns are \(Trace.columns.joined(separator: ", ")). Distances are in metres and angles in degrees. "
                + "u and v are the pixel of the ground under the car, from the centre of the top left pixel. state is "
                + "visible, offscreen, behind or no-fix."
        ],
        operands: .scene, flags: Flag.scene + [from, to, with, traceOutput, .force],
        examples: [
            "curbside trace drive.toml > trace.csv", "curbside trace lap.toml --with gap",
            "curbside trace drive.toml --from 2 --to 6 --with world,lens,hidden -o trace.csv",
        ]
    ) { arguments in
        let extras = try arguments.values(with).flatMap { $0.split(separator: ",") }.map { name in
            guard let extra = Trace.Extra(rawValue: String(name.filter { $0 != " " })) else {
                let names = Trace.Extra.allCases.map(\.rawValue).joined(separator: ", ")
                throw UsageError("--with takes \(names), not \(String(name).quoted)")
            }
            return extra
        }
        let (start, end) = try (arguments.time(from), arguments.time(to))
        let output = arguments.value(traceOutput).flatMap { $0 == "-" ? nil : $0 }
        let replaces = output != nil && arguments.has(.force)
        if let output, output.hasSuffix("/") {
            throw UsageError("trace writes one file, and \(output.quoted) names a folder")
        }
        // If the output file already exists, check it before the video analysis, which can take minutes.
        if let output, Files.exists(output) {
            try arguments.project(analysesPicture: false).outputGuard(replaces: replaces).check([output])
        }
        let project = try arguments.project()
        let (frames, monitor) = (try project.video.frames(from: start, to: end), Terminal.monitor)
        let trace = Trace(project, extras: extras)
        guard let output else { return try trace.write(frames, monitor: monitor, to: Terminal.output) }

        let outputGuard = project.outputGuard(replaces: replaces)
        monitor.requireOrderlyStop()
        let file = try PendingFile(output, guardedBy: outputGuard)
        try trace.write(frames, monitor: monitor, to: file.write(lines:))
        try outputGuard.requireVacancy(output)
        try file.commit()
        Terminal.say("Wrote \(output): \(frames.count.counted("frame")).")
    }
}
