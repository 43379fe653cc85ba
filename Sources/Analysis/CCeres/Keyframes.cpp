#include <cmath>
#include <vector>

#include "CCeres.h"
#include "Quantile.hpp"

namespace {

/// Seconds between keyframes: the first while the picture moves, and the second while it stands.
constexpr double shortestInterval = 0.18, longestInterval = 1;
/// Pixels that the picture must have moved by to count as moving.
constexpr double leastFlow = 3;
/// Fewer corners than this cannot tie two frames together.
constexpr size_t fewestCorners = 12;

/// A corner of the last keyframe, and where it is now.
struct Survivor {
    TrackedPoint start, now;
    /// Its place among the present frame's points.
    uint16_t index;
};

std::vector<Survivor> cornersOf(TrackedVideo video, const bool *attached, ptrdiff_t frame) {
    std::vector<Survivor> corners;
    for (ptrdiff_t i = video.starts[frame]; i < video.starts[frame + 1]; i++) {
        if (!attached[i]) corners.push_back({video.points[i], video.points[i], uint16_t(i - video.starts[frame])});
    }
    return corners;
}

/// Those of the frame before that live on into `frame`.
std::vector<Survivor> followed(const std::vector<Survivor> &before, TrackedVideo video, ptrdiff_t frame) {
    std::vector<const Survivor *> byIndex(size_t(video.starts[frame] - video.starts[frame - 1]));
    for (const Survivor &each : before) byIndex[each.index] = &each;
    std::vector<Survivor> survivors;
    for (ptrdiff_t i = video.starts[frame]; i < video.starts[frame + 1]; i++) {
        const TrackedPoint point = video.points[i];
        if (point.previous == TrackedPointIsNew || !byIndex[point.previous]) continue;
        survivors.push_back({byIndex[point.previous]->start, point, uint16_t(i - video.starts[frame])});
    }
    return survivors;
}

}  // namespace

void tracked_video_choose_keyframes(TrackedVideo video, const bool *attached, FrameRole *roles) {
    std::vector<Survivor> survivors;
    size_t countAtKeyframe = 0;
    double keyframeTime = 0;
    for (ptrdiff_t frame = 0; frame < video.frame_count; frame++) {
        const bool isLast = frame + 1 == video.frame_count;
        std::vector<double> flows, slides;
        for (const Survivor &each : survivors) {
            slides.push_back(double(each.now.x - each.start.x) / TrackedPointSteps);
            flows.push_back(std::hypot(slides.back(), double(each.now.y - each.start.y) / TrackedPointSteps));
        }
        std::vector<Survivor> next = isLast ? std::vector<Survivor>() : followed(survivors, video, frame + 1);
        const double elapsed = video.times[frame] - keyframeTime;
        const bool isDue = elapsed >= (quantile(flows, 0.7) > leastFlow ? shortestInterval : longestInterval);
        const bool wouldLoseHold = next.size() < std::max(2 * fewestCorners, countAtKeyframe / 2);
        roles[frame] = {isDue || wouldLoseHold, survivors.size() < fewestCorners, float(quantile(slides, 0.5))};
        if (roles[frame].is_keyframe && !isLast) {
            survivors = cornersOf(video, attached, frame);
            countAtKeyframe = survivors.size();
            keyframeTime = video.times[frame];
            next = followed(survivors, video, frame + 1);
        }
        survivors = next;
    }
}
