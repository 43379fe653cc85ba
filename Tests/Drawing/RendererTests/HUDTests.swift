import Geometry
import Planning
import Renderer
import Settings
import Support
import TestSupport
import Testing
import Tracks
import World

struct HUDTests {
    private func stage(width: Int = 1920, height: Int = 1080) -> Stage {
        var stage = Stage(width: width, height: height)
        stage.showEverything()
        return stage
    }

    /// The frame of each label, by its title.
    private func labels(in plan: FramePlan) -> [String: Rect] {
        var frames: [String: Rect] = [:]
        for case .stamp(.group(let parts, _, _, _), let place) in plan.hud {
            guard case .box(let frame, _, _, _) = parts.first, let title = parts.texts.first else { continue }
            frames[title.text] = frame.moved(by: place)
        }
        return frames
    }

    @Test(arguments: 1...4) func labelsNeitherOverlapNorJump(seed: Int) throws {
        var (stage, random) = (stage(), SeededRandom(seed: UInt64(seed)))
        // They cross in both directions, and stay in view.
        for index in 0..<6 {
            let (side, north) = (index % 2 == 0 ? -1.0 : 1, Double.random(in: 40...90, using: &random))
            try stage.add(
                "car \(index)", east: side * .random(in: 2...10, using: &random), north: north, heading: -90 * side,
                speed: .random(in: 1...5, using: &random))
        }
        var last: [String: Rect] = [:]
        var (overlaps, longestStep) = (0, 0.0)
        for frame in 0..<120 {
            let now = labels(in: stage.plan(at: Double(frame) / 30))
            try #require(now.count == 6)
            overlaps += now.values.count { now.values.count(where: $0.overlaps) > 1 }
            for (name, rect) in last { longestStep = max(longestStep, (now[name]!.centre - rect.centre).length) }
            last = now
        }
        #expect(overlaps == 0, "\(overlaps) overlaps, and a step of \(longestStep) px")
        #expect(longestStep < 42, "\(overlaps) overlaps, and a step of \(longestStep) px")
    }

    @Test(arguments: [(1920, 1080), (1080, 1920), (1242, 375), (3840, 2160)])
    func aCrowdsLabelsStayApartAndInThePicture(width: Int, height: Int) throws {
        for seed in 1...10 {
            var (stage, random) = (stage(width: width, height: height), SeededRandom(seed: UInt64(seed)))
            for index in 0..<20 {
                let place = Angle.degrees(random.normal(seed % 2 == 0 ? 8 : 90)).direction * (10 + 4 * Double(index))
                try stage.add("car \(index)", east: place.x, north: place.y, heading: 0)
            }
            let frames = labels(in: stage.plan()).values
            #expect(frames.count >= 8)
            #expect(frames.allSatisfy { frames.count(where: $0.overlaps) == 1 }, "seed \(seed)")
            #expect(frames.flatMap(\.corners).allSatisfy(Rect(stage.scene.size).contains), "seed \(seed)")
        }
    }

    @Test func theStatusTellsOfTheNearestCar() throws {
        var stage = stage()
        stage.scene.settings.hud.labels = false
        func words() -> [String] { stage.plan().hud.texts.map(\.text) }
        #expect(words() == ["Status:", "Waiting for the driver", "Distance:", "–"])
        try stage.add("far", east: 0, north: 300, heading: 0)
        try stage.add("near", east: 30, north: 40, heading: 0)
        #expect(words() == ["Status:", "Tracking by GPS", "Distance:", "50 m"])
        var sightings = Sightings()
        sightings.seen = [Sightings.Stretch(times: .zero ... .seconds(1), object: 0)]
        stage.scene.drivers[1].sightings = sightings
        #expect(words()[1] == "1 of 2 in sight")
        stage.scene.drivers[0].isFilmed = false
        #expect(words()[1] == "Car in sight")
        stage.scene.drivers[1].sightings = Sightings()
        stage.scene.drivers[1].sightings.candidates = sightings.seen
        #expect(words()[1] == "Several cars fit")
        stage.scene.drivers[1].isFilmed = false
        #expect(words()[1] == "Tracking")
        stage.scene.settings.hud.units = .imperial
        #expect(words().last == "164 ft")
    }

    @Test func onACircuitTheStatusGivesTheGap() throws {
        var stage = stage()
        stage.scene.settings.lapLine = stage.place
        try stage.add("ghost", east: 0, north: 30, heading: 0, speed: 20)
        #expect(stage.plan().hud.texts.map(\.text).contains(["Gap:", "+1.50 s"]))
    }

