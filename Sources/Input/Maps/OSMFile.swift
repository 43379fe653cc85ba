import CReadOSM
import Geometry
import Planning
import Platform
import Support

/// Reads an OpenStreetMap extract through ReadOSM.
package enum OSMFile {
    /// The file is XML (`.osm`) or PBF (`.osm.pbf`). Relations are not read.
    package static func read(_ path: String, monitor: Monitor = Monitor()) throws -> StreetMap {
        try Files.requireReadable(path)
        var handle: UnsafeRawPointer?
        defer { readosm_close(handle) }
        try check(readosm_open(path, &handle), path)
        if Paths.suffix(of: path) == "osm", case let line = osmFirstFaultyLine(path), line > 0 {
            throw Failure(path, "line \(line) is not OpenStreetMap XML, or the file is cut short; download it again")
        }
        if Paths.suffix(of: path) == "pbf", osmCrashesReader(path) { try check(READOSM_INVALID_PBF_HEADER, path) }

        let collector = OSMCollector(isCancelled: monitor.isCancelled)
        let status = readosm_parse(
            handle, Unmanaged.passUnretained(collector).toOpaque(),
            { context, node in
                guard let node = node?.pointee else { return READOSM_OK }
                return OSMFile.collect(into: context) {
                    let place = Coordinate(latitude: node.latitude, longitude: node.longitude)
                    $0.add(node: node.id, at: place, tags: OSMFile.tags(node.tags, count: node.tag_count))
                }
            },
            { context, way in
                guard let way = way?.pointee else { return READOSM_OK }
                return OSMFile.collect(into: context) {
                    let nodes = Array(UnsafeBufferPointer(start: way.node_refs, count: Int(way.node_ref_count)))
                    $0.add(way: nodes, tags: OSMFile.tags(way.tags, count: way.tag_count))
                }
            }, nil)
        try monitor.checkCancelled()
        try check(status, path)
        guard let map = collector.streetMap() else {
            throw Failure(path, "it holds no streets or buildings with their nodes; export the whole of an area")
        }
        return map
    }

    private static func collect(into context: UnsafeRawPointer?, _ add: (OSMCollector) -> Void) -> Int32 {
        guard let context else { return READOSM_ABORT }
        let collector = Unmanaged<OSMCollector>.fromOpaque(context).takeUnretainedValue()
        add(collector)
        return collector.isCancelled() ? READOSM_ABORT : READOSM_OK
    }

    private static func tags(_ list: UnsafePointer<readosm_tag>?, count: Int32) -> OSMTags {
        var values: [String: String] = [:]
        for tag in UnsafeBufferPointer(start: list, count: Int(count)) {
            if let key = tag.key, let value = tag.value { values[String(cString: key)] = String(cString: value) }
        }
        return OSMTags(values: values)
    }

    private static func check(_ status: Int32, _ path: String) throws(Failure) {
        switch status {
        case READOSM_OK: return
        case READOSM_INVALID_SUFFIX:
            throw Failure(path, "a map's name must end in .osm or .osm.pbf; unpack or rename it")
        case READOSM_INSUFFICIENT_MEMORY:
            throw Failure(path, "there is too little memory for it; cut out your area with `osmium extract`")
        default: throw Failure(path, "this is not an OpenStreetMap file, or it is damaged; download it again")
        }
    }
}
