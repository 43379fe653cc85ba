import Alignment
import Support

/// Fills in the boxes between two frames that the detector looked at, and gives each object one number.
///
/// Each box is followed towards the other frame. Two boxes whose paths overlap show one object, and its box in between
/// is a blend of the two paths, in which their drift cancels. A box without a partner is followed only a short way.
struct BoxLinker: Codable, Equatable {
    /// A box in one frame of the video.
    struct Row {
        let frame: Int
        let id: Int
        let edges: Edges
        let found: FoundBox
    }

    /// A frame that boxes are followed through.
    struct Frame {
        let index: Int
        let time: TimeSpan
        let image: GreyImage
    }

    /// A box's edges in each frame, or nil where it is lost.
    private typealias Path = [Edges?]

    /// Two paths show one object if their mean intersection over union is at least this.
    private static let leastOverlap = 0.4
    /// How far a box without a partner is followed, in seconds. Nothing checks its drift, which grows after that.
    private static let unpairedReach = 0.45
    /// A box without a partner is dropped when the ratio of its sides has changed by this factor. It has then probably
    /// been dragged along by something that passed in front.
    private static let mostDistortion = 1.25
    /// A blended box is dropped if the two paths disagree so much that an edge may be wrong by this share of the box's
    /// size. That happens when the object turns, or passes behind something.
    private static let mostDoubt = 0.07
    /// The detector's own error in an edge, as a share of the picture's longer side. It is added to `mostDoubt`.
    private static let detectorError = 0.002
    /// Where the picture cuts a box that has no partner, the object's real edge is unknown. The box is dropped when
    /// that edge has moved into the picture by this share of the box's size.
    private static let mostUncovered = 0.1
    /// An object counts as leaving the picture once less than this share of its box is inside.
    private static let mostLeftInView = 0.85

    /// The boxes in the last frame that the detector looked at.
    private var boxes: [FoundBox]
    private(set) var objectCount = 0

    init(first boxes: [FoundBox]) { self.boxes = boxes }

    /// Returns the rows for all of `frames` but the last, where the detector found `found`. The first of `frames` is
    /// the one that it looked at before.
    mutating func advance(through frames: [Frame], to found: [FoundBox]) -> [Row] {
        let (picture, follower) = (Edges(frames[0].image.size), BoxFollower(frames: frames.map(\.image)))
        let (first, last) = (frames[0].time, frames[frames.count - 1].time)
        var (starts, ends, rows) = (boxes, found, [Row]())
        let forwards = starts.map { follower.follow($0.edges, isBackwards: false) }
        let backwards = ends.map { follower.follow($0.edges, isBackwards: true) }
        func add(_ path: Path, of box: FoundBox) {
            for (frame, edges) in zip(frames.dropLast(), path) {
                guard let id = box.id, let edges = edges?.clipped(to: picture), edges.area > 0 else { continue }
                rows.append(Row(frame: frame.index, id: id, edges: edges, found: box))
            }
        }

        let pairs = Self.pairs(of: Array(zip(starts, forwards)), and: Array(zip(ends, backwards)), in: picture)
        for start in starts.indices where starts[start].isSure || pairs[start] != nil { number(&starts[start]) }
        var blendedEnds = Set<Int>()
        var missed: [FoundBox] = []
        for (start, var box) in starts.enumerated() where box.id != nil {
            if let end = pairs[start] { ends[end].id = box.id }
            guard !box.isMissed else { continue }
            if let end = pairs[start] {
                let shares = frames.map { ($0.time - first).seconds / max((last - first).seconds, 1e-6) }
                add(Self.blend(forwards[start], backwards[end], at: shares, in: picture), of: box)
                blendedEnds.insert(end)
                continue
            }
            let ages = frames.map { $0.time - first }
            add(Self.trusted(forwards[start], of: box, ages: ages, in: picture), of: box)
            // The object keeps its number if the detector finds it again at its next look.
            if let edges = forwards[start][frames.count - 1] {
                (box.edges, box.isMissed) = (edges, true)
                missed.append(box)
            }
        }
        for end in ends.indices where !blendedEnds.contains(end) {
            if ends[end].isSure { number(&ends[end]) }
            let ages = frames.map { last - $0.time }
            add(Self.trusted(backwards[end], of: ends[end], ages: ages, in: picture), of: ends[end])
        }
        boxes = ends + missed
        return rows.sorted { ($0.frame, $0.id) < ($1.frame, $1.id) }
    }

