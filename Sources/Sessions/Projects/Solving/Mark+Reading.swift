import Alignment
import Geometry
import LogFormats
import Settings
import Support

extension Mark {
    /// Returns all of a scene's marks, which say where the real cars are in some frames. If a driver's own `marks` key
    /// and `marks.file` both have a mark for the same driver and frame, the mark from the driver's key is used.
    static func all(in settings: SceneSettings, frameCount: Int) throws(Failure) -> [Mark] {
        let names = settings.drivers.map(\.name)
        var marks = settings.drivers.flatMap { driver in
            driver.marks.map {
                Mark(frame: $0[0].integer(in: 0...Int.max), driver: driver.name, pixel: Vector2($0[1], $0[2]))
            }
        }
        if let path = settings.marksFile {
            let own = marks
            marks += try read(path, drivers: names).filter { mark in
                !own.contains { ($0.frame, $0.driver) == (mark.frame, mark.driver) }
            }
        }
        try check(marks, drivers: names, frameCount: frameCount)
        return marks
    }

    /// Throws if a mark refers to a frame or a driver that the scene does not have.
    static func check(_ marks: [Mark], drivers: [String], frameCount: Int) throws(Failure) {
        for mark in marks {
            guard mark.frame < frameCount else {
                throw Failure("a mark is on frame \(mark.frame), and the video's frames are 0 to \(frameCount - 1)")
            }
            guard drivers.contains(mark.driver) else {
                let known =
                    drivers.isEmpty ? "has no driver" : "has only " + drivers.map(\.quoted).joined(separator: ", ")
                throw Failure("a mark is for the driver \(mark.driver.quoted), and the scene \(known)")
            }
        }
    }

    /// Reads marks from a table with the columns `frame`, `driver`, `u` and `v`. A row with empty `u` and `v` is
    /// skipped, because `trace` prints such rows. The `driver` column may be left out if the scene has only one driver.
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
            let driver = try driver(writtenAs: written, among: drivers, at: place)
            marks.append(Mark(frame: number, driver: driver, pixel: Vector2(pixel[0], pixel[1])))
        }
        guard !marks.isEmpty else { throw Failure(path, "it holds no mark; add a row of frame, driver, u and v") }
        return marks
    }

    /// Returns the scene's name for a driver that a table names. Letter case is ignored unless it is needed to
    /// distinguish two drivers. A name that matches no driver is returned unchanged.
    private static func driver(writtenAs written: String, among drivers: [String], at place: String) throws(Failure)
        -> String
    {
        // `trace` puts an apostrophe before a name that a spreadsheet would take for a formula.
        let spellings = [written] + (written.hasPrefix("'") ? [String(written.dropFirst())] : [])
        if let exact = spellings.first(where: drivers.contains) { return exact }
        let alike = drivers.filter { driver in spellings.contains { $0.lowercased() == driver.lowercased() } }
        guard alike.count < 2 else {
            let names = alike.map(\.quoted).joined(separator: " or ")
            throw Failure(place, "the driver \(written.quoted) could be \(names); write it as the scene does")
        }
        return alike.first ?? written
    }
}
