import Alignment
import Geometry
import LogFormats
import Support

extension Mark {
    /// From a table with the columns `frame`, `driver`, `u` and `v`. A row with no pixel is passed over, as `trace` prints
    /// such rows, and `driver` may be left out where the scene has only one.
    package static func read(_ path: String, drivers: [String]) throws(Failure) -> [Mark] {
        let table = try PlainTable(path: path)
        let columns = ["frame", "driver", "u", "v"].map { name in table.names.firstIndex { $0.lowercased() == name } }
        guard let frame = columns[0], columns[1] != nil || drivers.count == 1, let u = columns[2], let v = columns[3]
        else { throw Failure(path, "its first line must name the columns frame, driver, u and v") }

        var marks: [Mark] = []
        for row in table.rows where !(row[u].isEmpty && row[v].isEmpty) {
            let place = "\(path), line \(row.line)"
            guard let number = Int(row[frame]), number >= 0 else {
                throw Failure(place, "frame must be a whole number from 0, not \(row[frame].quoted)")
            }
            // Spreadsheets in many countries write a decimal comma.
            let pixel = [u, v].compactMap { Double(row[$0].replacing(",", with: ".")) }.filter { abs($0) < 1e6 }
            guard pixel.count == 2 else {
                throw Failure(place, "u and v must be numbers of pixels, not \(row[u].quoted) and \(row[v].quoted)")
            }
            let written = columns[1].map { row[$0] } ?? drivers[0]
            // `trace` guards a name that a spreadsheet would take for a formula.
            let driver = drivers.first { $0 == written } ?? drivers.first { "'" + $0 == written } ?? written
            marks.append(Mark(frame: number, driver: driver, pixel: Vector2(pixel[0], pixel[1])))
        }
        guard !marks.isEmpty else { throw Failure(path, "it holds no mark; add a row of frame, driver, u and v") }
        return marks
    }
}
