import Geometry
import Planning
import Platform
import Projects
import Renderer
import Settings
import Support
import Tracks
import Video
import World

/// Where each car is in each frame, as a CSV table.
package struct Trace {
    /// Columns that are added on request.
    package enum Extra: String, CaseIterable, Sendable {
        case color, address, gap, world, lens, hidden, error

        package var help: String {
            switch self {
            case .color: "the footage's mean"
            case .address: "from map.osm"
            case .gap: "seconds since the driver passed the rider's spot"
            case .world: columns.joined(separator: ", ") + "; speed is in m/s"
            case .lens: columns.joined(separator: ", ")
            case .hidden: "the share of the car that obstacles hide, from 0 to 1"
            case .error: "the radius in metres within which the real car lies 19 times in 20"
            }
        }

        var columns: [String] {
            switch self {
            case .world: ["latitude", "longitude", "speed", "camera_latitude", "camera_longitude"]
            case .lens: ["fx", "fy", "cx", "cy"]
            default: [rawValue]
            }
        }
    }

    package static let columns = [
        "frame", "time", "driver", "state", "distance", "bearing", "heading", "scale", "u", "v", "camera_heading",
        "camera_pitch", "camera_roll",
    ]

    private let project: Project
    private let extras: [Extra]

    /// If `extras` lists the same column twice, the column is written only once.
    package init(_ project: Project, extras: [Extra]) {
        self.project = project
        self.extras = extras.enumerated().filter { extras.firstIndex(of: $1) == $0 }.map(\.element)
    }

    /// Passes the header and the rows to `output`, in batches of lines.
    package func write(_ frames: Range<Int>, monitor: Monitor, to output: ([String]) throws -> Void) throws {
        let (video, scene) = (project.video, project.scene)
        notes.forEach(monitor.note)
        // The decoder is opened only if a column needs it.
        let (footage, observer) = (DecodedFootage(video), FrameObserver(project))
        let renderer = extras.contains(.hidden) ? try Renderer() : nil
        renderer?.models = project.models
        var lines = [(Self.columns + extras.flatMap(\.columns)).joined(separator: ",")]
        for index in frames {
            let time = video.frameTimes[index]
            let hidden = try renderer.map { renderer -> [String: Double] in
                let seen = try footage.observations(ofFrame: index, by: [observer], size: video.size)[0]
                let plans = scene.plansOfSingleCars(at: time, observations: seen)
                return try plans.compactMapValues { try renderer.hiddenShare(in: $0) }
            }
            let color = extras.contains(.color) ? try footage.meanColor(ofFrame: index) : nil
            lines += rows(frame: index, scene.placement(at: time), color: color, hidden: hidden ?? [:])
            guard lines.count >= 200 || renderer != nil else { continue }
            try output(lines)
            lines = []
            try monitor.checkCancelled()
            monitor.progress("Tracing", Double(index - frames.lowerBound) / Double(frames.count))
        }
        try output(lines)
        footage.notes.forEach(monitor.note)
    }

    private var notes: [Note] {
        let scene = project.scene
        let warnings = [
            (scene.drivers.isEmpty, "the scene has no driver, so there are no rows"),
            (
                extras.contains(.address) && scene.settings.map.osm == nil,
                "map.osm is not set, so every address is empty"
            ),
            (
                extras.contains(.hidden) && scene.occlusionStyle == .off && project.mask == nil,
                "occlusion.style is \"off\", so nothing is hidden; set it to \"hidden\""
            ),
        ]
        return warnings.filter(\.0).map { .warning($0.1) }
    }

    private func rows(frame: Int, _ placement: Placement, color: Color?, hidden: [String: Double]) -> [String] {
        let (attitude, lens) = (placement.camera.attitude, placement.camera.lens)
        let camera = [compass(attitude.heading), attitude.pitch.degrees.fixed(4), attitude.roll.degrees.fixed(4)]
        return zip(project.scene.drivers, placement.drivers).map { driver, placed in
            let (car, pose) = (placed.car, placed.whereabouts.pose)
            let own: [String?] = [
                String(frame), placement.videoTime.seconds.fixed(6), driver.name.csvField,
                car?.visibility.rawValue ?? "no-fix", car?.distance.fixed(3), car.map { compass($0.bearing) },
                car?.pose.heading.map(compass), car?.scale.fixed(4), car?.pixel?.x.fixed(3), car?.pixel?.y.fixed(3),
            ]
            let added = extras.flatMap { extra -> [String?] in
                switch extra {
                case .color: [color?.hex]
                case .address: [pose.flatMap { project.scene.address(at: $0.coordinate) }?.csvField]
                case .gap: [(placed.gap ?? project.scene.gap(to: driver, at: placement.instant))?.seconds.fixed(3)]
                case .world:
                    fields(pose?.coordinate) + [pose?.speed.fixed(3)] + fields(placement.camera.position?.coordinate)
                case .lens: [lens.focal.x, lens.focal.y, lens.centre.x, lens.centre.y].map { $0.fixed(3) }
                case .hidden: [hidden[driver.name]?.fixed(3)]
                case .error: [placed.error?.fixed(3)]
                }
            }
            return (own + camera + added).map { $0 ?? "" }.joined(separator: ",")
        }
    }

    /// Formats a latitude and a longitude with eight decimal places, which is precise to about a millimetre.
    private func fields(_ place: Coordinate?) -> [String?] { [place?.latitude.fixed(8), place?.longitude.fixed(8)] }

    /// Formats an angle in degrees, at least 0 and less than 360.
    private func compass(_ angle: Angle) -> String {
        let text = angle.positive.degrees.fixed(4)
        return text == "360.0000" ? "0.0000" : text
    }
}
