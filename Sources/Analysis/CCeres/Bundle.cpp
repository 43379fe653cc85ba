#include "Bundle.hpp"

namespace {

/// A corner creeps over what it lies on, so after this many keyframes it counts as a new landmark.
constexpr int longestLife = 3;

}  // namespace

Bundle::Bundle(const Stretch &stretch, Projection lens, const std::function<Vector2(Vector2)> &toPixel)
    : lens(lens), cameraTravels(stretch.camera_travels), poses(size_t(stretch.keyframe_count)) {
    const TrackedVideo &video = stretch.video;
    const ptrdiff_t first = stretch.keyframes[0], last = stretch.keyframes[stretch.keyframe_count - 1];
    times.assign(video.times + first, video.times + last + 1);
    for (ptrdiff_t key = 0; key < stretch.keyframe_count; key++)
        keyframes.push_back(int(stretch.keyframes[key] - first));

    // For each of a frame's points, the number of its track, or -1.
    std::vector<int> numbers, before;
    for (ptrdiff_t frame = first; frame <= last; frame++) {
        std::swap(numbers, before);
        numbers.clear();
        for (ptrdiff_t i = video.starts[frame]; i < video.starts[frame + 1]; i++) {
            const TrackedPoint point = video.points[i];
            int number = frame == first || point.previous == TrackedPointIsNew ? -1 : before[point.previous];
            if (!stretch.attached[i]) {
                if (number < 0) {
                    number = int(tracks.size());
                    tracks.push_back({int(frame - first), {}});
                }
                tracks[size_t(number)].pixels.push_back(toPixel(Vector2(point.x, point.y) / double(TrackedPointSteps)));
            }
            numbers.push_back(stretch.attached[i] ? -1 : number);
        }
    }

    int count = 0;
    for (const CornerTrack &track : tracks) {
        const auto begin = keyframes.begin(), end = keyframes.end();
        const int firstKey = int(std::lower_bound(begin, end, track.firstFrame) - begin);
        const int lastKey = int(std::upper_bound(begin, end, track.lastFrame()) - begin) - 1;
        // Long tracks are cut at different keyframes, or nothing would carry the scale across the cut.
        int length = lastKey - firstKey <= longestLife ? longestLife : 2 + count++ % (longestLife - 1);
        for (int key = firstKey; key < lastKey; length = longestLife) {
            const int until = lastKey - key <= length + 1 ? lastKey : key + length;
            landmarks.push_back({&track, key, until});
            key = until;
        }
    }
}
