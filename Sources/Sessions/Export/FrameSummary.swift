import Geometry
import Planning
import Settings
import Support
import Tracks

/// A written description of where the cars were in one frame, for a reader who has not seen the video.
struct FrameSummary {
    let subject: String
    let text: String

    /// If `locatesCamera` is true, the text also includes the camera's own position.
    init(in scene: Scene, at time: TimeSpan, locatesCamera: Bool) {
        let placement = scene.placement(at: time)
        let drivers = placement.drivers.filter(\.settings.isShown)
        let seen = drivers.compactMap { driver in driver.whereabouts.pose.map { (driver.label, $0.coordinate) } }
        subject =
            seen.first.map { "\($0) at \(scene.address(at: $1) ?? Self.spoken($1))".printable } ?? "No car in sight"

        let moment = "\(time.seconds.trimmed(places: 3)) s into the video"
        let clock = placement.instant.description.prefix(19).replacing("T", with: " ")
        var paragraphs = [[scene.clock.isDated ? "Time: \(clock) UTC, \(moment)" : "Time: \(moment)"]]
        for driver in drivers {
            let distance = driver.car.map {
                "Distance: \(scene.settings.hud.units.distance($0.distance)) from the camera"
            }
            paragraphs.append([driver.label] + Self.lines(driver.whereabouts, in: scene) + [distance].compactMap { $0 })
        }
        if locatesCamera { paragraphs.append(["Camera"] + Self.lines(placement.rider, in: scene)) }
        text = paragraphs.map { $0.map { $0.printable + "\n" }.joined() }.joined(separator: "\n")
    }

    private static func lines(_ whereabouts: Whereabouts, in scene: Scene) -> [String] {
        guard let place = whereabouts.pose?.coordinate else { return ["Position: no fix at this time"] }
        let link =
            "https://www.openstreetmap.org/?mlat=\(place.latitude.fixed(6))&mlon=\(place.longitude.fixed(6))&zoom=18"
        return ["Position: " + spoken(place), scene.address(at: place).map { "Address: " + $0 }, "Map: " + link]
            .compactMap { $0 }
    }

    private static func spoken(_ place: Coordinate) -> String {
        "\(place.latitude.fixed(6)), \(place.longitude.fixed(6))"
    }
}
