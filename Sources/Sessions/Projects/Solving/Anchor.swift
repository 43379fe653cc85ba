import Geometry
import Planning
import Settings
import Support
import Tracks
import World

/// Which way the camera faces by the logs alone.
package struct Anchor: Sendable {
    package let kind: Camera.Method
    package let source: any AttitudeSource
    /// Whether north comes from the way that the rider moves, so that the mounting's yaw is not in it.
    package var followsCourse = false
    package var notes: [Note] = []
}

extension ProjectLoader {
    /// The one that `camera.attitude` asks for.
    func anchor(for sources: SceneSources) throws(Failure) -> Anchor {
        switch sources.settings.camera.attitude {
        case .auto, .picture: return bestAnchor(for: sources)
        case .fixed: return fixedAnchor(for: sources)
        case .course: return courseAnchor(for: sources) ?? fixedAnchor(for: sources)
        case .logged:
            if let anchor = loggedAnchor(for: sources) { return anchor }
            throw Failure("camera.attitude is \"logged\", but the rider's log has no heading; use \"auto\"")
        case .sensors:
            if let anchor = sensorAnchor(for: sources) { return anchor }
            if let path = sources.rider.motion?.path {
                throw Failure(path, "its readings share no time with the video; check rider.timezone and video.start")
            }
            if let anchor = compassAnchor(for: sources) { return anchor }
            throw Failure(
                "camera.attitude is \"sensors\", but there is no motion log; set rider.motion, or use \"auto\"")
        }
    }

    /// The best that the logs offer: a full attitude, sensors, a heading, the course, or else a fixed heading.
    func bestAnchor(for sources: SceneSources) -> Anchor {
        let track = sources.rider.smoothed?.own.track
        if track?.hasFullAttitude == true, let logged = loggedAnchor(for: sources) { return logged }
        return sensorAnchor(for: sources) ?? compassAnchor(for: sources) ?? courseAnchor(for: sources)
            ?? fixedAnchor(for: sources)
    }

    func loggedAnchor(for sources: SceneSources) -> Anchor? {
        guard let log = sources.rider.smoothed else { return nil }
        let logged = cache.value("logged attitude", log.identity) { SampledAttitude(logged: log.own.track) }
        return logged.map { Anchor(kind: .logged, source: RetimedAttitude($0, by: log.offset)) }
    }

    func sensorAnchor(for sources: SceneSources) -> Anchor? {
        guard let motion = sources.rider.motion, sources.timeRange.overlaps(motion.range) else { return nil }
        let (log, filter) = (sources.rider.smoothed, sources.settings.filter)
        let offset = log?.offset ?? .zero
        let fallback = compassAnchor(for: sources) ?? courseAnchor(for: sources) ?? fixedAnchor(for: sources)
        // Only a camera with no other north needs the fixed heading, so only then does it belong in the cache's key.
        let otherwise = fallback.kind == .fixed ? fallback.source.attitude(at: motion.range.lowerBound).heading : .zero
        let guide = fallback.kind == .fixed ? nil : log
        let sensors = cache.value("sensors", .init(motion.identity, guide?.identity, offset, filter, otherwise)) {
            let samples = motion.samples.map { sample in
                var sample = sample
                sample.time = sample.time - offset
                return sample
            }
            return SensorAttitude(
                samples, rider: guide?.own, filter: filter, otherwise: otherwise, isStabilised: motion.isStabilised)
        }
        guard let sensors else { return nil }
        var source = sensors.source
        source.fallback = RetimedAttitude(fallback.source, by: .zero - offset)
        return Anchor(
            kind: .sensors, source: RetimedAttitude(source, by: offset),
            followsCourse: !sensors.hasCompass && fallback.followsCourse,
            notes: sensors.notes + (sensors.hasCompass ? [] : fallback.notes))
    }

    func compassAnchor(for sources: SceneSources) -> Anchor? {
        guard let log = sources.rider.smoothed, log.own.track.hasHeading else { return nil }
        return Anchor(kind: .compass, source: RetimedAttitude(TravelAttitude(log.own, along: .heading), by: log.offset))
    }

    /// Nil for a rider that goes no farther than a standing receiver's fixes wander.
    func courseAnchor(for sources: SceneSources) -> Anchor? {
        guard let log = sources.rider.smoothed, !sources.settings.rider.isFixed,
            cache.value("rider travels", log.identity, make: { log.own.travels })
        else { return nil }
        let source = RetimedAttitude(TravelAttitude(log.own, along: .course), by: log.offset)
        return Anchor(kind: .course, source: source, followsCourse: true)
    }

    func fixedAnchor(for sources: SceneSources) -> Anchor {
        func anchor(_ heading: Angle, _ notes: [Note]) -> Anchor {
            Anchor(kind: .fixed, source: Attitude(heading: heading.positive), notes: notes)
        }
        if let heading = sources.settings.camera.heading { return anchor(heading, []) }
        if let heading = sources.video.tags.heading {
            let (isMagnetic, declination) = (sources.video.tags.isHeadingMagnetic, sources.settings.filter.declination)
            let notes = isMagnetic && declination == nil ? [FixFilter.declinationWarning] : []
            return anchor(heading + (isMagnetic ? declination ?? .zero : .zero), notes)
        }
        if let log = sources.rider.log, compassAnchor(for: sources) ?? courseAnchor(for: sources) != nil,
            case let start = log.range.lowerBound,
            let heading = smoothed(log, during: start...start, in: sources.settings, for: "first heading").trajectory
                .whereabouts(at: start).pose?.heading
        {
            return anchor(heading, [.note("camera.heading is not set, so the camera keeps the rider's first heading")])
        }
        let sighting = sources.drivers.lazy.compactMap { driver in
            driver.firstMeeting(with: sources.rider.trajectory, during: sources.timeRange).map { rider, pose in
                (name: driver.name, bearing: Angle.bearing(of: rider.coordinate.offset(to: pose.coordinate)))
            }
        }.first
        let faced = sighting.map { "the first driver, \($0.name)" } ?? "north"
        let note = Note.note("nothing tells where the camera faces, so it faces \(faced); set camera.heading")
        return anchor(sighting?.bearing ?? .zero, [note])
    }
}
