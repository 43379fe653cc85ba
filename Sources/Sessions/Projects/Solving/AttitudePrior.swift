import Geometry
import Planning
import Settings
import Support
import Tracks
import World

/// The camera's attitude as estimated from the logs, without the picture.
package struct AttitudePrior: Equatable, Sendable {
    /// The data that the attitude is computed from. Each `offset` converts that data's times to the scene's clock.
    indirect enum Origin: Equatable, Sendable {
        case logged(Cached<SampledAttitude?>, offset: TimeSpan)
        case sensors(Cached<SensorAttitude?>, offset: TimeSpan, fallback: AttitudePrior)
        case travel(SmoothedLog, along: TravelAttitude.Direction)
        case fixed(heading: Angle)
    }

    let origin: Origin
    /// Whether the heading comes from the rider's direction of travel. Such a heading does not include the yaw of the
    /// camera's mounting.
    package var followsCourse = false
    package var notes: [Note] = []

    package var kind: Camera.Method {
        switch origin {
        case .logged: .logged
        case .sensors: .sensors
        case .travel(_, let direction): direction == .course ? .course : .compass
        case .fixed: .fixed
        }
    }

    package var source: any AttitudeSource {
        let north = Attitude(heading: .zero)
        switch origin {
        case .logged(let logged, let offset): return logged.value.map { RetimedAttitude($0, by: offset) } ?? north
        case .sensors(let sensors, let offset, let fallback):
            guard var source = sensors.value?.source else { return north }
            source.fallback = RetimedAttitude(fallback.source, by: .zero - offset)
            return RetimedAttitude(source, by: offset)
        case .travel(let log, let direction):
            return RetimedAttitude(TravelAttitude(log.own, along: direction), by: log.offset)
        case .fixed(let heading): return Attitude(heading: heading.positive)
        }
    }
}

extension ProjectLoader {
    /// Returns the camera's attitude as estimated from the logs, by the method that `camera.attitude` selects.
    func prior(for sources: SceneSources) throws(Failure) -> AttitudePrior {
        switch sources.settings.camera.attitude {
        case .auto, .picture: return bestPrior(for: sources)
        case .fixed: return fixedPrior(for: sources)
        case .course: return coursePrior(for: sources) ?? fixedPrior(for: sources)
        case .logged:
            if let prior = loggedPrior(for: sources) { return prior }
            throw Failure("camera.attitude is \"logged\", but the rider's log has no heading; use \"auto\"")
        case .sensors:
            if let prior = sensorPrior(for: sources) { return prior }
            if let path = sources.rider.motion?.path {
                throw Failure(path, "its readings share no time with the video; check rider.timezone and video.start")
            }
            if let prior = compassPrior(for: sources) { return prior }
            throw Failure(
                "camera.attitude is \"sensors\", but there is no motion log; set rider.motion, or use \"auto\"")
        }
    }

    /// Returns the best prior that the logs allow. The order of preference is a logged full attitude, motion sensors, a
    /// logged heading, the direction of travel, and finally a fixed heading.
    func bestPrior(for sources: SceneSources) -> AttitudePrior {
        let track = sources.rider.smoothed?.own.track
        if track?.hasFullAttitude == true, let logged = loggedPrior(for: sources) { return logged }
        return sensorPrior(for: sources) ?? compassPrior(for: sources) ?? coursePrior(for: sources)
            ?? fixedPrior(for: sources)
    }

    func loggedPrior(for sources: SceneSources) -> AttitudePrior? {
        guard let log = sources.rider.smoothed else { return nil }
        let logged = cache.result(of: AttitudeSampling(log: log.cached))
        return logged.value == nil ? nil : AttitudePrior(origin: .logged(logged, offset: log.offset))
    }

