import Geometry
import Support

/// All the settings of a scene file, validated and typed. The defaults are defined here. Each setting's key, range and
/// help text are in `Setting.all`.
package struct SceneSettings: Equatable, Sendable {
    /// The newest scene format that this release reads, and the one that it writes.
    package static let currentFormat = 1

    package var format = Double(currentFormat)
    package var video = VideoSettings()
    package var camera = CameraSettings()
    package var rider = RiderSettings()
    /// The drivers, in the order in which they were first named.
    package var drivers: [DriverSettings] = []
    package var lapFinish: Coordinate?
    package var lapFocus: DriverSettings.Lap?
    package var lapLine: Coordinate?
    package var marksFile: String?
    package var detectionsFile: String?
    package var scale = ScaleSettings()
    package var placement = PlacementSettings()
    package var arrow = ArrowSettings()
    package var hud = HUDSettings()
    package var light = LightSettings()
    package var occlusion = OcclusionSettings()
    package var map = MapSettings()
    package var filter = FilterSettings()
    package var pusher = PusherSettings()
    /// The keys that the user set explicitly. All other keys have their defaults.
    package var given: Set<SettingKey> = []

    package init() {}
}

package struct VideoSettings: Hashable, Sendable {
    package enum Start: Hashable, Sendable {
        case at(Instant)
        case firstFix
    }

    /// A pair of times for the same moment: one in seconds of video, and one on the logs' clock.
    package struct SyncPoint: Hashable, Sendable {
        package enum LogTime: Hashable, Sendable {
            case at(Instant)
            /// Seconds on the log's own clock if the log has no date. Otherwise, seconds since the log's first fix.
            case seconds(Double)
        }

        package var videoTime: Double
        package var logTime: LogTime

        package init(videoTime: Double, logTime: LogTime) { (self.videoTime, self.logTime) = (videoTime, logTime) }
    }

    package var files: [String] = []
    package var start: Start?
    package var offset = 0.0
    package var rate = 1.0
    package var sync: [SyncPoint] = []
    /// How many seconds of video to make from a photograph.
    package var duration: Double?
}

package struct CameraSettings: Hashable, Sendable {
    package enum LensKind: String, SettingChoice { case pinhole, brown, fisheye, equirectangular }
    package enum AttitudeMethod: String, SettingChoice { case auto, logged, picture, sensors, course, fixed }

    package var fov: Angle?
    package var fx: Double?
    package var fy: Double?
    package var cx: Double?
    package var cy: Double?
    package var lens = LensKind.pinhole
    package var distortion: [Double] = []
    package var profile: String?
    package var readout: Double?
    package var height = 1.5
    package var mounting = Attitude(heading: .zero)
    package var attitude = AttitudeMethod.auto
    package var heading: Angle?
    package var mask: String?

    /// The value of `mask` that asks for the mask to be detected in the footage.
    package static let automaticMask = "auto"
    /// The value of `mask` that turns masking off.
    package static let noMask = "none"

    /// The path of the mask's image. Nil if `mask` is unset, "auto" or "none".
    package var maskFile: String? { [Self.automaticMask, Self.noMask].contains(mask) ? nil : mask }
}

/// Where the rider's or a driver's fixes come from, and how to read them.
package struct SourceSettings: Hashable, Sendable {
    package var log: String?
    package var feed: String?
    /// Maps each field of Curbside's log format to the name of the CSV column that contains it.
    package var columns: [String: String] = [:]
    package var timezone: String?
    package var interval: Double?
}

package struct RiderSettings: Hashable, Sendable {
    package var source = SourceSettings()
    package var position: Coordinate?
    package var motion: String?
    package var axes: String?
    package var isFixed = false
}

package struct DriverSettings: Hashable, Sendable {
    package enum Offset: Hashable, Sendable {
        case seconds(Double)
        /// The log is shifted in time so that its first fix coincides with the video's first frame.
        case start
    }

    package enum Lap: Hashable, Sendable {
        /// Laps are numbered from 1.
        case number(Int)
        case best
    }

    /// The path that the car follows. `logged` is the path in the car's own log. `matched` is the logged path,
    /// corrected for its drift from the rider's path. `rider` is the rider's path.
    package enum Line: String, SettingChoice { case logged, matched, rider }

    /// The value of `model` that draws no car, for a driver whose real car is already in the picture.
    package static let noModel = "none"

    package let name: String
    package var source = SourceSettings()
    package var offset = Offset.seconds(0)
    package var shift = Vector2.zero
    package var lap: Lap?
    package var line: Line?
    /// Where the real car appears in the video. Each mark is a frame number, and then a pixel's u and v.
    package var marks: [[Double]] = []
    /// Whether the real car was there while the video was filmed. If this is nil, the loader decides.
    package var isFilmed: Bool?
    package var model = "sedan"
    package var node: String?
    package var forward: Axis?
    package var up: Axis?
    package var length: Double?
    package var color: Color?
    package var opacity = 1.0
    package var label: String?
    package var isShown = true
    package var trail = 0.0
    /// A ghost's head start, in seconds.
    package var lead = 0.0
    /// The seconds of the driver's path that are drawn on the road in front of the camera.
    package var ahead = 0.0

    package init(name: String) { self.name = name }
}

