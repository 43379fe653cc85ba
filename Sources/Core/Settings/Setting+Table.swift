extension Setting {
    /// Every setting, in the order of the reference page.
    package static let all: [Setting] =
        video + camera + rider + driver + laps + scale + placement + overlays + places + filter + pusher

    /// The fields of Curbside's own log format. The `columns.*` keys say which column of a CSV holds each field.
    package static let columnFields = [
        "time", "date", "latitude", "longitude", "altitude", "heading", "course", "speed", "pitch", "roll", "accuracy",
        "heading_accuracy", "magnetic_heading", "north_south", "east_west", "position", "status", "role", "driver",
        "recording", "ax", "ay", "az", "gx", "gy", "gz", "mx", "my", "mz",
    ]

    /// The range of a time offset, in seconds. It is about 63 years each way, to allow for a clock that was never set.
    private static let anyOffset = -2e9...2e9

    private static let video: [Setting] = [
        Setting(
            "format", \.format, .number(1...1e6),
            "The version of the scene file's format. A file in a newer format is refused."),
        Setting(
            "video.file", \.video.files, .paths,
            "A video, several clips or chapters, a numbered image sequence or a photograph. "
                + "For live, also a camera device or a stream's URL."),
        Setting(
            "video.start", \.video.start, .instantOrWord(VideoSettings.Start.word),
            "When the first frame was filmed. If unset, it comes from the video's GPS clock, or else from its "
                + "creation time."),
        Setting(
            "video.offset", \.video.offset, .number(anyOffset, usual: -30...30, "s"),
            "Shifts the video against the logs. Log time is start + offset + rate × video time."),
        Setting(
            "video.rate", \.video.rate, .number(0.001...100_000, usual: 0.9...1.1),
            "Seconds of log for each second of video: for a drifting clock, slow motion or a time-lapse."),
        Setting(
            "video.sync", \.video.sync, .rows([("video time", .number(0...1e8)), ("log time", .instantOrSeconds)]),
            "Frames whose time on the logs' clock is known. Times between them are interpolated. Two entries "
                + "with the same video time mark a pause."),
        Setting(
            "video.duration", \.video.duration, .number(0.04...36_000, usual: 1...60, "s"),
            "How long a photograph is held, at 25 frames a second, while the cars move."),
    ]

    private static let camera: [Setting] = [
        Setting(
            "camera.fov", \.camera.fov, .number(1...230, usual: 20...150, "°"),
            "The horizontal field of view. If unset, it comes from the video's lens tags, or is measured in the "
                + "picture. If both fail, it is 65.",
            supersedes: ["camera.fx", "camera.fy"]),
        Setting(
            "camera.fx", \.camera.fx, .number(1...1e6, usual: 200...5000, "px"),
            "The horizontal focal length in the upright video, in place of camera.fov.", supersedes: ["camera.fov"]),
        Setting(
            "camera.fy", \.camera.fy, .number(1...1e6, usual: 200...5000, "px"),
            "The vertical focal length in the upright video. If unset, it equals camera.fx.", supersedes: ["camera.fov"]
        ),
        Setting(
            "camera.cx", \.camera.cx, .number(-1e5...1e5, usual: 0...4000, "px"),
            "The x of the principal point, where the lens's axis meets the picture. If unset, it is the "
                + "picture's centre."),
        Setting(
            "camera.cy", \.camera.cy, .number(-1e5...1e5, usual: 0...4000, "px"),
            "The y of the principal point. If unset, it is the picture's centre."),
        Setting(
            "camera.lens", \.camera.lens, .choice(of: CameraSettings.LensKind.self),
            "The lens's model. If unset, it comes from the video's tags."),
        Setting(
            "camera.distortion", \.camera.distortion,
            .numbers(.init(valid: -1000...1000, usual: -1...1, unit: ""), count: 0...5),
            "k1, k2, p1, p2, k3 for brown, or k1 to k4 for fisheye, as OpenCV defines them."),
        Setting(
            "camera.profile", \.camera.profile, .path,
            "A Gyroflow lens profile or an OpenCV calibration file, in place of the lens keys.",
            supersedes: [
                "camera.fov", "camera.fx", "camera.fy", "camera.cx", "camera.cy", "camera.lens", "camera.distortion",
            ]),
        Setting(
            "camera.readout", \.camera.readout, .number(-0.2...0.2, usual: 0...0.04, "s"),
            "The time that the shutter takes from the picture's top row to its bottom one. 0 is a global "
                + "shutter. If unset, it is read from the file or measured in the picture."),
        Setting(
            "camera.height", \.camera.height, .number(0...20_000, usual: 0...5, "m"),
            "The camera's height above the ground. If unset, it is measured in the picture where possible."),
        Setting(
            "camera.yaw", \.camera.mounting.heading, .number(-360...360, usual: -45...45, "°"),
            "How far the camera is turned to the right of the way that the rider faces."),
        Setting(
            "camera.pitch", \.camera.mounting.pitch, .number(-180...180, usual: -30...30, "°"),
            "How far the camera is tipped up on its mount."),
        Setting(
            "camera.roll", \.camera.mounting.roll, .number(-360...360, usual: -30...30, "°"),
            "How far the camera's right side is tipped down on its mount."),
        Setting(
            "camera.attitude", \.camera.attitude, .choice(of: CameraSettings.AttitudeMethod.self),
            "How the camera's direction is found. Auto measures it in the picture, along with the camera's "
                + "path, its lens and the road. But if the scene states the lens, and the log has heading, pitch and "
                + "roll, auto uses the log."),
        Setting(
            "camera.heading", \.camera.heading, .number(-360...360, usual: 0...360, "°"),
            "The camera's heading when no log or sensor gives one. If unset, the camera faces the first driver."),
        Setting(
            "camera.mask", \.camera.mask, .pathOrWord(CameraSettings.automaticMask),
            "An image that is white where the bonnet or cockpit hides the road. No car is drawn there. Auto "
                + "detects the parts of the picture that move with the camera. None turns the mask off."),
    ]

    private static let feedHelp =
        "For live: \"pusher\", \"gpsd://HOST:PORT\", \"nmea://HOST:PORT\", a serial device, or \"-\" for standard input."
    private static let timezoneHelp =
        "The time zone for times that have none, in the log or on the camera's clock, such as "
        + "\"Europe/Oslo\" or \"+02:00\"."
    private static let dateOrderHelp = "How to read a date such as 03/04/2024: \"dmy\", \"mdy\" or \"ymd\"."
    private static let intervalHelp =
        "The time between the log's events, if they have no timestamps. If unset, it is 2 s."
    private static let interval = SettingKind.number(0.001...86400, usual: 0.1...10, "s")

    private static let rider: [Setting] =
        [
            Setting(
                "rider.log", \.rider.source.log, .path,
                "The camera's log. If unset, the GPS track inside the video is used.",
                supersedes: ["rider.position"]),
            Setting(
                "rider.position", \.rider.position, .coordinate, "Where the camera stands, in place of a log.",
                supersedes: ["rider.log"]),
            Setting("rider.feed", \.rider.source.feed, .text, feedHelp),
            Setting("rider.motion", \.rider.motion, .path, "A log of the accelerometer, gyroscope and compass."),
            Setting(
                "rider.axes", \.rider.axes, .text,
                "The motion log's axes that point forward, right and down, such as \"-z,+x,-y\". If unset, they are "
                    + "found from gravity."),
            Setting(
                "rider.fixed", \.rider.isFixed, .flag, "Keep the camera at its first good fix for the whole video."),
            Setting("rider.timezone", \.rider.source.timezone, .text, timezoneHelp),
            Setting("rider.date_order", \.rider.source.columns["date_order"], .text, dateOrderHelp),
            Setting("rider.interval", \.rider.source.interval, interval, intervalHelp),
        ]
        + columnFields.map {
            Setting("rider.columns.\($0)", \.rider.source.columns[$0], .text, "The CSV column that holds the \($0).")
        }

    private static let driver: [Setting] =
        [
            Setting(
                driver: "log", \.source.log, .path,
                "The driver's log. If it has only one fix, the car stands there for the whole video."),
            Setting(driver: "feed", \.source.feed, .text, feedHelp),
            Setting(
                driver: "offset", \.offset,
                .numberOrWord(.init(valid: anyOffset, usual: -30...30, unit: "s"), word: DriverSettings.Offset.word),
                "Added to the log's times. \"start\" puts the log's first fix on the first frame, for a ghost from "
                    + "another day."),
            Setting(
                driver: "shift", \.shift, .numbers(.init(valid: -1e5...1e5, usual: -10...10, unit: "m"), count: 2...2),
                "Moves the car east and north, to cancel the bias between two receivers."),
            Setting(
                driver: "lap", \.lap,
                .numberOrWord(.init(valid: 1...100_000, usual: 1...19, unit: ""), word: DriverSettings.Lap.word),
                "Which whole lap to show. It starts again with each of the rider's laps."),
            Setting(
                driver: "line", \.line, .choice(of: DriverSettings.Line.self),
                "The line that the car follows. Logged is the line in its log. Matched is that line, corrected for "
                    + "its receiver's drift from the rider's path. Rider is the rider's path. If unset, it is matched "
                    + "when a lap is chosen, and logged otherwise."),
            Setting(
                driver: "marks", \.marks,
                .rows([("frame", .number(0...1e9)), ("u", .number(-1e6...1e6)), ("v", .number(-1e6...1e6))]),
                "Where the real car stands in some frames, as in marks.file. Dragging a car in the window adds one."),
            Setting(
                driver: "filmed", \.isFilmed, .flag,
                "Whether the real car was there while the video was filmed. Only such a driver is sought among the "
                    + "boxes of detections.file. If unset, it is true unless the driver has a lap, has the offset "
                    + "\"start\", or drives the rider's own log."),
            Setting(
                driver: "model", \.model, .nameOrPath,
                "sedan, taxi, van, coupe, gt or kart, or a DAE, glTF, GLB, OBJ or FBX file. With none, only the arrow and label are drawn."
            ),
            Setting(
                driver: "node", \.node, .text, "The part of the model's file to use. If unset, the whole file is used."),
            Setting(
                driver: "forward", \.forward, .choice(of: Axis.self),
                "The axis along which the model's nose points. If unset, it is guessed."),
            Setting(
                driver: "up", \.up, .choice(of: Axis.self), "The model's up axis. If unset, it comes from the file."),
            Setting(
                driver: "length", \.length, .number(0.01...1000, usual: 1...12, "m"),
                "The car's true length. If unset, it comes from the file."),
            Setting(driver: "color", \.color, .color, "Repaints the body."),
            Setting(
                driver: "opacity", \.opacity, .number(0...1),
                "The car's opacity. Below 1, the car is see-through, like a ghost."),
            Setting(
                driver: "label", \.label, .text, "The name shown in the picture. If unset, it is the driver's NAME."),
            Setting(driver: "show", \.isShown, .flag, "Draw this driver."),
            Setting(
                driver: "trail", \.trail, .number(0...3600, usual: 0...20, "s"),
                "The length of the trail on the ground behind the car, in seconds of driving."),
            Setting(
                driver: "ahead", \.ahead, .number(0...60, usual: 0...10, "s"),
                "Draws so many seconds of the car's path on the road, from where it passes the camera. The path is "
                    + "red where the car brakes, and green where it accelerates."),
            Setting(
                driver: "lead", \.lead, .number(0...60, usual: 0...3, "s"),
                "A head start for the ghost of a lap, so that it stays in view in a close lap. The gap ignores it."),
            Setting(driver: "timezone", \.source.timezone, .text, timezoneHelp),
            Setting(driver: "date_order", \.source.columns["date_order"], .text, dateOrderHelp),
            Setting(driver: "interval", \.source.interval, interval, intervalHelp),
        ]
        + columnFields.map {
            Setting(driver: "columns.\($0)", \.source.columns[$0], .text, "The CSV column that holds the \($0).")
        }
        + [
            Setting(
                "marks.file", \.marksFile, .path,
                "A CSV of frame, driver, u and v. Each row gives the pixel at which the real car stands in that frame."),
            Setting(
                "detections.file", \.detectionsFile, .path,
                "A detector's boxes around vehicles and people, as `curbside detect` writes them. They show where "
                    + "each filmed driver really is, and what hides a car."),
        ]

    private static let scale: [Setting] = [
        Setting(
            "scale.rule", \.scale.rule, .choice(of: ScaleSettings.Rule.self),
            "The rule for how large a car is drawn. Setting scale.reference, scale.min or scale.max changes the "
                + "default to distance."),
        Setting(
            "scale.reference", \.scale.reference, .number(0.01...1e6, usual: 1...5000, "m"),
            "For the distance rule: a car's scale is this value divided by its distance."),
        Setting(
            "scale.min", \.scale.min, .number(0.001...10_000, usual: 0.1...20),
            "For the distance rule: the smallest scale."),
        Setting(
            "scale.max", \.scale.max, .number(0.001...10_000, usual: 0.1...20),
            "For the distance rule: the largest scale."),
        Setting(
            "scale.pixels", \.scale.pixels, .number(0...2000, usual: 0...300, "px"),
            "For the legible rule: the smallest size of a car on screen, in a picture of 1080 rows."),
        Setting(
            "scale.measure", \.scale.measure, .choice(of: ScaleSettings.Measure.self),
            "For the legible rule: what scale.pixels measures. Length is the car's length as if it were "
                + "side-on. Seen is its size from the actual viewpoint."
        ),
    ]

    private static let placement: [Setting] = [
        Setting(
            "placement.ground", \.placement.ground, .choice(of: PlacementSettings.Ground.self),
            "The ground that a car stands on. Road is the road measured in the picture. Flat is a plane "
                + "camera.height below the camera. Logged is the altitude in the car's log. Path is the height of the "
                + "rider's path. If unset, it is road when the camera is solved, and flat otherwise."),
        Setting(
            "placement.motion", \.placement.motion, .choice(of: PlacementSettings.Motion.self),
            "How cars move between fixes. Smooth follows a smoothed curve. Linear goes straight from fix to "
                + "fix. Tween glides to each new fix, as a simple app does. Live uses only the fixes that had "
                + "arrived, and predicts from them as `curbside live` does."),
        Setting(
            "placement.tween", \.placement.tween, .number(0...60, usual: 0...5, "s"),
            "For tween motion: how long each glide takes."),
        Setting(
            "placement.latency", \.placement.latency, .number(0...3600, usual: 0...3, "s"),
            "For live or tween motion: how late each driver's fix arrives."),
    ]

    private static let overlays: [Setting] = [
        Setting("arrow.show", \.arrow.isShown, .flag, "Draw an arrow over each car."),
        Setting(
            "arrow.height", \.arrow.height, .number(0...1000, usual: 0...5, "m"),
            "The gap between a car's roof and its arrow's tip."),
        Setting(
            "arrow.size", \.arrow.size, .number(0.01...100, usual: 0.25...4), "The arrow's size, where 1 is normal."),
        Setting("arrow.color", \.arrow.color, .color, "The colour of every arrow. If unset, each driver has its own."),
        Setting(
            "arrow.ring", \.arrow.hasRing, .flag,
            "Draw a ring on the ground, within which the real car is 19 times in 20. If unset, each filmed driver "
                + "has one."),
        Setting(
            "hud.show", \.hud.isShown, .flag,
            "Draw the 2D overlays: the status, labels, edge markers, map and colour probe."),
        Setting("hud.status", \.hud.status, .flag, "The status panel along the top."),
        Setting("hud.labels", \.hud.labels, .flag, "A name and distance by each arrow."),
        Setting("hud.map", \.hud.map, .flag, "The map inset."),
        Setting("hud.color", \.hud.color, .flag, "The colour probe: the footage's mean colour."),
        Setting("hud.units", \.hud.units, .choice(of: HUDSettings.Units.self), "The units in the picture."),
        Setting(
            "hud.gauges", \.hud.gauges, .names,
            "The rider's gauges: speed, lap, delta, g, and any channel that `curbside inspect` lists for its log."),
        Setting("hud.size", \.hud.size, .number(0.25...4, usual: 0.5...2), "The gauges' size, where 1 is normal."),
        Setting(
            "light.auto", \.light.isAutomatic, .flag,
            "Match the cars' light, sharpness, grain and blur to the footage's. If false, the light is neutral daylight."
        ),
        Setting(
            "light.exposure", \.light.exposure, .number(-8...8, usual: -2...2, "stops"),
            "How much brighter the cars are than the footage's light makes them. Each stop doubles the light."),
        Setting(
            "light.sun", \.light.sun, .number(0...100, usual: 0...10),
            "The sun's light on the road, as a multiple of the sky's: 0 under cloud, and about 5 on a clear day. If "
                + "unset, it is measured."),
        Setting(
            "light.azimuth", \.light.azimuth, .number(-360...360, usual: 0...360, "°"),
            "The sun's bearing, clockwise from north. If unset, it comes from the clock and the shadows."),
        Setting(
            "light.elevation", \.light.elevation, .number(2...90, "°"),
            "The sun's height above the horizon. If unset, it comes from the clock."),
        Setting(
            "light.shadow", \.light.shadow, .number(0...1),
            "The strength of a car's shadow. 0.5 is as dark as the real shadows, and 0 is none."),
        Setting(
            "light.quality", \.light.quality, .choice(of: LightSettings.Quality.self),
            "How finely large cars are drawn without a GPU. With best, an export takes longer."),
        Setting(
            "occlusion.style", \.occlusion.style, .choice(of: OcclusionSettings.Style.self),
            "How to draw the part of a car that is behind something. If unset, it is faint when the camera is "
                + "solved or a depth or matte is given, and off otherwise."),
        Setting(
            "occlusion.depth", \.occlusion.depth, .path,
            "A video or sequence with a depth map for each frame. It replaces the depth that is measured in the "
                + "footage."),
        Setting(
            "occlusion.matte", \.occlusion.matte, .path,
            "A video or sequence that is white where the footage is in front of every car."),
        Setting("map.osm", \.map.osm, .path, "An OpenStreetMap extract (.osm or .osm.pbf), for streets and addresses."),
        Setting("map.tiles", \.map.tiles, .text, "A tile server's URL, with {z}, {x} and {y} in it."),
        Setting(
            "map.span", \.map.span, .number(10...1e7, usual: 50...10_000, "m"),
            "The width of a map that follows the rider. If unset, the map is sized to fit the tracks."),
        Setting("map.credit", \.map.credit, .text, "The credit on the map. If unset, it names the data or the server."),
    ]

    private static let places: [Setting] = HUDSettings.Panel.allCases.map { panel in
        Setting(
            panel.key.description, \.hud.places[panel],
            .numbers(.init(valid: 0...1, usual: 0...1, unit: ""), count: 2...2),
            "The \(panel.rawValue) panel's place, from [0, 0] at the top left to [1, 1] at the bottom right.")
    }

    private static let laps: [Setting] = [
        Setting(
            "laps.line", \.lapLine, .coordinate,
            "A point on the start line. If unset, the line comes from the log's lap marks, from a line stored "
                + "in its file, or from the shape of its path, in that order."),
        Setting("laps.finish", \.lapFinish, .coordinate, "A point on a separate finish line, as in a hill climb."),
        Setting(
            "laps.focus", \.lapFocus,
            .numberOrWord(.init(valid: 1...100_000, usual: 1...19, unit: ""), word: DriverSettings.Lap.word),
            "The one lap of the rider's that the gauges and the ghosts follow. The gauges wait at zero before it, and "
                + "keep its result after it. `export --lap` sets this key."),
    ]

    private static let filter: [Setting] = [
        Setting(
            "filter.accuracy", \.filter.accuracy, .number(0...1e6, usual: 1...200, "m"),
            "Drop a fix whose reported accuracy is worse than this, or is negative."),
        Setting(
            "filter.distance", \.filter.distance, .number(0...1e5, usual: 0...20, "m"),
            "Ignore a move of less than this from the last fix kept."),
        Setting(
            "filter.age", \.filter.age, .number(0...1e9, usual: 0...60, "s"),
            "For live feeds and live motion: drop a fix that is older than this when it arrives."),
        Setting(
            "filter.gap", \.filter.gap, .number(0.01...1e9, usual: 1...120, "s"),
            "Hide a moving car when the gap between two of its fixes is longer than this."),
        Setting(
            "filter.heading", \.filter.heading, .number(0...180, usual: 0...20, "°"),
            "Ignore a change of compass heading that is smaller than this."),
        Setting(
            "filter.gravity", \.filter.gravity, .number(0.0001...1, usual: 0.005...1),
            "For a motion log with no gyroscope: the weight of each new reading, at 50 Hz, in the low-pass "
                + "filter that finds gravity."),
        Setting(
            "filter.declination", \.filter.declination, .number(-180...180, usual: -30...30, "°"),
            "The magnetic declination, which is added to a magnetic heading. East is positive. If unset, it is "
                + "0."),
    ]

    private static let pusher: [Setting] = [
        Setting("pusher.key", \.pusher.key, .text, "The app's key. Its secret comes from PUSHER_SECRET."),
        Setting("pusher.cluster", \.pusher.cluster, .text, "The app's cluster."),
        Setting("pusher.url", \.pusher.url, .text, "The scheme, host and port of a self-hosted server."),
        Setting("pusher.channel", \.pusher.channel, .text, "The channel that drivers publish on."),
        Setting("pusher.event", \.pusher.event, .text, "The event that carries a position."),
        Setting("pusher.auth", \.pusher.auth, .text, "An endpoint that signs subscriptions, in place of the secret."),
    ]
}
