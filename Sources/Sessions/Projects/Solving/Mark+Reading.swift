import Alignment
import Geometry
import LogFormats
import Support

extension Mark {
    /// From a table with the columns `frame`, `driver`, `u` and `v`. A row with no pixel is passed over, as `trace` prints
    /// such rows, and `driver` may be left out where the scene has only one.
    package static func read(_ path: String, drivers: [String]) throws(Failure) -> [Mark] {
        let table = try PlainTable(path: path, numeric: ["frame", "u", "v"])
        let namesDrivers = table.names.contains("driver")
        guard namesDrivers || drivers.count == 1 else {
            throw Failure(path, "it needs a column driver, since the scene has \(drivers.count.counted("driver"))")
        }

        var marks: [Mark] = []
        for row in table.rows {
            let (u, v) = (table.text("u", in: row), table.text("v", in: row))
            guard !(u.isEmpty && v.isEmpty) else { continue }
            let place = "\(path), line \(row.line)"
            guard let number = table.number("frame", in: row).flatMap(Int.init(exactly:)), number >= 0 else {
                throw Failure(place, "frame must be a whole number from 0, not \(table.text("frame", in: row).quoted)")
            }
            let pixel = ["u", "v"].compactMap { table.number($0, in: row) }.filter { abs($0) < 1e6 }
            guard pixel.count == 2 else {
                throw Failure(place, "u and v must be numbers of pixels, not \(u.quoted) and \(v.quoted)")
            }
            let written = namesDrivers ? table.text("driver", in: row) : drivers[0]
            // `trace` guards a name that a spreadsheet would take for a formula.
            let driver = drivers.first { $0 == written } ?? drivers.first { "'" + $0 == written } ?? written
            marks.append(Mark(frame: number, driver: driver, pixel: Vector2(pixel[0], pixel[1])))
        }
        guard !marks.isEmpty else { throw Failure(path, "it holds no mark; add a row of frame, driver, u and v") }
        return marks
    }
}
