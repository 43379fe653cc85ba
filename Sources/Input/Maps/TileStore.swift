import Foundation
import Platform
import Support
import World

/// Provides the map tiles of one server. Public servers require clients to be sparing, so it requests one tile at a
/// time, and only the tiles that are in view.
package final class TileStore: TileSource, @unchecked Sendable {
    private struct Entry {
        /// The tile's image, or nil if the tile could not be fetched.
        let image: RGBAImage?
        var lastUse: Int
    }

    /// The number of tiles that are kept in memory, which is more than a 4K window shows. At 256 by 256 pixels each,
    /// they take 64 MB.
    private static let capacity = 256

    package let credit: String

    private let fetching = NSLock()
    private let fetcher: TileFetcher

    /// Guards the properties below. It is never held during a fetch.
    private let lock = NSLock()
    private var entries: [Tile: Entry] = [:]
    private var uses = 0
    private var arrivals = 0
    private var wanted: [Tile] = []
    private var hasWorker = false

    /// Nothing is fetched until a tile is requested. `decode` decodes the bytes of an image file. Both `decode` and
    /// `warn` are called on the thread that does the fetching.
    package init(
        _ address: TileAddress, cacheFolder: String = Paths.cacheFolder, timeLimit: TimeSpan = .seconds(10),
        decode: @escaping @Sendable ([UInt8]) -> RGBAImage?, warn: @escaping @Sendable (Note) -> Void
    ) {
        credit = address.credit
        fetcher = TileFetcher(
            address: address, cacheFolder: cacheFolder, timeLimit: timeLimit, decode: decode, warn: warn)
    }

    package var revision: Int { lock.withLock { arrivals } }

    package func images(of tiles: [Tile]) -> [Tile: RGBAImage] {
        loadInBackground(missing(among: tiles))
        return lock.withLock { tiles.reduce(into: [:]) { $0[$1] = entries[$1]?.image } }
    }

    package func fetch(_ tiles: [Tile]) { missing(among: tiles).forEach(load) }

    /// Returns the tiles that are not in memory. The tiles that are in memory are marked as just used, so that they are
    /// evicted last.
    private func missing(among tiles: [Tile]) -> [Tile] {
        lock.withLock {
            uses += 1
            for tile in tiles { entries[tile]?.lastUse = uses }
            return tiles.filter { entries[$0] == nil }
        }
    }

    private func load(_ tile: Tile) {
        fetching.withLock {
            guard lock.withLock({ entries[tile] == nil }) else { return }
            let image = fetcher.image(of: tile)
            lock.withLock {
                if entries.count >= Self.capacity, let oldest = entries.min(by: { $0.value.lastUse < $1.value.lastUse })
                {
                    entries[oldest.key] = nil
                }
                entries[tile] = Entry(image: image, lastUse: uses)
                arrivals += 1
            }
        }
    }

    /// Queues tiles for loading on a background thread. The newest requests go first. Old requests are dropped, because
    /// the map has been panned away from those tiles.
    private func loadInBackground(_ tiles: [Tile]) {
        guard !tiles.isEmpty else { return }
        lock.withLock {
            wanted = Array((tiles + wanted.filter { !tiles.contains($0) }).prefix(tiles.count + 16))
            guard !hasWorker else { return }
            hasWorker = true
            _ = Worker("tiles") { while let tile = self.nextWanted() { self.load(tile) } }
        }
    }

    private func nextWanted() -> Tile? {
        lock.withLock {
            hasWorker = !wanted.isEmpty
            return hasWorker ? wanted.removeFirst() : nil
        }
    }
}
