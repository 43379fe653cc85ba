import Support

/// Chooses the frames that get boxes, and among them the few that the detector looks at. Both are chosen by time, so
/// the cost does not grow with the frame rate.
enum Schedule {
    /// The time between the frames that get boxes, in seconds.
    private static let frameInterval = 0.1
    /// A frame that comes this many seconds early still counts, since frame times are rounded and uneven.
    private static let earliness = 0.02
    /// The least time between the frames that the detector looks at, in seconds. With the detector's default size,
    /// this lets two cores keep up with the video.
    private static let lookInterval = 0.75

    /// Returns the frames' numbers in groups. The detector looks at the last frame of each group. The first group is
    /// the video's first frame alone, and the last group ends with the video's last frame.
    static func groups(frameTimes: [TimeSpan]) -> [[Int]] {
        func slot(_ frame: Int) -> Double { ((frameTimes[frame].seconds + earliness) / frameInterval).rounded(.down) }
        var (groups, group, lastLook) = ([[0]], [Int](), 0)
        for frame in frameTimes.indices.dropFirst() {
            let isLast = frame == frameTimes.count - 1
            guard isLast || slot(frame) > slot(frame - 1) else { continue }
            group.append(frame)
            guard isLast || (frameTimes[frame] - frameTimes[lastLook]).seconds >= lookInterval else { continue }
            groups.append(exchange(&group, with: []))
            lastLook = frame
        }
        return groups
    }
}
