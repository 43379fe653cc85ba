extension Command {
    /// Every command, in the order of the help.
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
        .calibrate,
        .live,
        .publish,
        .doctor,
        .help,
    ]
}
