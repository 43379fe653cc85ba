import Foundation
import Geometry
import Scenery
import Support
import World

/// Where the sun is, throughout a video.
package enum SunPath: Equatable, Sendable {
    /// The sun is where it belongs at the clock's time plus these hours.
    case clock(hours: Int)
    /// The shadows give the sun's bearing, and no time of day fits it.
    case shadows(bearing: Angle)
    /// The clock cannot be used, and the footage only hints at the sun's bearing.
    case hinted(bearing: Angle)
    case unknown

    /// The sun's height when only its bearing is known. It is halfway between the horizon and the zenith.
    private static let assumedElevation = Angle.degrees(45)
    /// The same for a bearing that is only hinted at. It is higher, so that a wrong shadow stays near the car.
    private static let cautiousElevation = Angle.degrees(58)

    /// Returns the unit direction to the sun, which may be below the horizon, or nil if it is unknown.
    package func direction(at instant: Instant, from place: Coordinate) -> Vector3? {
        switch self {
        case .clock(let hours): Sun.direction(at: instant + .seconds(3600 * Double(hours)), from: place)
        case .shadows(let bearing): Vector3(bearing: bearing, elevation: Self.assumedElevation)
        case .hinted(let bearing): Vector3(bearing: bearing, elevation: Self.cautiousElevation)
        case .unknown: nil
        }
    }
}

extension Vector3 {
    init(bearing: Angle, elevation: Angle) { self.init(bearing.direction * elevation.cosine, elevation.sine) }

    /// The angle of a unit direction above the horizon.
    package var elevation: Angle { .radians(asin(z.clamped(to: -1...1))) }
}

