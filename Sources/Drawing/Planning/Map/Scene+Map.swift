import Geometry
import Settings
import Support
import Tracks

extension Scene {
    /// The map's minimum width, in metres. Without it, the map would zoom in too far when everyone stands close
    /// together.
    private static let narrowestMap = 120.0

    /// Returns the street address at a place. It is nil if `map.osm` is not set, or if no street is nearby.
    package func address(at place: Coordinate) -> String? { map.streets?.address(at: place) }

    package func mapState(at videoTime: TimeSpan) -> MapState { mapState(for: placement(at: videoTime)) }

    package func mapState(for placement: Placement) -> MapState {
        let camera = placement.camera
        let rider = placement.rider.pose.map {
            MapState.Rider(
                coordinate: $0.coordinate, accuracy: $0.accuracy, heading: camera.attitude.heading,
                fieldOfView: camera.lens.fieldOfView(width: camera.size.width),
                isMovable: settings.rider.position != nil)
        }
        let pins = zip(placement.drivers, markColors).filter(\.0.settings.isShown).compactMap { driver, color in
            driver.whereabouts.pose.map {
                MapState.Pin(
                    name: driver.name, label: driver.label, color: color,
                    coordinate: $0.coordinate, distance: driver.car?.distance, speed: $0.speed)
            }
        }
        return MapState(rider: rider, pins: pins)
    }

    /// Returns the region that the map displays. If `map.span` is set, the map follows the rider. Otherwise the map is
    /// fixed, and covers everywhere that the cars go during the video.
    package func mapView(for state: MapState, in frame: Rect) -> MapView {
        if let span = settings.map.span, let centre = state.places.first {
            return MapView(centre: centre, metresPerPixel: span / frame.width, frame: frame)
        }
        let present = state.places.map(Mercator.point)
        guard let driven = drivenExtent ?? MapExtent(around: present) else {
            return MapView(middle: Vector2(0.5, 0.5), worldWidth: frame.width, frame: frame)
        }
        // Shift the map down a little, because each pin extends above the position that it marks.
        let lift = 0.03 * frame.height
        func widthShowing(_ reach: Vector2, within share: Double) -> Double {
            min(frame.width / 2 / abs(reach.x), frame.height / 2 / abs(reach.y)) * share
        }
        let closest = frame.width * Mercator.metresPerUnit(at: driven.centre) / Self.narrowestMap
        // The extent was computed from samples, and a car may leave it between two samples. The map then zooms out to
        // keep that car in view.
        let strays = present.map { widthShowing(Mercator.step(from: driven.centre, to: $0), within: 0.78) }
        let width = strays.reduce(min(closest, widthShowing(driven.size / 2, within: 0.68)), min)
        return MapView(middle: driven.centre, worldWidth: width, frame: frame).panned(by: Vector2(0, lift))
    }
}
