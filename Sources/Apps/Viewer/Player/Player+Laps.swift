import Planning
import Projects
import SceneFile
import Settings
import Support
import Tracks
import World

extension Player {
    var hasLaps: Bool { project.scene.dashboard.laps?.whole.isEmpty == false }

    /// The rider's laps that are at least partly in the video, each with its range of video time.
    var lapsInVideo: [(lap: Laps.Lap, span: ClosedRange<TimeSpan>)] {
        let (clock, whole) = (project.scene.clock, TimeSpan.zero...playback.duration)
        return (project.scene.dashboard.laps?.whole ?? []).compactMap { lap in
            let span = (clock.videoTime(at: lap.start)...clock.videoTime(at: lap.end)).clamped(to: whole)
            return span.lowerBound < span.upperBound ? (lap, span) : nil
        }
    }

    /// Goes to the first frame of a lap. Stepping back from the middle of a lap goes to the start of that same lap.
    func stepLap(isForward: Bool) throws {
        let starts = lapsInVideo.map { lap, span in (lap: lap, frame: firstFrame(from: span.lowerBound)) }
        guard !starts.isEmpty else { throw Failure("the video shows no whole lap of the rider's") }
        // During playback, search backwards from one second ago. Otherwise a second key press would find the same lap
        // start again, because playback has already moved past it.
        let before = playback.isPlaying ? playback.frame(at: time - .seconds(1)) : playback.frame
        guard
            let (lap, frame) = isForward
                ? starts.first(where: { $0.frame > playback.frame }) : starts.last(where: { $0.frame < before })
        else { return }
        playback.seek(to: frame)
        message = Message(text: "Lap \(lap.number), of \(lap.duration.lapTime)")
    }

    /// The seconds into the Laps page's chosen lap at the playhead, or nil if the playhead is outside that lap.
    var timeInChosenLap: Double? {
        guard let lap = lapAtPlayhead, lap.number == review?.row.lap.number else { return nil }
        return (project.scene.clock.instant(at: time) - lap.start).seconds
    }

    private var lapAtPlayhead: Laps.Lap? {
        project.scene.dashboard.laps?.lap(at: project.scene.clock.instant(at: time))
    }

    /// Starts to time every lap and to find the corners. It runs in the background, because it smooths the whole log.
    func studyLaps() {
        guard hasLaps || review != nil || studying.isBusy else { return }
        studying.submit { [loader, project] in loader.study(of: project) }
    }

    /// Collects a finished study, and chooses each lap that the playhead enters. Returns true if anything changed.
    func updateReview() -> Bool {
        let played = lapAtPlayhead?.number
        let entered = exchange(&playedLap, with: played) == played ? nil : played
        if case .success(let study) = studying.takeOutcome() {
            let number = entered ?? review?.row.lap.number ?? played ?? lapsInVideo.first?.lap.number
            review = study.map { LapReview($0, number: number, ghost: ghostName) }
            return true
        }
        if let entered { review?.choose(number: entered) }
        return entered != nil
    }

    func act(on action: LapReview.Action) throws {
        switch action {
        case .choose(let number):
            review?.choose(number: number)
            // A lap that began before the video did is shown from the first frame.
            guard let span = lapsInVideo.first(where: { $0.lap.number == number })?.span else {
                message = Message(text: "Lap \(number) is not in the video")
                return
            }
            seek(toFrameFrom: span.lowerBound)
        case .go(let elapsed):
            guard let number = review?.row.lap.number, let lap = project.scene.dashboard.laps?.lap(.number(number))
            else { return }
            // Stop a frame short of the finish, where the next lap would be chosen.
            let latest = max(lap.duration - playback.frameInterval * project.settings.video.rate, .zero)
            let instant = lap.start + TimeSpan.seconds(elapsed).clamped(to: .zero...latest)
            guard project.isFilmed(at: instant) else {
                message = Message(text: "That part of lap \(number) is not in the video")
                return
            }
            seek(toFrameFrom: project.scene.clock.videoTime(at: instant))
        case .compare(let pick): try makeGhost(of: pick)
        }
    }

    /// The first frame at or after a time.
    private func firstFrame(from time: TimeSpan) -> Int {
        min(playback.frameTimes.partitionPoint { $0 >= time }, playback.lastFrame)
    }

    private func seek(toFrameFrom time: TimeSpan) {
        let frame = firstFrame(from: time)
        if frame != playback.frame { playback.seek(to: frame) }
        message = nil
    }

    /// Gives the lap to a driver that uses its log. If the lap is the rider's and there is no such ghost, one is added.
    private func makeGhost(of pick: LapReview.Pick) throws {
        guard let entry = review?.study.entries.dropFirst(pick.entry).first else { return }
        let (settings, lap) = (editor.settings, DriverSettings.Lap.number(pick.number))
        // The study may be older than the settings, so an earlier click may have added a driver that it lacks.
        let drivers = settings.drivers.filter { driver in
            entry.drivers.contains { $0.name == driver.name }
                || driver.name == ghostName && driver.source.log == entry.log.path
        }
        let driver = drivers.first { $0.lap != nil } ?? (entry.owner == nil ? nil : drivers.first)
        let name = driver?.name ?? FreeName.forDriver(withLog: "ghost", among: settings.drivers.map(\.name))
        var keys = [Assignment(.driver(name, "lap"), .number(Double(pick.number)))]
        if driver?.lap == nil {
            keys += SceneSettings.ghostKeys(of: name, lap: lap).filter { !settings.given.contains($0.key) }
        }
        if driver == nil {
            keys += SceneSettings.keys(of: name, sharingRidersLog: entry.log.path, given: editor.document.assignments)
        }
        // A label that names the old lap would now be wrong. A label that the user wrote is kept.
        if driver == nil || driver?.lap.map({ SceneSettings.ghostLabel(for: $0) == driver?.label }) == true {
            keys.append(Assignment(.driver(name, "label"), .text(SceneSettings.ghostLabel(for: lap))))
        }
        try edit { editor in try editor.setAll(to: keys.reduce(into: editor.values) { $0[$1.key] = $1.value }) }
        ghostName = name
        review?.compare(with: pick)
        message = Message(text: "Lap \(pick.number) is now the ghost. Ctrl+Z takes it back.")
    }
}
