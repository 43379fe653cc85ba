import Geometry
import Support

/// Builds the map from flat shapes. A `unit` is a scale factor for sizes, and is 1 in a picture with 1080 rows.
extension Scene {
    private static let mapGround = Color(hex: 0x1A2029)
    private static let riderColor = Color(hex: 0x4DA3FF)
    private static let ink = Color(hex: 0x10141A)

    /// Returns the map's shapes in drawing order. They extend past the view's frame, so the caller must clip them.
    package func mapShapes(for state: MapState, in view: MapView, unit: Double) -> [FlatShape] {
        mapLayers(for: state, in: view, unit: unit).flatMap { $0 }
    }

    /// Returns the map's shapes in layers: the ground with the tracks, the rider, each pin, and the legend.
    func mapLayers(for state: MapState, in view: MapView, unit: Double) -> [[FlatShape]] {
        let colors = [Self.riderColor] + zip(drivers, markColors).filter(\.0.settings.isShown).map(\.1)
        let tracks = zip(mapTracks, colors).flatMap { track($0, color: $1, in: view, unit: unit) }
        let rider = state.rider.map { mark($0, in: view, unit: unit) } ?? []
        let pins = state.pins.map { mark($0, in: view, unit: unit) }
        return [ground(in: view, unit: unit) + tracks, rider] + pins + [legend(in: view, unit: unit)]
    }

    private func ground(in view: MapView, unit: Double) -> [FlatShape] {
        let places = map.tiles == nil ? [] : view.tiles(unit: unit)
        let images = map.tiles?.images(of: places.map(\.tile)) ?? [:]
        let tiles = places.compactMap { tile, rect in
            images[tile].map {
                FlatShape.image(FlatImage(key: "\(settings.map.tiles ?? "") \(tile)", pixels: $0), rect)
            }
        }
        // The streets are drawn under the tiles, so they are needed only if a tile is missing.
        let isCovered = !tiles.isEmpty && tiles.count == places.count
        let streets = isCovered ? nil : map.streets.map { view.shapes(of: $0, unit: unit) }
        return [.box(view.frame, fill: Self.mapGround)] + (streets ?? []) + tiles
    }

    private func track(_ outline: MapData.Track, color: Color, in view: MapView, unit: Double) -> [FlatShape] {
        let lines = outline.flatMap { view.visibleParts(of: $0, margin: 3 * unit) }
        guard !lines.isEmpty else { return [] }
        // Most tiles are pale, so a pale track needs a dark outline to be visible on them.
        let edge = map.tiles == nil ? [] : [FlatShape.lines(lines, Stroke(Self.ink.withAlpha(0.6), width: 5.5 * unit))]
        return edge + [.lines(lines, Stroke(color, width: 3 * unit))]
    }

    private func mark(_ rider: MapState.Rider, in view: MapView, unit: Double) -> [FlatShape] {
        let (centre, color) = (view.pixel(of: rider.coordinate), Self.riderColor)
        let sight = 64 * unit
        guard view.frame.inset(by: -sight).contains(centre) else { return [] }
        var shapes: [FlatShape] = []
        if let accuracy = rider.accuracy, accuracy > 0 {
            let radius = min(accuracy / view.metresPerPixel, 2 * (view.frame.width + view.frame.height))
            shapes.append(
                .circle(centre, radius: radius, fill: color.withAlpha(0.18), stroke: Stroke(color, width: unit)))
        }
        let arc = (0...12).map { step in
            let direction = (rider.heading + rider.fieldOfView * (Double(step) / 12 - 0.5)).direction
            return centre + Vector2(direction.x, -direction.y) * sight
        }
        shapes.append(.polygon([centre] + arc, fill: color.withAlpha(0.36)))
        let rim = Stroke(.white, width: 2.5 * unit)
        guard rider.isMovable else { return shapes + [.circle(centre, radius: 6.5 * unit, fill: color, stroke: rim)] }
        let radius = MapState.bullseyeRadius * unit
        return shapes + [
            .circle(centre, radius: radius, fill: color, stroke: rim), .circle(centre, radius: radius / 2, stroke: rim),
            .circle(centre, radius: 1.8 * unit, fill: .white),
        ]
    }

    private func mark(_ pin: MapState.Pin, in view: MapView, unit: Double) -> [FlatShape] {
        let tip = view.pixel(of: pin.coordinate)
        let (radius, height) = (MapState.Pin.headRadius * unit, MapState.Pin.headHeight * unit)
        guard view.frame.inset(by: -radius - height).contains(tip) else { return [] }
        let head = Vector2(0, -height)
        // The pin's head is an arc. It ends roughly where straight lines from the pin's tip would be tangent to it.
        let arc = (0...20).map { step in
            let direction = Angle.degrees(12.2 * Double(step - 10)).direction
            return head + Vector2(direction.x, -direction.y) * radius
        }
        let light = pin.color.linear
        let isLight = 0.2126 * light.x + 0.7152 * light.y + 0.0722 * light.z > 0.25
        let contrast = isLight ? Self.ink : .white
        let initial = FlatText.shortened(pin.label.prefix(1).uppercased(), toEms: 2)
        let parts: [FlatShape] = [
            .polygon([.zero] + arc, fill: pin.color, stroke: Stroke(contrast, width: 1.5 * unit)),
            .text(FlatText(initial, at: head, size: 15 * unit, color: contrast, alignment: .centre, isBold: true)),
        ]
        return [.stamp(.group(parts), at: tip)]
    }

    /// Returns the attribution text along the bottom of the map, and the scale bar above that text.
    private func legend(in view: MapView, unit: Double) -> [FlatShape] {
        let (frame, margin) = (view.frame, 12 * unit)
        var (shapes, foot): ([FlatShape], Double) = ([], frame.bottom)
        if let credit = settings.map.credit.flatMap({ $0.isEmpty ? nil : $0 }) ?? map.credit {
            let line = FlatText.shortened(credit, toEms: 60)
            let size = min(14 * unit, (frame.width - 2 * margin) / max(FlatText.ems(of: line), 1))
            let strip = Rect(x: frame.x, y: frame.bottom - 22 * unit, width: frame.width, height: 22 * unit)
            let anchor = Vector2(frame.right - margin, strip.centre.y)
            shapes.append(.box(strip, fill: Self.ink.withAlpha(0.7)))
            shapes.append(.text(FlatText(line, at: anchor, size: size, color: Color(hex: 0xDDE2E8), alignment: .right)))
            foot = strip.y
        }
        let bar = ScaleBar(atMost: min(frame.width * 0.35, 160 * unit) * view.metresPerPixel, units: settings.hud.units)
        let (left, tick) = (Vector2(frame.x + margin, foot - margin), Vector2(0, 6 * unit))
        let right = left + Vector2(bar.metres / view.metresPerPixel, 0)
        let (line, halo) = ([[left - tick, left, right, right - tick]], Self.ink.withAlpha(0.8))
        let anchor = left + Vector2(6, -13) * unit
        return shapes + [
            .lines(line, Stroke(halo, width: 4.5 * unit)), .lines(line, Stroke(.white, width: 1.8 * unit)),
            .text(FlatText(bar.text, at: anchor, size: 16 * unit, halo: Stroke(halo, width: 3.5 * unit))),
        ]
    }
}