    /// Returns the rows of the last frame that the detector looked at, whose number is `frame`.
    mutating func finish(at frame: Int) -> [Row] {
        var last = boxes.filter { !$0.isMissed }
        for index in last.indices where last[index].isSure { number(&last[index]) }
        return last.compactMap { box in box.id.map { Row(frame: frame, id: $0, edges: box.edges, found: box) } }
            .sorted { $0.id < $1.id }
    }

    private mutating func number(_ box: inout FoundBox) {
        guard box.id == nil else { return }
        objectCount += 1
        box.id = objectCount
    }

    /// Returns the index of each start's partner among the ends. The best pairs are chosen first.
    private static func pairs(of starts: [(FoundBox, Path)], and ends: [(FoundBox, Path)], in picture: Edges)
        -> [Int: Int]
    {
        var choices: [(merit: Double, start: Int, end: Int)] = []
        for (start, (first, forward)) in starts.enumerated() {
            for (end, (last, backward)) in ends.enumerated() where first.kind == last.kind {
                let overlaps = common(forward, backward).map {
                    $0.clipped(to: picture).intersectionOverUnion(with: $1.clipped(to: picture))
                }
                let overlap = overlaps.reduce(0, +) / Double(max(overlaps.count, 1))
                guard overlap >= leastOverlap else { continue }
                // A box that the detector found is preferred to one that was only followed.
                choices.append((overlap * first.score * last.score - (first.isMissed ? 1 : 0), start, end))
            }
        }
        return choices.sorted { $0.merit > $1.merit }.reduce(into: [:]) { pairs, choice in
            if pairs[choice.start] == nil, !pairs.values.contains(choice.end) { pairs[choice.start] = choice.end }
        }
    }

    /// The edges of two paths, in the frames where both have some.
    private static func common(_ forward: Path, _ backward: Path) -> [(Edges, Edges)] {
        zip(forward, backward).compactMap { one, other in one.flatMap { one in other.map { (one, $0) } } }
    }

    /// Blends an object's two paths. `shares` holds each frame's time, from 0 in the first to 1 in the last.
    private static func blend(_ forward: Path, _ backward: Path, at shares: [Double], in picture: Edges) -> Path {
        guard let start = forward[0], let end = backward[shares.count - 1] else { return [] }
        let differences = common(forward, backward).map { $1 - $0 }
        let difference = differences.reduce(.zero, +) / Double(differences.count)
        let (isCutAtStart, isCutAtEnd) = (start .== picture, end .== picture)
        let disagreement = difference.magnitudes.replacing(with: 0, where: isCutAtStart .| isCutAtEnd)
        return shares.enumerated().map { step, share in
            guard step > 0 else { return start }
            guard let fromStart = forward[step] ?? backward[step].map({ $0 - difference }) else { return nil }
            let fromEnd = backward[step] ?? fromStart + difference
            // An edge that the picture cuts is not the object's own, so only the other path can place it.
            let edges = (fromStart + (fromEnd - fromStart) * share)
                .replacing(with: fromEnd, where: isCutAtStart).replacing(with: fromStart, where: isCutAtEnd)
                .replacing(with: picture, where: isCutAtStart .& isCutAtEnd)
            let allowed = edges.sizes * mostDoubt + detectorError * max(picture.width, picture.height)
            return all(disagreement * min(share, 1 - share) .<= allowed) ? edges : nil
        }
    }

    /// Returns the part of an unpaired box's path that can be trusted. `ages` holds each frame's distance in time from
    /// the frame where the box was found.
    private static func trusted(_ path: Path, of box: FoundBox, ages: [TimeSpan], in picture: Edges) -> Path {
        let isCut = box.edges .== picture
        // An object that leaves the picture can have no partner, so it is followed for as long as it shows.
        let isLeaving = path.contains { $0.map { $0.clipped(to: picture).area < mostLeftInView * $0.area } ?? false }
        return zip(path, ages).map { whole, age in
            guard let whole else { return nil }
            let edges = whole.clipped(to: picture)
            let distortion = whole.width / whole.height * box.edges.height / box.edges.width
            let isSteady = age.seconds <= unpairedReach && max(distortion, 1 / distortion) <= mostDistortion
            let isUncovered = (edges - picture).magnitudes .> edges.sizes * mostUncovered
            guard isLeaving || isSteady, !any(isCut .& isUncovered) else { return nil }
            return edges.replacing(with: picture, where: isCut)
        }
    }
}
