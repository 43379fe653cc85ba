import Support

extension Command {
    static let doctor = Command(
        name: "doctor", summary: "Says what this computer offers, and how to get what is missing.",
        details: [
            "It tries the OpenGL renderer, the fonts and the encoders, and looks for a display, cameras and GPS "
                + "receivers. It makes no connection. The exit status is 0 when export can work."
        ],
        flags: [.json], examples: ["curbside doctor"]
    ) { arguments in
        let findings = Finding.all
        let lacks = findings.filter { $0.isNeeded && !$0.isPresent }.map(\.topic)
        if arguments.has(.json) {
            let members = findings.map { finding in
                let facts = [
                    ("present", "\(finding.isPresent)"), ("found", Inspection.list(finding.found.map(\.quoted))),
                    ("advice", finding.advice?.quoted ?? "null"),
                ]
                return (finding.topic.lowercased(), Inspection.object(facts))
            }
            try Terminal.output(Inspection.object([("can_export", "\(lacks.isEmpty)")] + members))
        } else {
            try Terminal.output(findings.flatMap(\.lines) + (lacks.isEmpty ? ["", "Export can work."] : []))
        }
        guard lacks.isEmpty else { throw Failure("export cannot work without: \(lacks.joined(separator: ", "))") }
    }
}

extension Finding {
    fileprivate var lines: [String] {
        let facts = (found.isEmpty ? [isNeeded ? "MISSING" : "none"] : found) + (advice?.wrapped(to: 90) ?? [])
        return facts.enumerated().map { row, fact in
            let label = row == 0 ? topic : ""
            return label + String(repeating: " ", count: 11 - label.count) + fact
        }
    }
}
