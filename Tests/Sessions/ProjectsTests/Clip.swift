import Geometry
import Projects
import SceneFile
import Settings
import Support
import TestSupport

/// A tiny video of 4 s and the logs beside it, loaded by one loader. Times are seconds since noon UTC on 18 May 2024.
struct Clip {
    static let noon = Instant(unixSeconds: 1_716_033_600)
    static let origin = Coordinate(latitude: 50, longitude: 7)!

    let scratch = Scratch()
    let loader = ProjectLoader()

    /// `tags` are the container's, each as `name=value`.
    func film(created: Double? = nil, tags: [String] = []) throws {
        let all = tags + [created.map { "creation_time=\(Self.noon + .seconds($0))" }].compactMap { $0 }
        let flags = tags.isEmpty ? [] : ["-movflags", "use_metadata_tags"]
        try run(
            ["ffmpeg", "-v", "error", "-nostdin", "-y", "-f", "lavfi", "-i", "color=s=32x32:r=2:d=4"] + flags
                + all.flatMap { ["-metadata", $0] } + [scratch.path("clip.mp4")])
    }

    /// Writes a log of a minute that drives east from the origin at 10 m/s, and returns its path. `columns` hold one
    /// value throughout.
    func log(_ name: String, from start: Double = 0, isDated: Bool = true, columns: KeyValuePairs<String, Double> = [:])
        throws -> String
    {
        let rows = (0...60).map { step -> [Double] in
            let place = Self.origin.moved(by: Vector2(10 * Double(step), 0))
            let time = (isDated ? Self.noon.unixSeconds : 0) + start + Double(step)
            return [time, place.latitude, place.longitude] + columns.map(\.value)
        }
        let lines = [["time", "latitude", "longitude"] + columns.map(\.key)] + rows.map { $0.map { $0.fixed(9) } }
        return try scratch.write(name, lines.map { $0.joined(separator: ",") + "\n" }.joined())
    }

    /// `settings` are as `--set` takes them.
    func load(_ settings: String..., overlap: ProjectLoader.Overlap = .required) throws -> Project {
        let all = ["video.file=" + scratch.path("clip.mp4")] + settings
        return try loader.loadFromLogs(SceneSettings(all.map(Assignment.init(parsing:))), overlap: overlap)
    }
}

extension Project {
    /// The video's first instant, in seconds since the clip's noon.
    var start: Double { (timeRange.lowerBound - Clip.noon).seconds }

    /// How many metres east of the origin the first driver is in the first frame, to a tenth.
    var driverEast: Double? {
        scene.placement(at: .zero).drivers[0].whereabouts.pose.map {
            (Clip.origin.offset(to: $0.coordinate).x * 10).rounded() / 10
        }
    }

    func says(_ words: String, as level: Note.Level) -> Bool {
        notes.contains { $0.level == level && $0.text.contains(words) }
    }
}
