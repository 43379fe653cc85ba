import Geometry
import LogFormats
import Settings
import Support
import Tracks

// With `placement.motion = "live"`, a log is replayed fix by fix instead of being smoothed.
extension ProjectLoader {
    /// Returns a driver's motion during `span`, on the scene's clock, as `placement.motion` and `placement.latency`
    /// ask. `purpose` names the cache slot.
    package func motion(
        ofDriver log: PlacedLog, during span: ClosedRange<Instant>, in settings: SceneSettings,
        for purpose: String = "video"
    ) -> (trajectory: any Trajectory, notes: [Note]) {
        let latency = settings.driverLatency
        guard settings.placement.motion == .live else {
            let part = smoothed(log, during: span.lowerBound - latency...span.upperBound, in: settings, for: purpose)
            return (latency == .zero ? part.trajectory : Retimed(part.trajectory, by: latency), part.notes)
        }
        let track = replayed(log, during: span, latency: latency, staysPut: false, in: settings, for: purpose)
        var notes: [Note] = []
        if latency.seconds > settings.filter.age {
            notes.append(.warning("every fix is dropped, because placement.latency is over filter.age; raise that key"))
        } else if !track.tally.dropped.isEmpty {
            let text = "live motion uses \(track.tally)"
            notes.append(track.tally.used == 0 ? .warning(text) : .note(text))
        }
        if log.log.fixes.count == 1 {
            notes.append(.warning("with live motion, its one fix shows the car only for the filter.gap after it"))
        }
        if track.lackedDeclination { notes.append(FixFilter.declinationWarning) }
        return (Retimed(track, by: log.offset), log.log.notes + notes.map { $0.about(log.path) })
    }

    /// Returns the rider's live motion. It is nil unless the scene asks for live motion and the rider has a log.
    func liveRider(for sources: SceneSources) -> LiveRider? {
        let settings = sources.settings
        guard settings.placement.motion == .live, let log = sources.rider.log else { return nil }
        let staysPut = settings.rider.isFixed || log.log.fixes.count == 1
        let track = replayed(log, during: sources.timeRange, latency: .zero, staysPut: staysPut, in: settings)
        return LiveRider(
            track: track, offset: log.offset, otherwise: fixedPrior(for: sources, usesRider: false).source,
            facesNorthAtFirst: settings.camera.heading == nil)
    }

    private func replayed(
        _ log: PlacedLog, during span: ClosedRange<Instant>, latency: TimeSpan, staysPut: Bool,
        in settings: SceneSettings, for purpose: String = "video"
    ) -> ReplayedTrack {
        let needed = (span.lowerBound - latency...span.upperBound).moved(by: .zero - log.offset)
        let step = Replaying(
            log: log.read, adjustment: log.adjustment,
            wanted: log.unfilteredFixes.indices(neededDuring: needed, by: \.time), latency: latency,
            staysPut: staysPut, placement: settings.placement, filter: settings.filter)
        return cache.result(of: step, slot: "\(log.role) for \(purpose)").value
    }
}

/// The rider's motion, from only the fixes that had arrived.
struct LiveRider {
    private struct Facing: AttitudeSource {
        let track: ReplayedTrack
        let direction: TravelAttitude.Direction
        let otherwise: any AttitudeSource

        func attitude(at time: Instant) -> Attitude {
            track.attitude(at: time, along: direction) ?? otherwise.attitude(at: time)
        }
    }

    let track: ReplayedTrack
    /// The offset that converts the log's own times to the scene's clock.
    let offset: TimeSpan
    /// Which way the camera faces until the rider's fixes give a direction.
    let otherwise: any AttitudeSource
    /// Whether a log that starts with a heading of exactly 0 is believed. A compass also reads 0 before it has
    /// measured, so a heading in the scene is preferred.
    let facesNorthAtFirst: Bool

    var trajectory: any Trajectory { Retimed(track, by: offset) }

    /// The live attitude that takes the place of `prior`. It is nil if `prior` does not come from the rider's fixes.
    func attitude(replacing prior: AttitudePrior) -> (any AttitudeSource)? {
        guard [.logged, .compass, .course].contains(prior.kind) else { return nil }
        let isCourse = prior.kind == .course
        let first = !isCourse && facesNorthAtFirst ? Attitude(heading: .zero) : otherwise
        let facing = Facing(track: track, direction: isCourse ? .course : .heading, otherwise: first)
        return RetimedAttitude(facing, by: offset)
    }
}

extension SceneSettings {
    /// How late each driver's fix arrives. It is zero unless the motion imitates an app.
    package var driverLatency: TimeSpan {
        [.live, .tween].contains(placement.motion) ? .seconds(placement.latency) : .zero
    }
}

extension SceneSources {
    /// With live motion no driver is corrected, because a correction is estimated from the whole video.
    var notesOnUnusedCorrections: [Note] {
        guard !marks.isEmpty || detections != nil || drivers.contains(where: { $0.settings.line ?? .logged != .logged })
        else { return [] }
        return [
            .note("with live motion, marks, boxes and driver.NAME.line move no car, because they use the whole video")
        ]
    }
}

extension PlacedLog {
    /// Every fix of the log, on its own clock. Unlike `track`, nothing has been judged or repaired by the later fixes.
    package var unfilteredFixes: [Fix] { adjustment.applied(to: log.fixes) }
}

extension Log {
    /// When a fix reaches an app, on the log's own clock. A recording's fix arrives when it really did, unless
    /// `latency` makes it later.
    package func arrival(of fix: Fix, latency: TimeSpan) -> Instant {
        guard let recorded = arrivals[fix.time] else { return fix.time + latency }
        return latency > .zero ? max(recorded, fix.time + latency) : recorded
    }
}

private struct Replaying: LoadingStep {
    /// A move of more than this many metres is real, because a standing receiver's position does not drift so far.
    private static let wander = 50.0
    /// A subject that stays put is placed by the first good fix among this many at the log's start.
    private static let firstFixes = 100

    let log: Cached<Log>
    let adjustment: LogAdjustment
    let wanted: Range<Int>
    let latency: TimeSpan
    let staysPut: Bool
    let placement: PlacementSettings
    let filter: FilterSettings

    func make() -> ReplayedTrack {
        let all = adjustment.applied(to: log.value.fixes)
        let earlier = staysPut ? Array(all[..<wanted.lowerBound].prefix(Self.firstFixes)) : sinceLastMove(in: all)
        var rules = LiveTrack.Rules(filter: filter, placement: placement)
        rules.staysPut = staysPut
        return ReplayedTrack(
            (earlier + all[wanted]).map { ($0, log.value.arrival(of: $0, latency: latency)) }, rules: rules)
    }

    /// Returns about one fix a second, from the last real move before `wanted`. They are needed because a parked car
    /// faces the way that it arrived, which may have been hours earlier.
    private func sinceLastMove(in all: [Fix]) -> [Fix] {
        var kept = [all[wanted.lowerBound]]
        let spot = kept[0].coordinate.earthCentred
        for fix in all[..<wanted.lowerBound].reversed() where kept[kept.count - 1].time - fix.time >= .seconds(1) {
            kept.append(fix)
            if (fix.coordinate.earthCentred - spot).length > Self.wander { break }
        }
        return kept.dropFirst().reversed()
    }
}
