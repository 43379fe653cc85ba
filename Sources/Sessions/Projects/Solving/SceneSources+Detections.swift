import Alignment
import Geometry
import Planning
import Settings
import Support
import World

extension SceneSources {
    /// A note lists at most this many of the times at which several cars fit.
    private static let listedTimes = 3

    /// Links the boxes of `detections.file` into objects. Returns nil if the scene names no such file.
    func detectedObjects(seenBy track: any CameraTrack, on road: any RoadSurface, in frame: LocalFrame)
        -> DetectedObjects?
    {
        let (mask, size) = (mask.value.image, video.size)
        return detections.map { file in
            DetectedObjects(
                file.value.boxes, frameTimes: video.frameTimes, clock: clock, track: track, road: road, in: frame
            ) { pixel in
                guard let mask else { return false }
                let column = (pixel.x * Double(mask.size.width) / Double(size.width)).integer(
                    in: 0...mask.size.width - 1)
                let row = (pixel.y * Double(mask.size.height) / Double(size.height)).integer(
                    in: 0...mask.size.height - 1)
                return mask.bytes[4 * (row * mask.size.width + column)] > 127
            }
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
                return .warning(
                    "several cars fit the log of \(driver.name) \(times.joined(separator: ", "))\(more), so none is "
                        + "chosen there; click the right one in the window, or add a mark")
            }
            let seconds = driver.sightings.seen.reduce(0) { $0 + ($1.times.upperBound - $1.times.lowerBound).seconds }
            return driver.sightings.seen.isEmpty
                ? .note(
                    "no box moves as \(driver.name) does, so it is placed by its log; if its car is in the video, check the clock or add a mark"
                )
                : .note(
                    "the real car of \(driver.name) is seen for \(seconds.fixed(0)) of \(video.duration.seconds.fixed(0)) s"
                )
        }
    }
}
