import Geometry
import Planning
import Platform
import Projects
import Support
import Tracks
import Video

extension Command {
    private static let with = Flag(
        "--with", value: "COLUMNS", isRepeatable: true,
        help: "Add columns, separated by commas: color (the footage's mean), address (from map.osm), gap (seconds "
            + "since the driver passed the rider's spot).")

    static let trace = Command(
        name: "trace", summary: "Prints where each car is in each frame, as CSV.",
        details: [
            "The columns are \(Trace.columns.joined(separator: ", ")). Distances are in metres and angles in degrees. "
                + "u and v are the pixel of the ground under the car, from the centre of the top left pixel. state is "
                + "visible, offscreen, behind or no-fix."
        ],
        operands: .scene, flags: Flag.scene + [with],
        examples: ["curbside trace drive.toml > trace.csv", "curbside trace lap.toml --with gap"]
    ) { arguments in
        let extras = try arguments.values(with).flatMap { $0.split(separator: ",") }.map { name in
            guard let extra = Trace.Extra(rawValue: String(name.filter { $0 != " " })) else {
                throw UsageError("--with takes color, address and gap, not \(String(name).quoted)")
            }
            return extra
        }
        try Trace(project: arguments.project(), extras: extras).print()
    }
}

private struct Trace {
    enum Extra: String { case color, address, gap }

    static let columns = [
        "frame", "time", "driver", "state", "distance", "bearing", "heading", "scale", "u", "v", "camera_heading",
        "camera_pitch", "camera_roll",
    ]

    let project: Project
    let extras: [Extra]

    func print() throws {
        let (video, scene, monitor) = (project.video, project.scene, Terminal.monitor)
        if scene.drivers.isEmpty { Terminal.show(.warning("the scene has no driver, so there are no rows")) }
        if extras.contains(.address), scene.settings.map.osm == nil {
            Terminal.show(.warning("map.osm is not set, so every address is empty"))
        }
        let footage = extras.contains(.color) ? ObservedFootage(video) : nil
        var lines = [(Self.columns + extras.map(\.rawValue)).joined(separator: ",")]
        for (index, time) in video.frameTimes.enumerated() {
            let color = try footage?.meanColor(ofFrame: index)
            lines += rows(frame: index, scene.placement(at: time), color: color)
            guard lines.count >= 200 else { continue }
            try Terminal.output(lines)
            lines = []
            try monitor.checkCancelled()
            monitor.progress("Tracing", Double(index) / Double(video.frameTimes.count))
        }
        try Terminal.output(lines)
        Terminal.show(footage?.notes ?? [])
    }

    private func rows(frame: Int, _ placement: Placement, color: Color?) -> [String] {
        let attitude = placement.camera.attitude
        let camera = [compass(attitude.heading), attitude.pitch.degrees.fixed(4), attitude.roll.degrees.fixed(4)]
        return zip(project.scene.drivers, placement.drivers).map { driver, placed in
            let car = placed.car
            let own: [String?] = [
                String(frame), placement.videoTime.seconds.fixed(6), driver.name.csvField,
                car?.visibility.rawValue ?? "no-fix", car?.distance.fixed(3), car.map { compass($0.bearing) },
                car?.pose.heading.map(compass), car?.scale.fixed(4), car?.pixel?.x.fixed(3), car?.pixel?.y.fixed(3),
            ]
            let added: [String?] = extras.map {
                switch $0 {
                case .color: color?.hex
                case .address: placed.whereabouts.pose.flatMap { project.scene.address(at: $0.coordinate) }?.csvField
                case .gap: (placed.gap ?? project.scene.gap(to: driver, at: placement.instant))?.seconds.fixed(3)
                }
            }
            return (own + camera + added).map { $0 ?? "" }.joined(separator: ",")
        }
    }

    /// The angle's degrees, from 0 up to but never 360.
    private func compass(_ angle: Angle) -> String {
        let text = angle.positive.degrees.fixed(4)
        return text == "360.0000" ? "0.0000" : text
    }
}