/// A signed axis of a model file or a motion log.
package enum Axis: String, SettingChoice {
    case plusX = "+x"
    case minusX = "-x"
    case plusY = "+y"
    case minusY = "-y"
    case plusZ = "+z"
    case minusZ = "-z"

    package var vector: Vector3 {
        switch self {
        case .plusX: .unitX
        case .minusX: -.unitX
        case .plusY: .unitY
        case .minusY: -.unitY
        case .plusZ: .unitZ
        case .minusZ: -.unitZ
        }
    }
}

package struct ScaleSettings: Hashable, Sendable {
    package enum Rule: String, SettingChoice { case distance, life, legible }
    package enum Measure: String, SettingChoice { case length, seen }

    package var rule = Rule.legible
    package var reference = 1000.0
    package var min = 1.5
    package var max = 3.0
    package var pixels = 48.0
    package var measure = Measure.length
}

package struct PlacementSettings: Hashable, Sendable {
    package enum Ground: String, SettingChoice { case road, flat, logged, path }
    package enum Motion: String, SettingChoice { case smooth, linear, tween, live }

    /// If this is nil, the measured road is used when the camera is solved, and flat ground otherwise.
    package var ground: Ground?
    package var motion = Motion.smooth
    package var tween = 1.0
    package var latency = 0.0

    /// The settings with which a whole log is smoothed. Live motion replaces only what is drawn, so the camera solve
    /// and the laps still use the smooth path.
    package var ofWholeLog: PlacementSettings {
        PlacementSettings(ground: ground, motion: motion == .live ? .smooth : motion, tween: tween)
    }
}

package struct ArrowSettings: Hashable, Sendable {
    package var isShown = true
    package var height = 0.5
    package var size = 1.0
    package var color: Color?
    /// Whether to draw the ring that shows a car's position error. If this is nil, only filmed drivers get one.
    package var hasRing: Bool?
}

package struct HUDSettings: Hashable, Sendable {
    package enum Units: String, SettingChoice { case metric, imperial }

    /// The panels that the user can position. A panel with no set position moves aside for the panels listed before it.
    package enum Panel: String, CaseIterable, Sendable {
        case status, map, color, speed, lap, delta, g
        /// A single panel that contains the gauges for all the log's channels.
        case channels

        /// Finds the panel that displays a gauge. `name` is an entry of `hud.gauges`.
        package init(gauge name: String) {
            self = Self.gauges.first { $0.rawValue == name.lowercased() } ?? .channels
        }

        /// The gauges that do not need a channel in the log.
        package static let gauges: [Panel] = [.speed, .lap, .delta, .g]

        package var key: SettingKey { SettingKey(parts: ["hud", "place", rawValue]) }
    }

    package var isShown = true
    package var status = true
    package var labels = true
    package var map = false
    package var color = false
    package var units = Units.metric
    package var gauges: [String] = []
    /// The scale factor for the gauges. 1 is their normal size.
    package var size = 1.0
    /// The position of each panel, from (0, 0) in the top left corner to (1, 1) in the bottom right.
    package var places: [Panel: Vector2] = [:]

    /// The entries of `gauges` that name a channel of the log, rather than a built-in gauge.
    package var channels: [String] { gauges.filter { Panel(gauge: $0) == .channels } }

    package func hasGauge(_ panel: Panel) -> Bool { gauges.contains { Panel(gauge: $0) == panel } }
}

package struct LightSettings: Hashable, Sendable {
    package enum Quality: String, SettingChoice { case fast, best }

    package var isAutomatic = true
    /// A change to the cars' exposure, in stops.
    package var exposure = 0.0
    /// The sun's light on a level road, as a multiple of the sky's. If this is nil, it is measured.
    package var sun: Double?
    /// The sun's bearing and its height above the horizon, in degrees. Each is found from the clock and the footage if
    /// it is nil.
    package var azimuth: Double?
    package var elevation: Double?
    package var shadow = 0.5
    package var quality = Quality.fast
}

package struct OcclusionSettings: Hashable, Sendable {
    package enum Style: String, SettingChoice { case faint, hidden, off }

    /// If this is nil, the style is `faint` when the camera is solved or a depth or matte is given, and `off`
    /// otherwise.
    package var style: Style?
    package var depth: String?
    package var matte: String?
}

package struct MapSettings: Hashable, Sendable {
    package var osm: String?
    package var tiles: String?
    package var span: Double?
    package var credit: String?
}

package struct FilterSettings: Hashable, Sendable {
    package var accuracy = 100.0
    package var distance = 0.0
    package var age = 5.0
    package var gap = 15.0
    package var heading = Angle.zero
    package var gravity = 0.1
    package var declination: Angle?

    package init() {}
}

package struct PusherSettings: Hashable, Sendable {
    package var key: String?
    package var cluster = "mt1"
    package var url: String?
    package var channel = "private-channel"
    package var event = "client-new-location"
    package var auth: String?

    package init() {}
}