/// Holds the clock's sun against the footage. A clock is often off by whole hours, when local time is taken for UTC.
package struct SunCheck: Sendable {
    /// Scores are logarithms of likelihoods. The footage overrules the clock only if another path of the sun scores at
    /// least `leastScore`, and `leastLead` more than the clock's. Without a date, `leastScore` is enough.
    private static let leastScore = 2.5
    private static let leastLead = 3.0
    /// If the clock cannot be used, a bearing with this score is better than none.
    private static let leastHint = 0.5
    /// A bearing that fits no time of day needs a wrong heading too, so it starts this far behind.
    private static let bearingHandicap = 3.0
    /// Beyond `latitude` degrees from the equator, the sun is hardly ever within `angle` of the pole's bearing. The
    /// shadows give only a line, so a bearing at that end of it starts `handicap` farther behind.
    private static let poleward = (latitude: 30.0, angle: Angle.degrees(50), handicap: 4.0)
    /// Each hour by which the clock would be off costs this much, unless the hours are those of the local time zone.
    private static let costOfAnHour = 0.15
    /// A view counts in full when the camera has moved this many metres since the one before, and `repeatedWeight` when
    /// it has not moved, since it then shows the same shadows.
    private static let freshDistance = 8.0
    private static let repeatedWeight = 0.1
    /// With the sun below this height, the sky is dark. It is the sine of -8°.
    static let nightHeight = -0.14

    private struct Sample {
        let instant: Instant
        let place: Coordinate
        let meter: LightMeter
        let scores: [Double]
        let weight: Double

        /// Returns the score of a path, which is zero if the path has no sun in the sky.
        func score(of path: SunPath) -> Double {
            guard let sun = path.direction(at: instant, from: place), sun.z > 0 else { return 0 }
            let sector = Angle.bearing(of: sun.xy).degrees / 360 * Double(scores.count)
            let (before, after) = (scores[Int(sector) % scores.count], scores[(Int(sector) + 1) % scores.count])
            // A sun near the zenith has hardly any bearing.
            return weight * meter.sunshine * before.mixed(with: after, sector - sector.rounded(.down))
                * sun.xy.length.smoothStep(from: 0.1, to: 0.4)
        }

        /// Returns how plainly the view shows sunshine when a path has the sun far below the horizon, from 0 to 1.
        func daylight(against path: SunPath) -> Double {
            guard let sun = path.direction(at: instant, from: place), sun.z < SunCheck.nightHeight else { return 0 }
            return meter.sunshine * meter.daytime
        }
    }

    package let path: SunPath
    /// A note for the user, if the footage and the clock disagree.
    package let notes: [Note]

    /// `snapshots` are from all over the video, in order of time.
    package init(of scene: Scene, snapshots: [Snapshot], mask: RGBAImage?) {
        let stated = scene.statedSunPath
        let isSetByHand = scene.settings.light.azimuth != nil && scene.settings.light.elevation != nil
        let samples = isSetByHand ? [] : Self.samples(of: scene, snapshots, mask: mask)
        guard let first = samples.first else {
            (path, notes) = (stated, [])
            return
        }
        func score(of path: SunPath) -> Double { samples.reduce(0) { $0 + $1.score(of: path) } }
        func isRuledOut(_ path: SunPath) -> Bool {
            samples.reduce(0) { $0 + $1.daylight(against: path) } > Double(samples.count) / 2
        }
        func handicap(of path: SunPath) -> Double {
            guard case .clock(let hours) = path else {
                let north = path.direction(at: first.instant, from: first.place)?.xy.normalized.y ?? 0
                let isPoleward =
                    abs(first.place.latitude) > Self.poleward.latitude
                    && (first.place.latitude > 0 ? north : -north) > Self.poleward.angle.cosine
                return Self.bearingHandicap + (isPoleward ? Self.poleward.handicap : 0)
            }
            // Summer time and the drawing of borders put a zone up to about two hours ahead of its longitude.
            let isLocalTime = (-0.75...2.25).contains(Double(-hours) - first.place.longitude / 15)
            return isLocalTime ? 0 : Self.costOfAnHour * Double(abs(hours))
        }
        func netScore(of path: SunPath) -> Double { score(of: path) - handicap(of: path) }
        func likeliest(of paths: [SunPath]) -> SunPath? { paths.max { netScore(of: $0) < netScore(of: $1) } }
        let angles = stride(from: 0.0, to: 360, by: 10).map(Angle.degrees)
        let shifts = stated == .unknown ? [] : (-12...12).map { SunPath.clock(hours: $0) }
        let candidates = (shifts + angles.map(SunPath.shadows)).filter { !isRuledOut($0) }
        let best = likeliest(of: candidates) ?? stated

        let lead = stated == .unknown || isRuledOut(stated) ? .infinity : netScore(of: best) - score(of: stated)
        let isOverruled = score(of: best) >= Self.leastScore && lead >= Self.leastLead
        if isOverruled {
            path = best
        } else if stated != .unknown, !isRuledOut(stated) {
            path = stated
        } else {
            let hint = likeliest(of: angles.map(SunPath.hinted)) ?? .unknown
            path = score(of: hint) >= Self.leastHint ? hint : .unknown
        }
        let isWorthSaying = path != stated && stated != .unknown && scene.settings.light.azimuth == nil
        notes = isWorthSaying ? [Self.note(on: path, at: first)] : []
    }

    private static func samples(of scene: Scene, _ snapshots: [Snapshot], mask: RGBAImage?) -> [Sample] {
        var samples: [Sample] = []
        for snapshot in snapshots {
            let instant = scene.clock.instant(at: snapshot.time)
            let around = Snapshots(current: snapshot, survey: snapshots)
            guard let place = scene.cameraTrack.camera(at: instant).position?.coordinate,
                let meter = LightMeter(around, mask: mask, viewpoint: { scene.viewpoint(at: $0, sunPath: .unknown) })
            else { continue }
            let moved = samples.last.map { $0.place.distance(to: place) } ?? .infinity
            let weight = (moved / freshDistance).clamped(to: repeatedWeight...1)
            samples.append(
                Sample(instant: instant, place: place, meter: meter, scores: meter.bearingScores, weight: weight))
        }
        return samples
    }

    private static func note(on path: SunPath, at sample: Sample) -> Note {
        let sun = Sun.direction(at: sample.instant, from: sample.place)
        func words(_ bearing: Angle) -> String { "a bearing of \(bearing.degrees.fixed(0))°" }
        let stated = "the clock puts the sun " + (sun.z > 0 ? "at \(words(.bearing(of: sun.xy)))" : "below the horizon")
        let found: String =
            switch path {
            case .clock(let hours):
                "the shadows fit a time \(abs(hours).counted("hour")) \(hours < 0 ? "earlier" : "later"), so the cars "
                    + "are lit for that time"
            case .shadows(let bearing): "the shadows put it at \(words(bearing)), so the cars are lit from there"
            case .hinted, .unknown: "the footage shows sunshine, so the cars are lit by a high sun"
            }
        return .note("\(stated), but \(found); light.azimuth and light.elevation set the sun by hand")
    }
}

extension Scene {
    /// The sun's path if the clock is right.
    package var statedSunPath: SunPath { clock.isDated ? .clock(hours: 0) : .unknown }
}
