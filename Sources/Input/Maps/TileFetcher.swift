import Platform
import Support
import Web
import World

/// Gets one tile at a time, from the disk cache or else from the server. It is not thread-safe.
final class TileFetcher {
    /// How long a cached tile is used without asking the server. An older tile is used only if the download fails.
    private static let freshness = TimeSpan.seconds(30 * 86400)
    private static let byteLimit = 4 << 20
    /// After this many consecutive requests get no answer, downloads stop for the duration `pause`. Otherwise every
    /// further tile would have to wait for its own request to time out.
    private static let patience = 2
    private static let pause = TimeSpan.seconds(300)

    private let address: TileAddress
    private let folder: String
    private let client: WebClient
    private let decode: ([UInt8]) -> RGBAImage?
    private let warn: (Note) -> Void
    private var silences = 0
    private var pausedUntil = TimeSpan.zero
    private var reported: Set<String> = []

    init(
        address: TileAddress, cacheFolder: String, timeLimit: TimeSpan, decode: @escaping ([UInt8]) -> RGBAImage?,
        warn: @escaping (Note) -> Void
    ) {
        folder = Paths.joined(cacheFolder, "tiles/\(StableHash(address.template).hex)")
        client = WebClient(timeLimit: timeLimit, byteLimit: Self.byteLimit)
        (self.address, self.decode, self.warn) = (address, decode, warn)
    }

    func image(of tile: Tile) -> RGBAImage? {
        let path = Paths.joined(folder, tile.description)
        let cached = (try? Files.read(path, limit: Self.byteLimit)).flatMap(decode)
        let saved = Instant(microseconds: Int64((Files.stamp(path)?.modifiedNanoseconds ?? 0) / 1000))
        if cached != nil, Instant.now - saved < Self.freshness { return cached }
        guard TimeSpan.uptime >= pausedUntil, let bytes = download(tile) else { return cached }
        guard let image = decode(bytes) else {
            report(tile, "\(address.server) sent something that is not a PNG or JPEG tile; check the URL")
            return cached
        }
        do {
            try Files.makeFolder(Paths.folder(of: path))
            try Files.writeAtomically(bytes, to: path)
        } catch {
            if reported.insert("cache").inserted { warn(.warning("map.tiles: tiles are not being cached: \(error)")) }
        }
        return image
    }

    private func download(_ tile: Tile) -> [UInt8]? {
        do {
            let response = try client.get(address.url(of: tile))
            silences = 0
            if response.isSuccess { return response.body }
            if response.status == 429 { pausedUntil = .uptime + Self.pause }
            report(tile, "\(address.server) answered HTTP \(response.status); check the URL and the server's terms")
        } catch {
            silences += 1
            if silences >= Self.patience { pausedUntil = .uptime + Self.pause }
            report(tile, error.message)
        }
        return nil
    }

    /// Warns that a tile could not be fetched. Each cause is reported only once, since it usually affects every tile.
    private func report(_ tile: Tile, _ cause: String) {
        guard reported.insert(cause).inserted else { return }
        warn(.warning("map.tiles: tile \(tile) could not be fetched, so the map may have gaps: \(cause)"))
    }

}
