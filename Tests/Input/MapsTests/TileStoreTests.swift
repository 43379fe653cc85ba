import Foundation
import Maps
import Models
import Support
import TestSupport
import Testing
import World

final class TileStoreTests: Sendable {
    private let scratch = Scratch()
    private let server: TileServer
    private let warnings = Locked<[String]>([])
    private let tile = Tile(zoom: 12, x: 700, y: 1500)
    private let row = (0..<6).map { Tile(zoom: 5, x: $0, y: 9) }

    init() throws { server = try TileServer() }

    private func store(_ kind: String, timeLimit: Double = 60, cache: String = "cache") throws -> TileStore {
        TileStore(
            try TileAddress(server.template(kind)), cacheFolder: scratch.path(cache), timeLimit: .seconds(timeLimit),
            decode: { try? Texture.decode($0, name: "tile") },
            warn: { note in self.warnings.withLock { $0.append(note.text) } })
    }

    private func colour(from store: TileStore, waiting: Bool = true) -> [UInt8]? {
        (waiting ? store.fetched([tile]) : store.images(of: [tile]))[tile].map { Array($0.bytes.prefix(3)) }
    }

    private func cachedFile() throws -> String {
        let files = FileManager.default.subpaths(atPath: scratch.folder) ?? []
        return scratch.path(try #require(files.first { $0.hasSuffix("/12/700/1500") }))
    }

    @Test func fetchesATileOnceAndNamesItself() throws {
        let first = try store("good")
        #expect(server.requests.isEmpty)
        #expect(colour(from: first) == [12, 188, 220])
        #expect(colour(from: first) == [12, 188, 220])
        #expect(colour(from: try store("good")) == [12, 188, 220])
        #expect(server.requests == ["/good/12/700/1500.png?key=secret curbside/\(curbsideVersion)"])
        #expect(warnings.withLock { $0.isEmpty })
    }

    @Test func renewsAnOldTileAndKeepsItWhenTheServerIsGone() throws {
        func age() throws {
            let longAgo = Date(timeIntervalSinceNow: -40 * 86400)
            try FileManager.default.setAttributes([.modificationDate: longAgo], ofItemAtPath: cachedFile())
        }
        _ = colour(from: try store("good"))
        try age()
        _ = colour(from: try store("good"))
        #expect(server.requests.count == 2)
        try age()
        try server.stop()
        #expect(colour(from: try store("good")) == [12, 188, 220])
    }

    @Test func replacesADamagedCacheFile() throws {
        _ = colour(from: try store("good"))
        try Data("junk".utf8).write(to: URL(fileURLWithPath: cachedFile()))
        #expect(colour(from: try store("good")) == [12, 188, 220])
    }

    @Test func worksWithoutACache() throws {
        try scratch.write("file", "not a folder")
        #expect(try store("good", cache: "file").fetched(row).count == row.count)
        #expect(warnings.withLock { $0.count == 1 && $0[0].contains("not being cached") })
    }

    @Test(arguments: [("absent", "HTTP 404"), ("page", "not a PNG or JPEG")])
    func failedTilesAreOneWarningAndAreNotAskedForAgain(kind: String, cause: String) throws {
        let store = try store(kind)
        for _ in 0..<2 { #expect(store.fetched(row).isEmpty) }
        #expect(server.requests.count == row.count)
        let warnings = warnings.withLock { $0 }
        #expect(warnings.count == 1)
        #expect(warnings.allSatisfy { $0.contains(cause) && !$0.contains("secret") })
        #expect(!scratch.exists("cache"))
    }

    @Test func givesUpOnASilentServer() throws {
        #expect(try store("silent", timeLimit: 0.3).fetched(row).isEmpty)
        #expect(server.requests.count <= 2)
        #expect(warnings.withLock { $0.count == 1 && $0[0].contains("no answer within") })
    }

    @Test func aWindowGetsItsTilesLater() throws {
        let store = try store("good")
        let before = store.revision
        _ = colour(from: store, waiting: false)
        #expect(eventually { store.revision != before })
        #expect(colour(from: store, waiting: false) == [12, 188, 220])
    }
}

struct TileAddressTests {
    @Test func fillsInEachField() throws {
        let address = try TileAddress("https://{s}.tiles.example/{z}/{x}/{-y}{r}.png")
        #expect(address.url(of: Tile(zoom: 3, x: 5, y: 1)) == "https://a.tiles.example/3/5/6.png")
        #expect(address.credit == "Map: tiles.example")
        #expect(try TileAddress("https://tile.openstreetmap.org/{z}/{x}/{y}.png").credit.contains("OpenStreetMap"))
    }

    @Test(arguments: [
        "tiles.example/{z}/{x}/{y}", "file:///{z}/{x}/{y}", "https://tiles.example/{z}/{x}",
        "https://tiles.example/{z}/{x}/{y}?key={key}",
    ])
    func refuses(template: String) {
        #expect(#expect(throws: Failure.self) { try TileAddress(template) }?.message.hasPrefix("map.tiles:") == true)
    }
}

extension TileStore {
    fileprivate func fetched(_ tiles: [Tile]) -> [Tile: RGBAImage] {
        fetch(tiles)
        return images(of: tiles)
    }
}
