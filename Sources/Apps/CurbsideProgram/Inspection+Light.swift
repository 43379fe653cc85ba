import Foundation
import Geometry
import Planning
import Projects
import Scenery
import Settings
import Support
import Video

// The part of `inspect`'s report that describes the light on the cars, in the middle of the video.
extension Inspection {
    /// In fog, a thing can be seen until it has this share of its contrast left. That defines the visibility.
    private static let faintestContrast = 0.05

    init(lightOf project: Project) {
        let lighting = project.lighting(at: .seconds(project.video.duration.seconds / 2))
        guard let meter = lighting.meter else {
            self.init(lines: ["Light: neutral daylight"], notes: [], fields: [("measured", "false")])
            return
        }
        let (light, check, keys) = (lighting.light, project.lightSurvey.sun, project.settings.light)
        let strength = meter.sunOnRoad.luminance / meter.skyOnRoad.luminance
        let weather =
            light.night > 0.9
            ? "night"
            : light.night > 0.1
                ? "dusk" : strength > 1.5 ? "sunshine" : strength > 0.2 ? "weak sunshine" : "no sunshine"
        let (bearing, elevation) = (Angle.bearing(of: light.sun.xy).degrees, light.sun.elevation.degrees)
        let source: String =
            switch check.path {
            case _ where keys.azimuth != nil || keys.elevation != nil: "as the scene sets it"
            case _ where !lighting.knowsSun: "a guess, since neither the clock nor the shadows place it"
            case .clock(hours: 0): "by the clock"
            case .hinted: "a guess from the bright sides of things"
            default: "by the shadows"
            }
        func level(_ irradiance: Vector3) -> Double {
            light.tone.level(of: irradiance * meter.roadAlbedo.luminance).luminance
        }
        let kept = level(meter.skyOnRoad) / level(meter.skyOnRoad + meter.sunOnRoad)
        let stops = log2((meter.skyOnRoad + meter.sunOnRoad).luminance)
        let (black, visibility) = (
            255 * meter.black.luminance, meter.haze > 0 ? -log(Self.faintestContrast) / meter.haze : nil
        )
        func tint(_ color: Vector3) -> [String] {
            [color.x, color.y, color.z].map { ($0 / max(color.luminance, 1e-9)).fixed(2) }
        }

        var lines: [String] = []
        if light.sunlight != .zero {
            lines.append("Sun: at a bearing of \(bearing.fixed(0))° and \(elevation.fixed(0))° high, \(source)")
        }
        if strength > 0.01 {
            lines.append(
                "Sunlight: \(strength.fixed(1)) times the sky's light; in the picture, a shadow is \((100 * kept).fixed(0))% as bright as the road beside it"
            )
        }
        let colors = [("sun", meter.sunOnRoad), ("sky", meter.skyOnRoad)].filter { strength > 0.01 || $0.0 == "sky" }
        lines += [
            "Red, green and blue: " + colors.map { "\($0) \(tint($1).joined(separator: " "))" }.joined(separator: ", "),
            "Exposure: a white roof is \(abs(stops).fixed(1)) stops \(stops < 0 ? "under" : "over") white, with a gamma of "
                + "\(meter.gamma.fixed(1)) and black at level \(black.fixed(0))",
            "Air: " + (visibility.map { "hazy, with a visibility of about \($0.fixed(0)) m" } ?? "clear"),
        ]
        if keys.sun != nil || keys.exposure != 0 {
            lines.append("These are the footage's figures. On the cars, light.sun and light.exposure override them.")
        }
        let numbers: [(String, Double?)] = [
            ("azimuth", lighting.knowsSun ? bearing : nil), ("elevation", lighting.knowsSun ? elevation : nil),
            ("sun", strength), ("shadow_level", kept), ("exposure", stops), ("gamma", meter.gamma), ("black", black),
            ("visibility", visibility), ("night", light.night),
        ]
        self.init(
            lines: ["Light: \(weather), in the middle of the video"] + lines.map { "  " + $0 }, notes: check.notes,
            fields: [("measured", "true")] + numbers.map { ($0, $1?.trimmed(places: 3) ?? "null") }
                + [("sun_color", Self.list(tint(meter.sunOnRoad))), ("sky_color", Self.list(tint(meter.skyOnRoad)))])
    }
}
