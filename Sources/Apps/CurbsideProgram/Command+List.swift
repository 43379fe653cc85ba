extension Command {
    /// Every command, in the order in which the help lists them.
    static let all: [Command] = [
        .demo,
        .initialise,
        .play,
        .export,
        .join,
        .laps,
        .trace,
        .inspect,
        .sync,
        .detect,
        .calibrate,
        .live,
        .publish,
        .doctor,
        .help,
    ]
}
