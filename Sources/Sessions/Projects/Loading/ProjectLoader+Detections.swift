import Alignment
import Geometry
import LogFormats
import Platform
import Settings
import Support
import Video
import World

extension ProjectLoader {
    /// Reads `detections.file`, or returns nil if the scene names none.
    func detections(_ settings: SceneSettings, video: VideoSource) throws -> Cached<DetectionFile>? {
        try settings.detectionsFile.map {
            try cache.result(
                of: DetectionReading(file: FileVersion($0), frameCount: video.frameTimes.count, size: video.size))
        }
    }
}

private struct DetectionReading: LoadingStep {
    let file: FileVersion
    let frameCount: Int
    let size: PixelSize

    func make() throws(Failure) -> DetectionFile {
        try DetectionFile(path: file.path, frameCount: frameCount, size: size)
    }
}

/// The usable boxes of a detector's file, after they have been checked against the video.
struct DetectionFile: Sendable {
    /// A box whose score is a probability below this is left out. Many detectors also write their weakest guesses.
    private static let leastScore = 0.3
    /// A box that is narrower or lower than this many pixels is left out, because it cannot be measured.
    private static let leastSide = 4.0
    /// The file is for a larger picture if more than this share of its boxes have their centres outside the video.
    private static let mostOutside = 0.02
    /// Detectors clip their boxes to the picture. So the file is for a smaller picture if its boxes stop short of the
    /// share `reach` of the video's width, and those of `objects` different heights end at exactly the same column.
    private static let clipping = (reach: 0.9, objects: 8)

    /// What each class means, by MOTChallenge's numbers and by the usual names. Other classes are left out.
    private static let kinds: [(Detections.Kind, [String])] = [
        (.vehicle, ["", "-1", "3", "car", "van", "truck", "lorry", "bus", "vehicle"]),
        (.person, ["1", "2", "7", "person", "pedestrian", "rider", "cyclist"]),
        (.cycle, ["4", "5", "6", "bicycle", "bike", "motorbike", "motorcycle"]),
    ]

    private(set) var boxes: [Detection] = []
    private(set) var notes: [Note]

    init(path: String, frameCount: Int, size: PixelSize) throws(Failure) {
        let table = try BoxTable(path: path)
        let (rows, first) = (table.rows, table.rows.contains { $0.frame == 0 } ? 0 : 1)
        try Self.check(rows, from: first, frameCount: frameCount, size: size, path: path)
        notes = table.notes + (first == 0 ? [.note("\(path) has a frame 0, so its frames are counted from 0")] : [])

        let isProbability = rows.allSatisfy { $0.score.map { $0 == -1 || (0...1).contains($0) } ?? true }
        let kinds = Dictionary(uniqueKeysWithValues: Self.kinds.flatMap { kind, names in names.map { ($0, kind) } })
        // In place of -1, some detectors give every box the same id, and some count the boxes within each frame.
        let ids = Dictionary(grouping: rows, by: \.frame).values.map { $0.compactMap(\.identity).sorted() }
        let isCount = [0, 1].contains { first in ids.allSatisfy { $0.elementsEqual(first..<first + $0.count) } }
        let hasIdentities = !isCount && ids.allSatisfy { Set($0).count == $0.count }
        let picture = Vector2(Double(size.width), Double(size.height))
        for row in rows {
            let box = PixelBox(
                low: Vector2(max(row.left, 0), max(row.top, 0)),
                high: Vector2(min(row.left + row.width, picture.x), min(row.top + row.height, picture.y)))
            guard let kind = kinds[row.kind], min(box.size.x, box.size.y) >= Self.leastSide,
                !(isProbability && (0..<Self.leastScore).contains(row.score ?? 1))
            else { continue }
            boxes.append(
                Detection(
                    frame: row.frame - first, identity: hasIdentities ? row.identity : nil, box: box,
                    score: row.score ?? 1, kind: kind))
        }
        if !boxes.contains(where: { $0.kind == .vehicle }) {
            notes.append(.warning("\(path) has no box of a vehicle, whose class must be 3, -1, \"car\" or empty"))
        }
    }

    /// Throws if the boxes were made for another video.
    private static func check(_ rows: [BoxTable.Row], from first: Int, frameCount: Int, size: PixelSize, path: String)
        throws(Failure)
    {
        let remedy = "it seems to be for another video; `curbside detect` makes boxes for this one"
        if let late = rows.first(where: { $0.frame - first >= frameCount }) {
            let frames = frameCount.counted("frame")
            throw Failure(
                path, "line \(late.line) is for frame \(late.frame), and the video has \(frames), so \(remedy)")
        }
        guard let right = rows.map({ $0.left + $0.width }).max(), let bottom = rows.map({ $0.top + $0.height }).max()
        else { return }
        if max(right, bottom) <= 2 {
            throw Failure(
                path, "its boxes are shares of the picture; write them in pixels of the video, which is \(size)")
        }
        let (width, height) = (Double(size.width), Double(size.height))
        let outside = rows.count { $0.left + $0.width / 2 > width || $0.top + $0.height / 2 > height }
        if Double(outside) > mostOutside * Double(rows.count) {
            let reach = "\(right.fixed(0)) across and \(bottom.fixed(0)) down"
            throw Failure(path, "its boxes reach \(reach), and the video is \(size), so \(remedy)")
        }
        let clipped = rows.filter { right - $0.left - $0.width < 1 }.map { ($0.height / bottom * 50).rounded() }
        if right < clipping.reach * width, Set(clipped).count >= clipping.objects {
            throw Failure(
                path, "its boxes are cut off \(right.fixed(0)) across, and the video is \(size), so \(remedy)")
        }
    }
}
