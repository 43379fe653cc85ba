import CurbsideAR
import Foundation
import TestSupport
import Testing

struct TuningTests {
    private static let good = """
        {"format": 1, "settings": {"scale.min": 1}, "focal_length": 1.5, "cars": [{"length": 4, "width": 2, "height": 1}]}
        """

    private static let faults: [(old: String, new: String, message: String)] = [
        (good, "", "not valid JSON"), ("}]}", "}]", "not valid JSON"), (good, "[1]", "not a JSON object"),
        (good, String(repeating: "[", count: 10_000), "not valid JSON"),
        (good, #"{"format": 2, "new": true}"#, "it has format 2, and this release reads format 1; upgrade"),
        (#""format": 1"#, #""format": 0"#, "no format 0"), (#""format": 1,"#, "", "it has no format"),
        (#""width": 2,"#, "", "it has no cars[0].width"), ("1.5", "null", "focal_length has the wrong kind"),
        ("1.5", "-1", "focal_length must be more than 0"), ("1.5", "1e999", "not valid JSON"),
        ("scale.min", "scale.mim", "did you mean scale.min?"), ("scale.min", "video.file", "is not a setting"),
        (#"min": 1"#, #"min": [1]"#, "settings.scale.min has the wrong kind"),
        (#"min": 1"#, #"min": -1"#, "scale.min must be a number from"),
        (#"min": 1"#, #"min": 9"#, "scale.min (9) is over scale.max"),
        (#""scale.min": 1"#, #""placement.ground": "road""#, "cannot know the road ahead"),
        (#""length": 4"#, #""length": 0"#, "cars[0] must have a length"),
        (#""height": 1"#, #""height": 1, "outline": [[1]]"#, "cars[0].outline must be"),
        (#"{"length": 4, "width": 2, "height": 1}"#, "", "cars is empty"),
    ]

    @Test(arguments: faults.indices) func aBadFileGetsItsCause(index: Int) {
        let (old, new, message) = Self.faults[index]
        let error = #expect(throws: TuningError.self) {
            try Tuning(json: Data(Self.good.replacing(old, with: new).utf8))
        }
        #expect(error?.localizedDescription.contains(message) == true, "\(String(describing: error))")
    }

    @Test(arguments: [String.Encoding.utf8, .utf16LittleEndian])
    func aFileThatAWindowsEditorSavedOpens(encoding: String.Encoding) throws {
        let saved = try #require(("\u{FEFF}" + Self.good + "\r\n").data(using: encoding))
        #expect(try Tuning(json: saved).cars == [Tuning.Car(length: 4, width: 2, height: 1)])
    }

    /// Apps have shipped this file, so every later release must give the same results from it.
    @Test func theSampleOfFormat1StillGivesItsVectors() throws {
        let json = try Data(contentsOf: URL(fileURLWithPath: Repository.path("Tests/Fixtures/tuning-1.json")))
        let test = try #require((JSONSerialization.jsonObject(with: json) as? [String: Any])?["test"] as? [String: Any])
        var fixes = try #require(test["fixes"] as? [[String: Any]])[...]
        var (tracker, compared) = (CarTracker(try Tuning(json: json)), 0)
        for expected in try #require(test["expected"] as? [[String: Any]]) {
            let now = try #require(expected["time"] as? Double)
            while let row = fixes.first, let arrival = row["arrival"] as? Double, arrival <= now {
                func number(_ key: String) -> Double? { row[key] as? Double }
                let fix = LocationFix(
                    time: Date(timeIntervalSince1970: number("time") ?? .nan), latitude: number("latitude") ?? .nan,
                    longitude: number("longitude") ?? .nan, heading: number("heading"), course: number("course"),
                    speed: number("speed"), accuracy: number("accuracy"))
                let sender: CarTracker.Sender = row["from"] as? String == "rider" ? .rider : .driver
                tracker.add(fix, from: sender, at: Date(timeIntervalSince1970: arrival))
                fixes.removeFirst()
            }
            guard case .tracking(let car) = tracker.status(at: Date(timeIntervalSince1970: now)) else {
                #expect(expected["car"] == nil)
                continue
            }
            for (key, matrix) in [("car", car.worldFromCar), ("arrow", try #require(car.worldFromArrow))] {
                let numbers = matrix.columns.flatMap { [$0.x, $0.y, $0.z, $0.w] }
                #expect(try zip(numbers, #require(expected[key] as? [Double])).allSatisfy { abs($0 - $1) < 1e-5 })
            }
            compared += 1
        }
        #expect(compared > 20)
    }

    /// The product must build on systems that have no C library of ours, and no Glibc.
    @Test func itsModulesImportOnlyFoundationAndEachOther() throws {
        let core = Repository.path("Sources/Core")
        let allowed = try Set(FileManager.default.contentsOfDirectory(atPath: core) + ["Foundation"])
        var imported: Set<String> = []
        for file in try FileManager.default.subpathsOfDirectory(atPath: core) where file.hasSuffix(".swift") {
            let lines = try String(contentsOfFile: core + "/" + file, encoding: .utf8).split(separator: "\n")
            imported.formUnion(lines.filter { $0.hasPrefix("import ") }.map { String($0.dropFirst(7)) })
        }
        #expect(imported.contains("Foundation") && imported.subtracting(allowed).isEmpty)
    }
}
