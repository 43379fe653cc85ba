import Export

extension Command {
    private static let joinOutput = Flag(
        "--output", short: "-o", value: "OUT", isRequired: true, help: "The video to write: .mp4, .mov, .mkv or .webm.")

    static let join = Command(
        name: "join", summary: "Joins the shards of an exported video, without encoding again.",
        details: [
            "The parts come from `export --shard K/N`, and may be named in any order. A missing, repeated or damaged "
                + "part is refused, as is one from another scene or with other flags."
        ],
        operands: Operands(name: "PART...", count: 1...Int.max), flags: [joinOutput, .force],
        examples: ["curbside join part-1.mp4 part-2.mp4 -o out.mp4"]
    ) { arguments in
        let join = try Join(parts: arguments.operands)
        let output = try arguments.required(joinOutput)
        Terminal.say(try join.write(to: output, replaces: arguments.has(.force), monitor: Terminal.monitor).summary)
    }
}
