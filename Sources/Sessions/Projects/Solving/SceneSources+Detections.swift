import Alignment
import Geometry
import Planning
import Settings
import Support
import Video
import World

/// The objects in the footage, and which of them are the filmed drivers' cars.
struct CarSearch: Sendable {
    /// All that the search depends on. It takes seconds for a long video, so it is repeated only when this changes.
    struct Inputs: Equatable, Sendable {
        /// The scene's settings, without those that change only the look.
        private var settings: SceneSettings
        private let video: VideoSource
        private let clock: VideoClock
        private let lens: Lens
        private let isSolved: Bool
        private let rider: Rider
        private let logs: [PlacedLog]
        private let shapes: [CarShape]
        private let marks: [Mark]
        private let mask: Cached<FootageMask>
        private let boxes: Cached<DetectionFile>?

        init(_ sources: SceneSources, isSolved: Bool) {
            (video, clock, lens, self.isSolved) = (sources.video, sources.clock, sources.lens, isSolved)
            (rider, logs, shapes) = (sources.rider, sources.driverLogs, sources.drivers.map(\.shape))
            (settings, marks, mask, boxes) = (sources.settings, sources.marks, sources.mask, sources.detections)
            let plain = SceneSettings()
            (settings.scale, settings.arrow, settings.light) = (plain.scale, plain.arrow, plain.light)
            (settings.hud, settings.map) = (plain.hud, plain.map)
            for index in settings.drivers.indices {
                var own = settings.drivers[index]
                (own.color, own.opacity, own.label, own.isShown, own.trail, own.ahead) = (nil, 1, nil, true, 0, 0)
                settings.drivers[index] = own
            }
        }
    }

    let detections: Detections
    let matches: [CarMatch]
}

extension SceneSources {
    /// A note lists at most this many of the times at which several cars fit.
    private static let listedTimes = 3

    /// Links the boxes of `detections.file` into objects.
    func detectedObjects(
        of file: DetectionFile, seenBy track: any CameraTrack, on road: any RoadSurface, in frame: LocalFrame
    ) -> DetectedObjects {
        let (mask, size) = (mask.value.image, video.size)
        return DetectedObjects(
            file.boxes, frameTimes: video.frameTimes, clock: clock, track: track, road: road, in: frame
        ) { pixel in
            guard let mask else { return false }
            let column = (pixel.x * Double(mask.size.width) / Double(size.width)).integer(
                in: 0...mask.size.width - 1)
            let row = (pixel.y * Double(mask.size.height) / Double(size.height)).integer(
                in: 0...mask.size.height - 1)
            return mask.bytes[4 * (row * mask.size.width + column)] > 127
        }
    }

    /// Tells the user what became of the search for the filmed drivers' real cars.
    func searchNotes(on filmed: [Driver]) -> [Note] {
        guard detections != nil else {
            let names = filmed.map(\.name).filter { name in !marks.contains { $0.driver == name } }
            guard !names.isEmpty, video.kind != .photograph else { return [] }
            let who = names.count == 1 ? "\(names[0]) is" : "\(names.count) drivers are"
            return [
                .note(
                    "\(who) placed by GPS alone, which can be metres off; `curbside detect` finds real cars in the video"
                )
            ]
        }
        return filmed.compactMap { driver in
            let doubts = driver.sightings.doubtfulTimes
            if !doubts.isEmpty {
                let times = doubts.prefix(Self.listedTimes).map {
                    "from \($0.lowerBound.seconds.fixed(1)) to \($0.upperBound.seconds.fixed(1)) s"
                }
                let more = doubts.count > times.count ? ", and later" : ""
                let when = times.joined(separator: ", ") + more
                return .warning(
                    Set(driver.sightings.candidates.map(\.object)).count > 1
                        ? "several cars fit the log of \(driver.name) \(when), so none is chosen there; click the "
                            + "right one in the window, or add a mark"
                        : "the car that fits the log of \(driver.name) \(when) fits another driver's too, so neither "
                            + "gets it; add a mark for the driver whose car it is")
            }
            let seconds = driver.sightings.seen.reduce(0) { $0 + ($1.times.upperBound - $1.times.lowerBound).seconds }
            let placing =
                marks.contains { $0.driver == driver.name }
                ? "its log and its marks" : "its log; if its car is in the video, check the clock or add a mark"
            return driver.sightings.seen.isEmpty
                ? .note("no box moves as \(driver.name) does, so it is placed by \(placing)")
                : .note(
                    "the real car of \(driver.name) is seen for \(seconds.fixed(0)) of \(video.duration.seconds.fixed(0)) s"
                )
        }
    }
}
