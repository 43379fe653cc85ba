import Foundation
import TestSupport
import Testing

/// Holds the layout that docs/architecture.md describes. A target is a folder two levels under Sources.
struct FloorTests {
    /// From the bottom up.
    private static let floors = ["Core", "System", "Input", "Video", "Analysis", "Drawing", "Sessions", "Apps"]

    private func contents(of folder: String) throws -> [String] {
        try FileManager.default.contentsOfDirectory(atPath: Repository.path(folder)).filter { !$0.hasPrefix(".") }
    }

    private func imports(in text: String) -> [String] {
        text.split(separator: "\n").compactMap { $0.wholeMatch(of: /(?:@?\w+ )*import (?:\w+ )?(\w+).*/) }
            .map { String($0.1) }
    }

    @Test func everyTargetIsOnAFloor() throws { #expect(try Set(contents(of: "Sources")) == Set(Self.floors)) }

    @Test func anImportIsFoundHoweverItIsWritten() {
        let text = "import A\n@testable import B\ninternal import C\nimport struct D.E\n// import F\nlet g = 1\n"
        #expect(imports(in: text) == ["A", "B", "C", "D"])
    }

    @Test func noTargetImportsFromAFloorAboveIt() throws {
        var levels: [String: Int] = [:]
        for (level, floor) in Self.floors.enumerated() {
            for target in try contents(of: "Sources/" + floor) { levels[target] = level }
        }
        var checked = 0
        for (level, floor) in Self.floors.enumerated() {
            let folder = Repository.path("Sources/" + floor)
            for file in try FileManager.default.subpathsOfDirectory(atPath: folder) where file.hasSuffix(".swift") {
                for name in imports(in: try String(contentsOfFile: folder + "/" + file, encoding: .utf8)) {
                    guard let imported = levels[name] else { continue }
                    checked += 1
                    #expect(imported <= level, "\(floor)/\(file) imports \(name), of \(Self.floors[imported])")
                }
            }
        }
        #expect(checked > levels.count)
    }
}
