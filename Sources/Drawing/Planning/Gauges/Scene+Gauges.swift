import Geometry
import Settings
import Support
import Tracks

extension Scene {
    /// The size of each gauge that is shown, in `Layout.unit`s.
    var gaugeSizes: [HUDSettings.Panel: Vector2] {
        let all: [HUDSettings.Panel: Vector2] = [
            .speed: SpeedGauge.size, .lap: LapGauge.size, .delta: DeltaGauge.size, .g: GCircle.size,
            .channels: ChannelGauges.size(rows: settings.hud.channels.count),
        ]
        return all.filter { settings.hud.hasGauge($0.key) }
    }

    func gauges(for placement: Placement, in layout: Layout) -> [FlatShape] {
        let (now, hud) = (placement.instant, settings.hud)
        return HUDSettings.Panel.allCases.flatMap { panel -> [FlatShape] in
            guard let frame = layout.frames[panel] else { return [] }
            let face = GaugeFace(frame: frame, unit: layout.unit * hud.size)
            switch panel {
            case .status, .map, .color: return []
            case .speed:
                let speed = dashboard.speed?.value(at: now) ?? placement.rider.pose?.speed
                return SpeedGauge(speed: speed, top: dashboard.scales.speed, units: hud.units)
                    .shapes(on: face)
            case .lap:
                let reference = drivers.lazy.compactMap(\.gaps).first?.lap ?? dashboard.laps?.best
                return LapGauge(dashboard, against: reference, at: now).shapes(on: face)
            case .delta: return deltaGauge(for: placement).shapes(on: face)
            case .g:
                let recent = (0...10).map { rider.acceleration(at: now - .seconds(Double($0) * 0.08)) }
                return GCircle(
                    recent: recent.prefix { $0 != nil }.compactMap { $0 }, hardest: dashboard.scales.acceleration
                )
                .shapes(on: face)
            case .channels:
                let rows = hud.channels.map { (name: $0, channel: dashboard.channels[$0]) }
                return ChannelGauges(rows: rows, time: now).shapes(on: face)
            }
        }
    }

    /// Returns a gauge that compares the rider with the first ghost, or with the rider's own best lap if there is no
    /// ghost.
    private func deltaGauge(for placement: Placement) -> DeltaGauge {
        let ghost = drivers.first { $0.gaps != nil }
        let gap = (ghost?.gaps ?? dashboard.gapsToBest)?.gap(at: dashboard.gapInstant(at: placement.instant))
        return DeltaGauge(
            gap: gap, rival: ghost?.label ?? "Best lap", time: (ghost?.gaps ?? dashboard.gapsToBest)?.lap.duration)
    }
}
