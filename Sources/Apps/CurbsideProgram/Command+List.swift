extension Command {
    /// In the order of the help: one to a line.
    static let all: [Command] = [
        .demo,
        .initialise,
        .play,
        .export,
        .join,
        .trace,
        .inspect,
        .sync,
        .calibrate,
        .live,
        .publish,
        .doctor,
        .help,
    ]
}
