import Geometry
import Scenery
import Support
import World

extension Parallax {
    /// Two neighbouring frames are chosen on each side of a frame. These are the preferred distances that the camera
    /// has moved to reach them, in metres. The short baseline stops a repeating pattern from matching in the wrong
    /// place, and the long baseline measures depth precisely.
    private static let baselines = [0.35, 0.9]
    /// The shortest useful baseline, in metres. Below it, the error in the camera's rotation outweighs the parallax.
    private static let leastBaseline = 0.1
    /// A frame is not used as a neighbour if its focal length differs by more than this fraction. During a zoom the
    /// focal length is uncertain, and its error would look like parallax.
    private static let largestZoomChange = 0.01

    /// Chooses the neighbours of `supply`'s current frame, and fetches their downscaled pictures in order of frame
    /// number.
    init(along track: SolvedCameraTrack, from supply: some FrameSupply, size: PixelSize) throws {
        typealias Candidate = (frame: Int, move: SolvedCameraTrack.Move)
        let index = supply.index
        let focal = track.lens(ofFrame: index).focal.x
        var chosen: [Candidate] = []
        for direction in [-1, 1] {
            var candidates: ArraySlice<Candidate> = []
            for distance in stride(from: 1, through: supply.reach, by: 1) {
                let frame = index + direction * distance
                guard let move = track.move(fromFrame: index, to: frame), move.position.length > Self.leastBaseline,
                    abs(track.lens(ofFrame: frame).focal.x / focal - 1) <= Self.largestZoomChange
                else { continue }
                candidates.append((frame, move))
            }
            for baseline in Self.baselines {
                let farEnough = candidates.firstIndex { $0.move.position.length >= baseline }
                guard let pick = farEnough ?? candidates.indices.last else { break }
                chosen.append(candidates[pick])
                candidates = candidates[(pick + 1)...]
            }
        }
        func lens(ofFrame frame: Int) -> Lens { track.lens(ofFrame: frame).resized(from: track.size, to: size) }
        var neighbours: [Neighbour] = []
        for (frame, move) in chosen.sorted(by: { $0.frame < $1.frame }) {
            guard let picture = try supply.reducedLuma(ofFrame: frame, size: size) else { continue }
            neighbours.append(
                Neighbour(
                    picture: picture, lens: lens(ofFrame: frame), neighbourFromCamera: move.turn,
                    position: move.position, delay: move.delay))
        }
        self.init(lens: lens(ofFrame: index), neighbours: neighbours)
    }
}
