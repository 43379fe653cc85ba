import Geometry
import Support
import Tracks

extension Log {
    /// A few lines that describe the log to the user: its time range, rate, gaps and fields, and what was dropped and
    /// why.
    package var summary: [String] {
        guard let first = fixes.first, let last = fixes.last else { return [] }
        var lines = ["\(format.uppercased()) log, \(fixes.count.counted("fix", "fixes"))"]
        let basis = clock == .utc ? "" : clock == .video ? " of the video" : ", with no date"
        lines.append("Time: \(spoken(first.time)) to \(spoken(last.time))\(basis) (\((last.time - first.time).spoken))")
        let steps = zip(fixes, fixes.dropFirst()).map { $1.time - $0.time }
        if let usual = steps.median {
            lines.append("Rate: " + usual.spokenAsRate)
            lines.append("Gaps: " + gaps(among: steps, usual: usual))
        }
        lines.append("Place: \(first.coordinate.spoken) to \(last.coordinate.spoken)")
        lines.append("Fields: " + (["position"] + fieldNames).joined(separator: ", "))
        if !channels.isEmpty { lines.append("Channels: " + channels.map(\.title).joined(separator: ", ")) }
        lines.append("Dropped: " + (dropped.phrases.isEmpty ? "nothing" : dropped.phrases.joined(separator: ", ")))
        return lines + recordings.prefix(20).map { "Filming: \(spoken($0.lowerBound)) to \(spoken($0.upperBound))" }
            + remarks
    }

    private func spoken(_ time: Instant) -> String {
        isDated ? time.description : time.unixSeconds.trimmed(places: 3) + " s"
    }

    private func gaps(among steps: [TimeSpan], usual: TimeSpan) -> String {
        let threshold = max(usual * 5, .seconds(2))
        let gaps = steps.indices.filter { steps[$0] > threshold }
        guard let longest = gaps.max(by: { steps[$0] < steps[$1] }) else { return "none" }
        return "\(gaps.count) of over \(threshold.spoken); the longest is \(steps[longest].spoken), "
            + "from \(spoken(fixes[longest].time))"
    }

    private var fieldNames: [String] {
        let surface = datum.map { $0 == .seaLevel ? " over sea level" : " over the ellipsoid" } ?? ""
        let fields: [(name: String, isPresent: (Fix) -> Bool)] = [
            ("altitude" + surface, { $0.altitude != nil }), ("speed", { $0.speed != nil }),
            ("course", { $0.course != nil }),
            ("heading", { $0.heading != nil }), ("magnetic heading", { $0.magneticHeading != nil }),
            ("pitch", { $0.pitch != nil }), ("roll", { $0.roll != nil }), ("accuracy", { $0.accuracy != nil }),
        ]
        return fields.filter { fixes.contains(where: $0.isPresent) }.map(\.name)
    }
}

extension TimeSpan {
    /// This interval described as a rate, such as `10 a second` or `one every 2 s`.
    var spokenAsRate: String {
        seconds < 1.005 ? "\((1 / max(seconds, 1e-6)).trimmed(places: 1)) a second" : "one every \(spoken)"
    }
}

extension Coordinate {
    fileprivate var spoken: String { "\(latitude.fixed(6)), \(longitude.fixed(6))" }
}
