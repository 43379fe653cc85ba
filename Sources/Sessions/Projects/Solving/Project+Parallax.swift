import Geometry
import Scenery
import Support
import World

extension Project {
    /// Metres that the camera should have moved to the two neighbours on each side. The nearer tells one pattern from the
    /// next, and the farther tells distances apart.
    private static let baselines = [0.35, 0.9]

    /// How many frames on either side may be a frame's neighbours. Large frames are held in smaller numbers.
    var parallaxReach: Int { parallaxTrack == nil ? 0 : video.size.width * video.size.height > 4_000_000 ? 8 : 12 }

    /// The size at which frames are compared. Nil when the footage's parallax is not used.
    package var parallaxSize: PixelSize? { parallaxTrack == nil ? nil : PictureWork.reducedSize(of: video) }

    /// A frame's neighbours, within `reach` frames if that is given. `picture` gives a reduced frame, or nil to do without
    /// it, and is asked in rising order.
    package func parallax(ofFrame index: Int, reach: Int? = nil, picture: (Int) throws -> GreyImage?) rethrows
        -> Parallax?
    {
        guard let track = parallaxTrack, let size = parallaxSize else { return nil }
        let lens = track.lens(ofFrame: index)
        var chosen: [(frame: Int, move: SolvedCameraTrack.Move)] = []
        for direction in [-1, 1] {
            let all = (1...min(reach ?? .max, parallaxReach)).map { index + direction * $0 }.compactMap { frame in
                track.move(fromFrame: index, to: frame).map { (frame: frame, move: $0) }
            }
            // Frames are compared through one lens, so a frame at another zoom is no neighbour.
            var rest = all.filter {
                $0.move.position.length > 0.1 && track.lens(ofFrame: $0.frame).focal == lens.focal
            }[...]
            for baseline in Self.baselines {
                guard let pick = rest.firstIndex(where: { $0.move.position.length >= baseline }) ?? rest.indices.last
                else { break }
                chosen.append(rest[pick])
                rest = rest[(pick + 1)...]
            }
        }
        let neighbours = try chosen.sorted { $0.frame < $1.frame }.compactMap { frame, move in
            try picture(frame).map {
                Parallax.Neighbour(
                    picture: $0, neighbourFromCamera: move.turn, position: move.position, delay: move.delay)
            }
        }
        return Parallax(lens: lens.resized(from: track.size, to: size), neighbours: neighbours)
    }
}
