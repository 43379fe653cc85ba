import CReadOSM
import Foundation
import Geometry
import Platform
import Support
import World

/// Reads an OpenStreetMap extract through ReadOSM.
package enum OSMFile {
    /// The file is XML (`.osm`) or PBF (`.osm.pbf`). Relations are not read.
    package static func read(_ path: String, monitor: Monitor = Monitor()) throws -> StreetMap {
        try Files.requireReadable(path)
        if Paths.suffix(of: path) == "osm", case let line = osmFirstFaultyLine(path.systemName), line > 0 {
            throw Failure(path, "line \(line) is not OpenStreetMap XML, or the file is cut short; download it again")
        }

        let collector = OSMCollector()
        try check(collect(path, into: collector, monitor: monitor), path)
        guard let map = collector.streetMap() else {
            throw Failure(path, "it holds no streets or buildings with their nodes; export the whole of an area")
        }
        return map
    }

    /// Reads the file into `collector`. Returns ReadOSM's status, or `READOSM_READ_ERROR` if ReadOSM crashed.
    private static func collect(_ path: String, into collector: OSMCollector, monitor: Monitor) throws -> Int32 {
        var child = pid_t(0)
        guard let stream = osmStartReading(path.systemName, &child) else { return READOSM_INSUFFICIENT_MEMORY }
        defer {
            fclose(stream)
            if child > 0, kill(child, SIGKILL) == 0 { waitpid(child, nil, 0) }
        }
        func take<Element: BitwiseCopyable>(_ count: Int, _: Element.Type) -> [Element] {
            guard count > 0 else { return [] }
            return Array(unsafeUninitializedCapacity: count) {
                $1 = Int(fread($0.baseAddress, MemoryLayout<Element>.stride, count, stream))
            }
        }
        var record = OSMRecord()
        while fread(&record, MemoryLayout<OSMRecord>.size, 1, stream) == 1,
            max(record.nodeCount, record.tagBytes) < 1 << 26
        {
            if record.isLast { return record.status }
            try monitor.checkCancelled()
            let nodes = take(record.nodeCount, Int64.self)
            let words = take(record.tagBytes, UInt8.self).split(separator: 0, omittingEmptySubsequences: false)
            var values: [String: String] = [:]
            for at in stride(from: 1, to: words.count, by: 2) {
                values[String(decoding: words[at - 1], as: UTF8.self)] = String(decoding: words[at], as: UTF8.self)
            }
            if record.isWay {
                collector.add(way: nodes, tags: OSMTags(values: values))
            } else {
                let place = Coordinate(latitude: record.latitude, longitude: record.longitude)
                collector.add(node: record.id, at: place, tags: OSMTags(values: values))
            }
        }
        return READOSM_READ_ERROR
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
