import LogFormats
import Planning
import Settings
import Support
import Tracks

extension ProjectLoader {
    /// Returns the data for the gauges, on the scene's clock. `laps` are the rider's laps, on the clock of the rider's
    /// log.
    func dashboard(of rider: Rider, laps: Laps?, in settings: SceneSettings, notes: inout [Note]) throws -> Dashboard {
        var dashboard = Dashboard()
        dashboard.laps = laps?.moved(by: rider.log?.offset ?? .zero)
        if let choice = settings.lapFocus, let laps = dashboard.laps, let log = rider.log {
            guard let lap = laps.lap(choice) else {
                throw Failure("laps.focus", Laps.offer(laps, in: log, settings: settings))
            }
            dashboard.focus = lap
        }
        let hud = settings.hud
        guard !hud.gauges.isEmpty else { return dashboard }
        for name in hud.channels { dashboard.channels[name] = try channel(name, of: rider.log) }
        guard let log = rider.log, let part = rider.smoothed else {
            notes.append(.warning("the rider has no log, so its gauges have nothing to show"))
            return dashboard
        }
        (dashboard.scales, dashboard.speed) = cache.result(of: MotionMeasuring(log: part.cached)).value
        dashboard.speed?.offset = log.offset

        let needsBest = hud.hasGauge(.delta) && settings.drivers.allSatisfy { $0.lap == nil }
        if needsBest, let laps, let best = laps.best {
            let own = smoothed(
                log, during: (best.start...best.end).moved(by: log.offset), in: settings, for: "best lap")
            dashboard.gapsToBest = gaps(of: rider, laps: laps, to: best, in: own, shift: .zero, slot: "best lap")
        } else if needsBest || (hud.hasGauge(.lap) && laps == nil) {
            let reason = Laps.offer(laps, in: log, settings: settings)
            notes.append(.warning("the \(needsBest ? "delta" : "lap") gauge stays empty: \(reason)"))
        }
        return dashboard
    }

    private func channel(_ name: String, of log: PlacedLog?) throws(Failure) -> Channel {
        let all = log?.log.channels ?? []
        let found = all.matching(name)
        if found.count == 1 {
            var channel = found[0]
            channel.offset = log?.offset ?? .zero
            return channel
        }
        func listed(_ channels: [Channel]) -> String { channels.map(\.name.quoted).joined(separator: ", ") }
        guard found.isEmpty else {
            throw Failure("hud.gauges", "\(name.quoted) could be \(listed(found)); name one in full")
        }
        let fixed = HUDSettings.Panel.gauges.map(\.rawValue)
        let guess = name.nearest(in: fixed + all.map(\.name)).map { " (did you mean \($0.quoted)?)" } ?? ""
        let held = all.isEmpty ? "has no channels" : "has the channels \(listed(all))"
        throw Failure(
            "hud.gauges",
            "there is no gauge \(name.quoted)\(guess); there are \(fixed.map(\.quoted).joined(separator: ", ")), "
                + "and \(log?.path ?? "the rider") \(held)")
    }
}

private struct MotionMeasuring: LoadingStep {
    let log: Cached<LoggedTrajectory>

    func make() -> (scales: Dashboard.Scales, speed: Channel?) {
        let fixes = log.value.track.fixes
        let speeds = fixes.map { Float($0.speed ?? .nan) }
        // Some loggers write zero when they do not measure speed. So the logged speed is ignored if its values are only
        // a few different integers.
        let speed = Channel(name: "speed", unit: "m/s", times: fixes.map(\.time), values: speeds)
        return (Dashboard.Scales(of: log.value, during: log.value.coverage), speed?.isDiscrete == false ? speed : nil)
    }
}
