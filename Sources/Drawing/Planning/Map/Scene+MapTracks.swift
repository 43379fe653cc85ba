import Geometry
import Support
import Tracks

/// The parts of the map that are the same in every frame.
extension Scene {
    private static let fitSamples = 48

    /// A copy of the scene that stores the map's tracks and their extent, so that they are not recomputed for each
    /// frame.
    package var withSettledMap: Scene {
        guard settings.hud.map else { return self }
        var settled = self
        (settled.map.tracks, settled.map.driven) = (mapTracks, drivenExtent)
        return settled
    }

    var shownDrivers: [Driver] { drivers.filter(\.settings.isShown) }

    /// The rider's track, followed by the track of each shown driver.
    var mapTracks: [MapData.Track] {
        map.tracks ?? ([rider.outline] + shownDrivers.map(\.outline)).map { $0.map { $0.map(Mercator.point) } }
    }

    /// The extent that contains everyone's positions during the video.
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
    /// The driver's path, moved by the `shift` setting.
    fileprivate var outline: [[Coordinate]] {
        settings.shift == .zero
            ? trajectory.outline : trajectory.outline.map { $0.map { $0.moved(by: settings.shift) } }
    }
}
