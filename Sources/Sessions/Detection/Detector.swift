import BuiltIn
import Foundation
import Platform
import Support

/// The neural network that finds vehicles and people in a picture. It runs in another process, as
/// `Assets/detector/detector.py`, which describes the messages.
final class Detector {
    struct Box: Decodable {
        /// The left, top, right and bottom edges, as fractions of the picture's width and height.
        let edges: SIMD4<Double>
        let score: Double
        /// The class, as MOTChallenge numbers it.
        let kind: Int
    }

    private struct Reply: Decodable {
        let fetching: Double?
        let fetched: Double?
        let device: String?
        let boxes: [Box]?
        let error: String?
    }

    /// The area of the picture that the detector sees, in pixels. Its time is proportional to this.
    private static let area = 280_000.0
    /// Detectors learn from photographs, and find many false objects in a far wider picture. So a picture is squeezed
    /// until its longer side is at most this many times its shorter one.
    private static let mostAspect = 2.25

    private static let variables = [
        // Python must not import files from the current folder.
        "PYTHONSAFEPATH": "1",
        "HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_PROGRESS_BARS": "1",
        // Idle threads sleep, which leaves the processor to the video's decoder.
        "OMP_WAIT_POLICY": "PASSIVE",
        // Freed memory is kept for the next picture, because getting it from the system again is slow.
        "MALLOC_MMAP_THRESHOLD_": "1000000000", "MALLOC_TRIM_THRESHOLD_": "2000000000",
    ]

    private let process: ChildProcess
    private let model: String

    /// Sets up and fetches whatever is missing, and loads the model.
    init(model: String, setup: DetectorSetup, monitor: Monitor) throws {
        let python = try setup.prepare(for: model, monitor: monitor)
        self.model = model
        process = try ChildProcess(
            python + ["-c", BuiltIn.detectorProgram, model], variables: Self.variables, monitor: monitor)
        monitor.progress("Loading the detector", 0)
        var reply = try nextReply()
        while reply.device == nil {
            if let bytes = reply.fetching {
                monitor.note(.note("fetching \(model) (\((bytes / 1e6).fixed(0)) MB) from the Hugging Face hub"))
            }
            monitor.progress("Fetching the detector's model", reply.fetched ?? 0)
            reply = try nextReply()
        }
    }

    /// The size at which the detector looks at footage. Each side is a multiple of 16, as some models need.
    static func pictureSize(for footage: PixelSize) -> PixelSize {
        let aspect = (Double(footage.width) / Double(footage.height)).clamped(to: 1 / mostAspect...mostAspect)
        func side(_ ratio: Double) -> Int { 16 * ((area * ratio).squareRoot() / 16).integer(in: 1...256) }
        return PixelSize(width: side(aspect), height: side(1 / aspect))
    }

    /// Starts the detector on a picture, and returns while it works.
    func look(at picture: RGBAImage) throws {
        try process.send(Array("\(picture.size.width) \(picture.size.height)\n".utf8) + picture.bytes)
    }

    /// Waits for the boxes of the last picture.
    func boxes() throws -> [Box] { try nextReply().boxes ?? [] }

    private func nextReply() throws -> Reply {
        // Any line that is not a reply comes from Python or a library. If the detector fails, the last one says why.
        var lastWords = "it gave no reason, and may have run out of memory"
        while let line = try process.readLine() {
            guard let reply = try? JSONDecoder().decode(Reply.self, from: Data(line.utf8)) else {
                lastWords = line
                continue
            }
            if let error = reply.error { throw Failure(model, error) }
            return reply
        }
        throw Failure("the detector stopped: \(lastWords)")
    }
}