    @Test func driversCanBeToldApartByColour() throws {
        var stage = stage()
        for (name, paint) in [("a", nil), ("b", "yellow"), ("c", "black"), ("d", nil), ("e", nil)] {
            try stage.add(name, east: 0, north: 30, heading: 0) { $0.color = paint.flatMap(Color.init) }
        }
        let colors = stage.plan().pointers.map(\.color.bytes)
        #expect(colors[1] == Color("yellow")?.bytes)
        #expect(colors.allSatisfy { $0.contains { $0 > 150 } })
        #expect(colors.allSatisfy { own in colors.count { zip($0, own).allSatisfy { abs($0 - $1) < 50 } } == 1 })
    }

    @Test func settlingTheMapChangesNoFrame() throws {
        var stage = stage()
        (stage.scene.settings.hud.map, stage.scene.map.videoDuration) = (true, .seconds(9))
        try stage.add("hidden", east: 90, north: 30, heading: 90, speed: 9) { $0.isShown = false }
        try stage.add("car", east: 0, north: 30, heading: 0, speed: 20)
        var afresh = stage
        afresh.scene.map = MapData()
        afresh.scene.map.videoDuration = .seconds(9)
        stage.scene = stage.scene.withSettledMap
        #expect(stage.plan(at: 3).hud == afresh.plan(at: 3).hud)
    }

    @Test func aCarShowsThroughTheMap() throws {
        func mapAlpha(east: Double) throws -> Int {
            var stage = stage(width: 640, height: 360)
            (stage.scene.settings.hud.map, stage.scene.road) = (true, FlatRoad(cameraHeight: 8))
            try stage.add("car", east: east, north: 34, heading: 0) { $0.opacity = 0 }
            return try stage.picture()[Vector2(620, 340)][3]
        }
        #expect(try mapAlpha(east: 0) == 255)
        #expect(try mapAlpha(east: 15) < 128)
    }

    @Test func theProbeShowsRGBAndHex() {
        var stage = stage()
        stage.scene.settings.hud.color = true
        let texts = stage.plan(footage: Color(hex: 0x0C2238)).hud.texts.map(\.text)
        #expect(texts.contains("R: 12 G: 34 B: 56"))
        #expect(texts.contains("#0C2238"))
    }

    @Test(arguments: [(1920, 1080), (1080, 1920), (720, 1600), (1242, 375), (640, 640)])
    func thePanelsTextsNeverRunIntoEachOther(width: Int, height: Int) throws {
        var stage = stage(width: width, height: height)
        stage.scene.settings.lapLine = stage.place
        let texts = stage.plan().hud.texts.sorted { $0.anchor.x < $1.anchor.x }
        try #require(texts.count == 6)
        for (a, b) in zip(texts, texts.dropFirst()) { #expect(a.anchor.x + a.width <= b.anchor.x, "\(a.text)") }
    }

    /// The tests' packages include DejaVu Sans, which covers these.
    @Test(arguments: [("Ж", "Я"), ("λ", "ω"), ("א", "ש"), ("س", "ع")])
    func drawsOtherScripts(letter: String, other: String) throws {
        func ink(_ text: String) -> Int {
            let line = FlatText(text, at: Vector2(10, 30), size: 40)
            return FlatPainter().picture(of: [.text(line)], size: PixelSize(width: 80, height: 64)).pixels(over: 127)
                .count
        }
        #expect(Fonts.file(covering: letter.unicodeScalars.first!) != nil)
        #expect(ink(letter) > 40)
        #expect(ink(letter) != ink(other))
    }

    @Test func aLetterThatNoFontHasIsAWarning() throws {
        var stage = stage()
        try stage.add("covered", east: 0, north: 20, heading: 0) { $0.label = "Такси\u{200D}" }
        // Unicode has not assigned this one.
        try stage.add("lacking", east: 0, north: 20, heading: 0) { $0.label = "a\u{50000}" }
        let notes = Fonts.notes(for: stage.scene)
        #expect(notes.count == 1)
        #expect(notes[0].text.contains("lacking"))
    }

    @Test func aLabelIsOneShortLineOfPlainText() throws {
        var stage = stage()
        try stage.add("car", east: 0, north: 20, heading: 0) {
            $0.label = "<b>a\nb\u{0}" + String(repeating: "long ", count: 500)
        }
        let (title, frame) = try #require(labels(in: stage.plan()).first)
        #expect(title.hasPrefix("<b>a b long"))
        #expect(title.hasSuffix("…"))
        #expect(frame.width < 500)
    }
}

extension [FlatShape] {
    var texts: [FlatText] {
        flatMap { shape -> [FlatText] in
            switch shape {
            case .text(let text): [text]
            case .group(let parts, _, _, _): parts.texts
            case .stamp(let part, _): [part].texts
            default: []
            }
        }
    }
}
