import Foundation
import Live
import LogFormats
import Platform
import Projects
import SceneFile
import Settings
import Support
import Tracks

extension Command {
    private static let speed = Flag("--speed", value: "N", help: "Send the log N times as fast as it was driven.")
    private static let sender = Flag(
        "--as", value: "NAME", help: "Name the driver in each event; \"rider\" sends the rider's position.")
    private static let account = Flag("--scene", value: "SCENE", help: "Take the pusher keys from this scene.")

    static let publish = Command(
        name: "publish", summary: "Sends a log to a Pusher channel at its own pace, as a driver's phone would.",
        details: [
            "Any log that Curbside reads will do. The channel is the one that the pusher keys name, and the app's "
                + "secret comes from the environment variable \(PusherAccount.secretVariable). Fixes that would exceed "
                + "the service's ten events a second are skipped."
        ],
        operands: Operands(name: "LOG", count: 1...1), flags: [account, .set, speed, sender],
        examples: [
            "curbside publish friend.gpx --scene pickup.toml",
            "curbside publish lap.csv --set pusher.key=KEY --set pusher.cluster=eu --speed 2 --as van",
        ]
    ) { arguments in
        let (path, pace) = (arguments.operands[0], try arguments.number(speed, in: 0.01...1000) ?? 1)
        let overrides = try arguments.overrides()
        let document =
            try arguments.value(account).map { try SceneDocument(path: $0, overrides: overrides) }
            ?? SceneDocument(overrides: overrides)
        let settings = try document.settings()
        arguments.warnOfKeys(
            in: overrides, outside: SettingKey.logReading + ["pusher"], because: "publish only reads a log and sends it"
        )
        let subject = arguments.value(sender).map { $0 == "rider" ? Subject.rider : .driver($0) }
        let secret = ProcessInfo.processInfo.environment[PusherAccount.secretVariable]
        let publisher = try Publisher(PusherAccount(settings.pusher, secret: secret), speed: pace, as: subject)

        // Read the log with the scene's settings for the sender, such as its column names.
        let name = subject?.driverName ?? settings.drivers.first?.name ?? SettingKey.anyName
        let source = subject == .rider ? settings.rider.source : settings[driver: name].source
        let log = try readLog(at: path, source: source, as: subject, in: settings)
        Terminal.show(log.notes)
        let monitor = Terminal.monitor
        monitor.requireOrderlyStop()
        let outcome = try publisher.publish(log.fixes, monitor: monitor)
        let losses = [(outcome.skipped, "skipped to keep the pace"), (outcome.refused, "refused by the server")]
        let remarks = losses.filter { $0.0 > 0 }.map { "; \($0) \($1)" }.joined()
        Terminal.say("Sent \(outcome.sent) of \(log.fixes.count.counted("fix", "fixes"))\(remarks).")
    }

    /// Reads the log to send. If the log is a recording with several tracks, the track that `subject` names is used. If
    /// `subject` is nil and the recording has exactly one driver, that driver's track is used. Otherwise the first
    /// track is used.
    private static func readLog(
        at path: String, source: SourceSettings, as subject: Subject?, in settings: SceneSettings
    )
        throws -> Log
    {
        func read(_ role: LogOptions.Role) throws -> Log {
            try ProjectLoader().log(at: path, source: source, role: role, in: settings).log
        }
        if let subject { return try read(subject.driverName.map(LogOptions.Role.driver) ?? .rider) }
        return try Files.isRegular(path) ? (try? read(.driver(SettingKey.anyName))) ?? read(.any) : read(.any)
    }
}
