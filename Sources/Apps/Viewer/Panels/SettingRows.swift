import BuiltIn
import Foundation
import Geometry
import Planning
import Platform
import SceneFile
import Settings
import Support
import World

/// Draws the controls that edit settings. The kind of control for each key comes from the table of settings.
struct SettingRows {
    private static let fieldWidth = 84.0
    private static let rowHeight = 24.0

    let ui: Interface
    let editor: SceneEditor
    let scene: Scene
    let perform: (PlayerCommand) -> Void

    private var settings: SceneSettings { editor.settings }

    func draw(_ keys: [SettingKey], in column: inout Column) {
        for key in keys { draw(key, in: &column) }
    }

    func draw(_ key: SettingKey, in column: inout Column) {
        guard let setting = try? Setting.named(key) else { return }
        let (name, value) = (key.description, settings[key])
        switch setting.kind {
        case .number(let number), .numberOrWord(let number, _):
            var row = column.row(Self.rowHeight, gap: 0)
            let implied = settings.given.contains(key) ? nil : scene.impliedValue(of: key)
            let shown = implied.map(SettingValue.number) ?? value
            field(key, setting, row.cutRight(Self.fieldWidth, gap: 2), showing: shown, unit: number.unit)
            label(key, setting, in: row)
            let start = shown?.number ?? 0.0.clamped(to: number.usual)
            if let moved = slider(name, column.row(18, gap: 6), start, number, for: key) {
                perform(.set(key, .number(key.parts.last == "lap" ? moved.rounded() : moved)))
            }
        case .numbers(let number, let count) where count == 2...2:
            drawPair(key, setting, number, in: &column)
        case .flag:
            var row = column.row(Self.rowHeight, gap: 4)
            if let isOn = ui.toggle(name, row.cutRight(36, gap: 2), isOn: value?.flag == true) {
                perform(.set(key, .flag(isOn)))
            }
            label(key, setting, in: row)
        case .choice(let words):
            var row = column.row(26)
            let isShort = words.count <= 3
            let area = row.cutRight(isShort ? row.width * 0.68 : row.width * 0.55, gap: 2)
            let chosen =
                isShort
                ? ui.segments(name, area, words, chosen: value?.text)
                : ui.menu(name, area, words, chosen: value?.text ?? "auto")
            if let chosen { perform(.set(key, .text(chosen))) }
            label(key, setting, in: row)
        case .color:
            var row = column.row(Self.rowHeight)
            field(key, setting, row.cutRight(Self.fieldWidth, gap: 6), showing: value)
            if let color = ui.colorWell(name, row.cutRight(Self.rowHeight, gap: 2), value?.text.flatMap(Color.init)) {
                perform(.set(key, .text(color.hex)))
            }
            label(key, setting, in: row)
        case .nameOrPath:
            var row = column.row(26)
            let current = value?.text.map(Paths.name(of:)) ?? ""
            if let chosen = ui.menu(
                name, row.cutRight(row.width * 0.55, gap: 2), BuiltIn.modelNames + [DriverSettings.noModel],
                chosen: current)
            {
                perform(.set(key, .text(chosen)))
            }
            label(key, setting, in: row)
        case .names:
            var row = column.row(Self.rowHeight)
            let names = value?.list?.compactMap(\.text).joined(separator: ", ")
            field(key, setting, row.cutRight(row.width * 0.68, gap: 2), showing: names.map(SettingValue.text))
            label(key, setting, in: row)
        case .numbers, .rows, .text, .coordinate, .instantOrWord, .instantOrSeconds, .path, .pathOrWord, .paths:
            var row = column.row(Self.rowHeight)
            field(key, setting, row.cutRight(row.width * 0.68, gap: 2), showing: value)
            label(key, setting, in: row)
        }
    }

    /// Draws the controls for a setting that is a pair of numbers. An offset on the ground also gets two sliders.
    private func drawPair(_ key: SettingKey, _ setting: Setting, _ number: SettingKind.Number, in column: inout Column)
    {
        var row = column.row(Self.rowHeight, gap: 2)
        field(key, setting, row.cutRight(1.5 * Self.fieldWidth, gap: 2), showing: settings[key], unit: number.unit)
        label(key, setting, in: row)
        var pair = settings[key]?.numbers ?? [0, 0]
        // An overlay panel's position needs no sliders, because the user drags the panel in the picture.
        guard key.parts[0] != "hud" else { return }
        for (index, way) in ["East", "North"].enumerated() {
            var row = column.row(18, gap: index == 0 ? 2 : 8)
            ui.text(way, in: row.cutLeft(40), Theme.faint, font: .small)
            guard let moved = slider("\(key) \(way)", row, pair[index], number, for: key) else { continue }
            pair[index] = moved
            perform(.set(key, .list(pair.map(SettingValue.number))))
        }
    }