    func sensorPrior(for sources: SceneSources) -> AttitudePrior? {
        guard let motion = sources.rider.cachedMotion, sources.timeRange.overlaps(motion.value.range) else {
            return nil
        }
        let (log, offset) = (sources.rider.smoothed, sources.rider.smoothed?.offset ?? .zero)
        let fallback = compassPrior(for: sources) ?? coursePrior(for: sources) ?? fixedPrior(for: sources)
        let isGuided = fallback.kind != .fixed
        let fused = cache.result(
            of: SensorFusion(
                motion: motion, guide: isGuided ? log?.cached : nil, offset: offset, filter: sources.settings.filter,
                otherwise: isGuided ? .zero : fallback.source.attitude(at: .epoch).heading))
        guard let sensors = fused.value else { return nil }
        return AttitudePrior(
            origin: .sensors(fused, offset: offset, fallback: fallback),
            followsCourse: !sensors.hasCompass && fallback.followsCourse,
            notes: sensors.notes + (sensors.hasCompass ? [] : fallback.notes))
    }

    func compassPrior(for sources: SceneSources) -> AttitudePrior? {
        guard let log = sources.rider.smoothed, log.own.track.hasHeading else { return nil }
        return AttitudePrior(origin: .travel(log, along: .heading))
    }

    /// Returns a prior in which the camera faces along the direction of travel. Returns nil if the rider's movement is
    /// so small that it could be GPS drift.
    func coursePrior(for sources: SceneSources) -> AttitudePrior? {
        guard let log = sources.rider.smoothed, !sources.settings.rider.isFixed, log.own.travels else { return nil }
        return AttitudePrior(origin: .travel(log, along: .course), followsCourse: true)
    }

    /// With `usesRider`, the rider's first heading serves if the scene and the video state none.
    func fixedPrior(for sources: SceneSources, usesRider: Bool = true) -> AttitudePrior {
        func prior(_ heading: Angle, _ notes: [Note]) -> AttitudePrior {
            AttitudePrior(origin: .fixed(heading: heading), notes: notes)
        }
        if let heading = sources.settings.camera.heading { return prior(heading, []) }
        if let heading = sources.video.tags.heading {
            let (isMagnetic, declination) = (sources.video.tags.isHeadingMagnetic, sources.settings.filter.declination)
            let notes = isMagnetic && declination == nil ? [FixFilter.declinationWarning] : []
            return prior(heading + (isMagnetic ? declination ?? .zero : .zero), notes)
        }
        if usesRider, let log = sources.rider.log, compassPrior(for: sources) ?? coursePrior(for: sources) != nil,
            case let start = log.range.lowerBound,
            let heading = smoothed(log, during: start...start, in: sources.settings, for: "first heading").trajectory
                .whereabouts(at: start).pose?.heading
        {
            return prior(heading, [.note("camera.heading is not set, so the camera keeps the rider's first heading")])
        }
        let nearest = sources.drivers.lazy.compactMap { driver in
            driver.firstMeeting(with: sources.rider.trajectory, during: sources.timeRange).map { rider, pose, _ in
                (name: driver.name, bearing: Angle.bearing(of: rider.coordinate.offset(to: pose.coordinate)))
            }
        }.first
        let faced = nearest.map { "the first driver, \($0.name)" } ?? "north"
        let note = Note.note("the camera's direction is unknown, so it faces \(faced); set camera.heading")
        return prior(nearest?.bearing ?? .zero, [note])
    }
}

private struct AttitudeSampling: LoadingStep {
    let log: Cached<LoggedTrajectory>

    func make() -> SampledAttitude? { SampledAttitude(logged: log.value.track) }
}

private struct SensorFusion: LoadingStep {
    let motion: Cached<PlacedMotion>
    let guide: Cached<LoggedTrajectory>?
    /// The offset that converts the times of `guide` to the scene's clock.
    let offset: TimeSpan
    let filter: FilterSettings
    /// The initial heading to use when north cannot be found from a compass or from the rider's log.
    let otherwise: Angle

    func make() -> SensorAttitude? {
        let samples = motion.value.samples.map { sample in
            var sample = sample
            sample.time = sample.time - offset
            return sample
        }
        return SensorAttitude(
            samples, rider: guide?.value, filter: filter, otherwise: otherwise, isStabilised: motion.value.isStabilised)
    }
}
