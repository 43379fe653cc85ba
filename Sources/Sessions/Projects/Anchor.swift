import Geometry
import Planning
import Settings
import Support
import Tracks

/// Which way the camera faces by the logs alone.
package struct Anchor: Sendable {
    package enum Kind: String, Sendable {
        case logged = "the log's heading, pitch and roll"
        case sensors = "the motion sensors"
        case compass = "the log's heading"
        case course = "the rider's course"
        case fixed = "a fixed heading"
    }

    package let kind: Kind
    package let source: any AttitudeSource
    /// Whether north comes from the way that the rider moves, so that the mounting's yaw is not in it.
    package var followsCourse = false
    package var notes: [Note] = []
}

extension ProjectLoader {
    /// The one that `camera.attitude` asks for.
    func anchor(for project: Project) throws(Failure) -> Anchor {
        switch project.settings.camera.attitude {
        case .auto, .picture: return bestAnchor(for: project)
        case .fixed: return fixedAnchor(for: project)
        case .course: return courseAnchor(for: project) ?? fixedAnchor(for: project)
        case .logged:
            if let anchor = loggedAnchor(for: project) { return anchor }
            throw Failure("camera.attitude is \"logged\", but the rider's log has no heading; use \"auto\"")
        case .sensors:
            if let anchor = sensorAnchor(for: project) { return anchor }
            if let path = project.rider.motion?.path {
                throw Failure(path, "its readings share no time with the video; check rider.timezone and video.start")
            }
            if let anchor = compassAnchor(for: project) { return anchor }
            throw Failure(
                "camera.attitude is \"sensors\", but there is no motion log; set rider.motion, or use \"auto\"")
        }
    }

    /// The best that the logs offer: a full attitude, sensors, a heading, the course, or else a fixed heading.
    package func bestAnchor(for project: Project) -> Anchor {
        let track = project.rider.smoothed?.own.track
        if track?.hasFullAttitude == true, let logged = loggedAnchor(for: project) { return logged }
        return sensorAnchor(for: project) ?? compassAnchor(for: project) ?? courseAnchor(for: project)
            ?? fixedAnchor(for: project)
    }

    func loggedAnchor(for project: Project) -> Anchor? {
        guard let log = project.rider.smoothed else { return nil }
        let logged = cache.value("logged attitude", log.identity) { SampledAttitude(logged: log.own.track) }
        return logged.map { Anchor(kind: .logged, source: RetimedAttitude($0, by: log.offset)) }
    }

    func sensorAnchor(for project: Project) -> Anchor? {
        guard let motion = project.rider.motion, project.timeRange.overlaps(motion.range) else { return nil }
        let (log, filter) = (project.rider.smoothed, project.settings.filter)
        let offset = log?.offset ?? .zero
        let fallback = compassAnchor(for: project) ?? courseAnchor(for: project) ?? fixedAnchor(for: project)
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

    func compassAnchor(for project: Project) -> Anchor? {
        guard let log = project.rider.smoothed, log.own.track.hasHeading else { return nil }
        return Anchor(kind: .compass, source: RetimedAttitude(TravelAttitude(log.own, along: .heading), by: log.offset))
    }

    /// Nil for a rider that goes no farther than a standing receiver's fixes wander.
    func courseAnchor(for project: Project) -> Anchor? {
        guard let log = project.rider.smoothed, !project.settings.rider.isFixed,
            cache.value("rider travels", log.identity, make: { log.own.travels })
        else { return nil }
        let source = RetimedAttitude(TravelAttitude(log.own, along: .course), by: log.offset)
        return Anchor(kind: .course, source: source, followsCourse: true)
    }

    func fixedAnchor(for project: Project) -> Anchor {
        func anchor(_ heading: Angle, _ notes: [Note]) -> Anchor {
            Anchor(kind: .fixed, source: Attitude(heading: heading.positive), notes: notes)
        }
        if let heading = project.settings.camera.heading { return anchor(heading, []) }
        if let heading = project.video.tags.heading {
            let (isMagnetic, declination) = (project.video.tags.isHeadingMagnetic, project.settings.filter.declination)
            let notes = isMagnetic && declination == nil ? [FixFilter.declinationWarning] : []
            return anchor(heading + (isMagnetic ? declination ?? .zero : .zero), notes)
        }
        if let log = project.rider.log, compassAnchor(for: project) ?? courseAnchor(for: project) != nil,
            case let start = log.range.lowerBound,
            let heading = smoothed(log, during: start...start, in: project.settings, for: "first heading").trajectory
                .whereabouts(at: start).pose?.heading
        {
            return anchor(heading, [.note("camera.heading is not set, so the camera keeps the rider's first heading")])
        }
        let sighting = project.scene.firstSighting(during: project.timeRange)
        let faced = sighting.map { "the first driver, \($0.name)" } ?? "north"
        let note = Note.note("nothing tells where the camera faces, so it faces \(faced); set camera.heading")
        return anchor(sighting?.bearing ?? .zero, [note])
    }
}
