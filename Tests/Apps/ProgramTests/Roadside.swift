import Foundation
import Support
import TestSupport
import Testing

/// A camera beside a road, and a car that drives north from it: 20 m away at noon UTC on 18 May 2024, and 10 m farther
/// each second. So a trace's distances tell what time the program takes each frame for.
struct Roadside {
    struct Trace {
        let outcome: Subprocess.Outcome

        var errors: String { outcome.errors }

        /// A column's cell in each frame.
        subscript(column: String) -> [String] {
            let rows = outcome.output.split(separator: "\n").map { $0.components(separatedBy: ",") }
            guard let index = rows.first?.firstIndex(of: column) else { return [] }
            return rows.dropFirst().map { $0[index] }
        }

        func numbers(_ column: String) -> [Double] { self[column].map { Double($0) ?? .nan } }

        /// For each frame, the seconds since noon at which the car was that far, to a tenth.
        var clock: [Double] { numbers("distance").map { ($0 - 20).rounded() / 10 } }
    }

    static let noon = 1_716_033_600.0
    static let standing = ["rider.position=[51.5, -0.12]", "camera.heading=0"]

    let scratch = Scratch()

    /// Of WGS 84, at 51.5° north.
    static func latitude(metresNorth: Double) -> Double { 51.5 + metresNorth / 111_257.8 }

    static func iso(_ second: Double) -> String { Instant(unixSeconds: noon + second).description }

    /// A frame a second, for 6 s.
    @discardableResult
    func video(_ name: String = "clip.mp4", created: String? = nil, _ arguments: String...) throws -> String {
        let picture = ["-f", "lavfi", "-i", "color=gray:s=160x90:r=1:d=6"]
        let tag = created.map { ["-metadata", "creation_time=" + $0] } ?? []
        try run(["ffmpeg", "-v", "error", "-nostdin", "-y"] + picture + arguments + tag + [scratch.path(name)])
        return name
    }

    /// The car's log. `time` spells the seconds since noon.
    func car(_ name: String = "car.csv", seconds: some Sequence<Int> = 0...40, time: (Double) -> String = iso) throws {
        let rows = seconds.map {
            "\(time(Double($0))),\(Self.latitude(metresNorth: 20 + 10 * Double($0)).fixed(8)),-0.12\n"
        }
        try scratch.write(name, "time,latitude,longitude\n" + rows.joined())
    }

    /// A drone's subtitles as it hovers at the camera's place, from `start` on its own clock.
    func subtitles(_ name: String, start: String = "14:00:1") throws {
        let cues = (0..<6).map {
            "\($0 + 1)\n00:00:0\($0),000 --> 00:00:0\($0 + 1),000\n2024-05-18 \(start)\($0)\n[latitude: 51.500000] [longitude: -0.120000]\n\n"
        }
        try scratch.write(name, cues.joined())
    }

    /// A GoPro's clip from 10 s past noon.
    func goPro(lock: Int = 3, lensMode: String? = "L") throws {
        let packets = (0..<6).flatMap { second in
            let stream = GPMF.gps5([(51.5, -0.12)], time: "24051812001\(second).000", lock: lock)
            let lens = lensMode.map { [GPMF.text("VFOV", $0)] } ?? []
            let packet = GPMF.list("DEVC", [GPMF.text("DVNM", "HERO7 Black")] + lens + [stream])
            return packet + [UInt8](repeating: 0, count: 300 - packet.count)
        }
        try video("gopro.mov", created: "2024-05-18T14:00:10Z", withTrack: "gpmd", packets: packets)
    }

    /// `packets` are six of one length, which is a multiple of three. FFmpeg stores them as a second picture track, which
    /// is then renamed.
    func video(_ name: String, created: String?, withTrack tag: String, packets: [UInt8]) throws {
        let raw = try scratch.write("packets", bytes: packets)
        try video(
            name, created: created, "-f", "rawvideo", "-pix_fmt", "rgb24", "-s", "\(packets.count / 18)x1", "-r", "1",
            "-i", raw, "-map", "0", "-map", "1", "-c:v:1", "copy")
        var movie = Data(try scratch.bytes(name))
        for (old, new) in [("mhlrvide", "mhlrmeta"), ("raw ", tag)] {
            movie.replaceSubrange(
                try #require(movie.range(of: Data(old.utf8), options: .backwards)), with: Data(new.utf8))
        }
        try scratch.write(name, bytes: Array(movie))
    }

    func call(_ arguments: [String], set: [String] = []) throws -> Subprocess.Outcome {
        try curbside(arguments + set.flatMap { ["--set", $0] }, folder: scratch.folder)
    }

    func trace(_ video: String = "clip.mp4", rider: String? = nil, set: [String] = standing, clips: [String]? = nil)
        throws -> Trace
    {
        let logs = ["--driver", "car.csv"] + (rider.map { ["--rider", $0] } ?? [])
        let files = ["--video"] + (clips ?? [video]) + logs
        return Trace(outcome: try call(["trace"] + files, set: ["camera.attitude=fixed"] + set))
    }
}

extension Subprocess.Outcome {
    /// The first `KEY = VALUE` that a message advises, as `--set` takes it.
    var advice: String {
        guard let range = errors.range(of: #"(?<=set )[\w.]+ = [^;\s]+"#, options: .regularExpression) else {
            return ""
        }
        return errors[range].replacingOccurrences(of: " = ", with: "=").replacingOccurrences(of: "\"", with: "")
    }
}