    private func slider(
        _ name: String, _ area: Rect, _ value: Double, _ number: SettingKind.Number, for key: SettingKey
    )
        -> Double?
    {
        let isIdle = ScaleSettings.Rule(using: key).map { $0 != settings.scale.rule } ?? (settings[key] == nil)
        return ui.slider(name, area, value, scale: SliderScale(number, holding: value), isDimmed: isIdle)
    }

    /// A text field that accepts the same values as `--set`. Emptying the field resets the key.
    private func field(
        _ key: SettingKey, _ setting: Setting, _ area: Rect, showing value: SettingValue?, unit: String = ""
    ) {
        let text = value.map(Self.text(of:)) ?? ""
        let typed = ui.textField("\(key) value", area, text, hint: "not set", unit: value?.text == nil ? unit : "")
        guard let typed = typed?.trimmingCharacters(in: .whitespaces) else { return }
        perform(typed.isEmpty ? .unset(key) : .set(key, SettingValue(typed: typed, kind: setting.kind)))
    }

    private static func text(of value: SettingValue) -> String {
        switch value {
        case .number(let number): number.trimmed(places: 4)
        case .list(let values) where value.numbers != nil: values.map(\.description).joined(separator: ", ")
        default: value.text ?? value.description
        }
    }

    /// Draws the key's name, with its help as a tooltip. If the key is set, a button to reset it is also drawn.
    private func label(_ key: SettingKey, _ setting: Setting, in area: Rect) {
        var row = area
        let isEdited = editor.isEdited(key)
        let namesFile = [SettingKey("video.file"), .driver(key.driverName ?? "", "log")].contains(key)
        if isEdited || settings.given.contains(key) && !namesFile {
            let saved = isEdited ? editor.document.savedValue(of: key) : nil
            let help = saved.map { "Back to the saved value, \(Self.text(of: $0).printable)" } ?? "Back to the default"
            let spot = row.cutRight(22).sized(height: 22)
            if ui.button("\(key) reset", .reset, spot, isOn: isEdited, color: Theme.faint, help: help) {
                perform(.reset(key))
            }
        }
        ui.touch("\(key) label", row, help: "\(key.description.printable)\n\(setting.help)")
        ui.text(key.title, in: row, isEdited ? Theme.text : Theme.muted)
    }
}

extension Panel {
    var rows: SettingRows {
        SettingRows(ui: ui, editor: player.editor, scene: player.project.scene, perform: player.perform)
    }
}

extension SettingKey {
    /// Labels for the keys whose last component would be unclear as a label.
    private static let titles: [SettingKey: String] = [
        "camera.fov": "Field of view", "camera.fx": "Focal length across", "camera.fy": "Focal length down",
        "camera.cx": "Centre column", "camera.cy": "Centre row", "scale.min": "Least scale", "scale.max": "Most scale",
        "scale.reference": "Reference distance", "scale.pixels": "Least size on screen", "hud.color": "Colour probe",
        "light.auto": "Match the footage", "map.osm": "Streets", "hud.map": "Map inset", "laps.line": "Start line",
        "laps.finish": "Finish line", "hud.size": "Gauges' size", "light.sun": "Sun's strength",
        "light.azimuth": "Sun's bearing", "light.elevation": "Sun's height",
    ]

    var title: String {
        let name = (parts.last ?? "").replacing("color", with: "colour").replacing("_", with: " ")
        return Self.titles[self] ?? (parts.starts(with: ["hud", "place"]) ? "Place of " + name : name.sentenceCased)
    }
}

extension Scene {
    /// Returns the value that the scene uses for a numeric key that the user has not set, such as a measured angle.
    func impliedValue(of key: SettingKey) -> Double? {
        let mounting = cameraTrack.foundMounting
        let value: Double? =
            switch key.forDriver(SettingKey.anyName) {
            case "camera.yaw": mounting?.heading.signed.degrees
            case "camera.pitch": mounting?.pitch.signed.degrees
            case "camera.roll": mounting?.roll.signed.degrees
            case "camera.fov": lens.fieldOfView(width: size.width).degrees
            case "camera.height": (road as? SolvedRoad)?.cameraHeight
            case "camera.fx": lens.focal.x
            case "camera.fy": lens.focal.y
            case "camera.cx": lens.centre.x
            case "camera.cy": lens.centre.y
            case "driver.NAME.length": drivers.first { $0.name == key.driverName }?.shape.length
            default: nil
            }
        return value.map { ($0 * 100).rounded() / 100 }
    }
}
