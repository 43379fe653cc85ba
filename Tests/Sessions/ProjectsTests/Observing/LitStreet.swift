import Foundation
import Geometry
import Planning
import Projects
import SceneFile
import Settings
import Support
import TestSupport
import Video

/// Footage of a street whose light is known, rendered by NumPy. The camera drives north at 8 m/s, 1.5 m over the road,
/// with a car 12 m ahead. The wall to the east is red. Posts cast shadows across the road, and a bridge shades it from
/// 30 to 42 m.
struct LitStreet {
    /// 18 May 2024 at 09:00 UTC. By PyEphem, the sun at 50° N, 7° E is then at a bearing of 122.3° and 47.8° high.
    static let start = Instant(unixSeconds: 1_716_022_800)
    static let sun = (bearing: 122.3, elevation: 47.8)
    static let frameRate = 4

    /// The irradiances, over pi, that the sun and the sky give the road.
    var sunlight = 1.0
    var skylight = 0.2
    var gamma = 2.2
    var black = 0.0
    /// The extinction coefficient, per metre.
    var fog = 0.0
    /// The factor on the exposure from 2.4 s on.
    var laterExposure = 1.0
    var roadAlbedo = 0.12
    /// Whether the sky is blue even if there is no sunlight.
    var isClear = false

    private static let script = """
        import sys, numpy as np
        sunlight, skylight, gamma, black, fog, later, bearing, elevation, rate, albedo, clear = map(float, sys.argv[2:])
        b, e = np.radians([bearing, elevation])
        sun = np.array([np.sin(b) * np.cos(e), np.cos(b) * np.cos(e), np.sin(e)])
        clear = clear or sunlight > 0
        from_sun, from_sky = sunlight * np.array([1.04, 1, 0.9]), skylight * np.array([0.8, 1, 1.4] if clear else [1, 1, 1])
        sky = from_sky * np.array([0.9, 1.5, 1.9]) if clear else from_sky
        across, up = np.meshgrid((np.arange(256) - 127.5) / 200, (95.5 - np.arange(192)) / 200)
        to_wall, to_road = 8 / abs(across), np.where(up < 0, -1.5 / up, np.inf)
        ahead = np.minimum(to_wall, to_road)
        east, height, is_road = across * ahead, 1.5 + up * ahead, to_road < to_wall
        kept = np.exp(-fog * ahead * np.sqrt(1 + across**2 + up**2))[..., None]
        with open(sys.argv[1], "wb") as file:
            for time in np.arange(0, 5, 1 / rate):
                north = 8 * time + ahead
                lit = ((north - east * sun[1] / sun[0]) % 7 > 1.6) & ((north < 30) | (north > 42))
                road = np.where(abs(east - 1.8) < 0.06, 0.6, albedo)[..., None] * (from_sky + from_sun * lit[..., None])
                paint = np.where((east > 0)[..., None], [0.45, 0.12, 0.1], [0.45, 0.42, 0.33])
                paint[(north % 4 < 1.2) & (abs(height - 1.6) < 0.7)] = 0.002
                facing = np.maximum(-np.sign(east) * sun[0], 0)[..., None] / sun[2]
                wall = paint * (0.55 * from_sky + from_sun * (0.05 + facing))
                seen = np.where(is_road[..., None], road, wall) * kept + sky * (1 - kept)
                seen[height > 5] = sky
                level = black + (1 - black) * np.minimum(seen * (later if time > 2.4 else 1), 1) ** (1 / gamma)
                file.write((255 * level + 0.5).astype("u1").tobytes())
        """

    struct Footage {
        let scratch = Scratch()
        private let loader = ProjectLoader()

        /// The files stay for as long as this takes.
        func plans(of frames: some Sequence<Int>) throws -> [FramePlan] {
            try withExtendedLifetime(scratch) { try project().plans(of: frames) }
        }

        /// `settings` are as `--set` takes them. The clock is `hoursLate` ahead of the truth.
        func project(_ settings: [String] = [], hoursLate: Double = 0) throws -> Project {
            func log(_ name: String, ahead: Double) throws -> String {
                let rows = (0...6).map { second in
                    let place = Clip.origin.moved(by: Vector2(0, ahead + 8 * Double(second)))
                    let time = LitStreet.start.unixSeconds + 3600 * hoursLate + Double(second)
                    return [time, place.latitude, place.longitude].map { $0.fixed(9) }.joined(separator: ",") + "\n"
                }
                return try scratch.write("\(name)\(hoursLate).csv", "time,latitude,longitude\n" + rows.joined())
            }
            let all = [
                "video.file=" + scratch.path("street.mp4"), "video.start=first-fix", "camera.fx=200", "camera.fy=200",
                "camera.height=1.5", "camera.attitude=course", "scale.rule=life", "placement.motion=linear",
                "rider.log=" + (try log("rider", ahead: 0)), "driver.car.log=" + (try log("car", ahead: 12)),
            ]
            return try loader.loadFromLogs(SceneSettings((all + settings).map(Assignment.init(parsing:))))
        }
    }

    func filmed() throws -> Footage {
        let footage = Footage()
        let raw = footage.scratch.path("street.rgb")
        let numbers = [sunlight, skylight, gamma, black, fog, laterExposure, Self.sun.bearing, Self.sun.elevation]
        try run(
            [Repository.python, "-c", Self.script, raw] + numbers.map { "\($0)" } + [
                "\(Self.frameRate)", "\(roadAlbedo)", isClear ? "1" : "0",
            ])
        try ffmpeg(
            "-f", "rawvideo", "-pix_fmt", "rgb24", "-s", "256x192", "-r", "\(Self.frameRate)", "-i", raw, "-g", "3",
            "-crf", "10", "-preset", "ultrafast", "-pix_fmt", "yuv420p", footage.scratch.path("street.mp4"))
        return footage
    }
}

extension Project {
    /// Plans these frames as an export does, in the given order.
    func plans(of frames: some Sequence<Int>) throws -> [FramePlan] {
        let (footage, observer) = (DecodedFootage(video), FrameObserver(self))
        return try frames.map {
            let seen = try footage.observations(ofFrame: $0, by: [observer], size: video.size)[0]
            return scene.plan(at: video.frameTimes[$0], observations: seen)
        }
    }
}
