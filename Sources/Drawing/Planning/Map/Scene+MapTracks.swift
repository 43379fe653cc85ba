import Geometry
import Support
import Tracks

/// The parts of the map that are the same in every frame.
extension Scene {
    private static let fitSamples = 48

    /// Works them out once, rather than for each frame. Call it again after changing the logs, drivers or clock.
    package mutating func settleMap() {
        (map.tracks, map.driven) = (nil, nil)
        (map.tracks, map.driven) = (mapTracks, drivenExtent)
    }

    var shownDrivers: [Driver] { drivers.filter(\.settings.isShown) }

    /// The rider's, and then each shown driver's.
    var mapTracks: [MapData.Track] {
        map.tracks ?? ([rider.outline] + shownDrivers.map(\.outline)).map { $0.map { $0.map(Mercator.point) } }
    }

    /// Around everyone's places during the video.
    var drivenExtent: MapExtent? {
        if let known = map.driven { return known }
        guard let duration = map.videoDuration else { return MapExtent(around: Array(mapTracks.joined().joined())) }
        let drivers = shownDrivers
        let places = (0...Self.fitSamples).flatMap { sample in
            let instant = clock.instant(at: duration * (Double(sample) / Double(Self.fitSamples)))
            let everyone = [rider.whereabouts(at: instant)] + drivers.map { $0.whereabouts(at: instant) }
            return everyone.compactMap { $0.pose?.coordinate }
        }
        return MapExtent(around: places.map(Mercator.point))
    }
}

extension Driver {
    /// The way that the driver takes, moved by its `shift`.
    fileprivate var outline: [[Coordinate]] {
        settings.shift == .zero
            ? trajectory.outline : trajectory.outline.map { $0.map { $0.moved(by: settings.shift) } }
    }
}
