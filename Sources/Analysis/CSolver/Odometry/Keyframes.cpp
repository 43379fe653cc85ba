#include "Keyframes.hpp"

namespace {

/// A corner of the last keyframe that is still being followed.
struct Survivor {
    TrackedPoint atKeyframe, now;
    /// The corner's index among the current frame's points.
    size_t index;
};

std::vector<Survivor> cornersOf(const TrackedVideo &video, const std::vector<bool> &isAttached, ptrdiff_t frame) {
    std::vector<Survivor> corners;
    for (ptrdiff_t i = video.starts[frame]; i < video.starts[frame + 1]; i++) {
        if (!isAttached[size_t(i)])
            corners.push_back({video.points[i], video.points[i], size_t(i - video.starts[frame])});
    }
    return corners;
}

/// Returns the survivors in frame `from` that are still tracked in the next full frame, `to`.
std::vector<Survivor> followed(const std::vector<Survivor> &before, const TrackedVideo &video, ptrdiff_t from,
                               ptrdiff_t to) {
    std::vector<const Survivor *> byIndex(size_t(video.starts[from + 1] - video.starts[from]));
    for (const Survivor &each : before) byIndex[each.index] = &each;
    std::vector<Survivor> survivors;
    for (ptrdiff_t i = video.starts[to]; i < video.starts[to + 1]; i++) {
        const TrackedPoint point = video.points[i];
        if (point.previous == TrackedPointIsNew || !byIndex[point.previous]) continue;
        survivors.push_back({byIndex[point.previous]->atKeyframe, point, size_t(i - video.starts[to])});
    }
    return survivors;
}

}  // namespace

bool tracked_video_is_valid(TrackedVideo video) {
    ptrdiff_t countBefore = 0;
    for (ptrdiff_t frame = 0; frame < video.frame_count; frame++) {
        const ptrdiff_t count = video.starts[frame + 1] - video.starts[frame];
        if (count < 0 || count > TrackedPointLimit) return false;
        std::vector<bool> isFollowed(static_cast<size_t>(countBefore));
        for (ptrdiff_t i = video.starts[frame]; i < video.starts[frame + 1]; i++) {
            const TrackedPoint point = video.points[i];
            if (point.x >= video.width * TrackedPointSteps || point.y >= video.height * TrackedPointSteps) return false;
            if (point.previous == TrackedPointIsNew) continue;
            if (point.previous >= countBefore || isFollowed[point.previous]) return false;
            isFollowed[point.previous] = true;
        }
        if (isFullFrame(video, frame)) countBefore = count;
    }
    return true;
}

std::vector<Keyframe> chooseKeyframes(const TrackedVideo &video, const std::vector<bool> &isAttached,
                                      const OdometryOptions &options) {
    std::vector<Keyframe> keyframes;
    std::vector<Survivor> survivors;
    size_t countAtKeyframe = 0;
    for (ptrdiff_t frame = 0, next = 0; frame < video.frame_count; frame = next) {
        const bool isLast = frame + 1 == video.frame_count;
        next = isLast ? frame + 1 : std::min(frame + video.full_frame_stride, video.frame_count - 1);
        std::vector<double> flows, across, down;
        for (const Survivor &each : survivors) {
            const Vector2 flow = pixelOf(each.now) - pixelOf(each.atKeyframe);
            flows.push_back(flow.norm());
            across.push_back(flow.x());
            down.push_back(flow.y());
        }
        const bool followsBreak = int(survivors.size()) < options.fewestCorners;
        survivors = isLast ? std::vector<Survivor>() : followed(survivors, video, frame, next);
        const double elapsed = keyframes.empty() ? 0 : video.times[frame] - video.times[keyframes.back().frame];
        const bool hasMoved = quantile(flows, options.keyframeQuantile) > options.keyframeFlow;
        const bool isDue = elapsed >= (hasMoved ? options.shortestInterval : options.longestInterval);
        const double needed = std::max(options.fewestSharedCorners, options.keyframeSurvival * double(countAtKeyframe));
        if (!isDue && double(survivors.size()) >= needed) continue;

        keyframes.push_back({int(frame), followsBreak, std::hypot(median(across), median(down))});
        if (isLast) break;
        survivors = cornersOf(video, isAttached, frame);
        countAtKeyframe = survivors.size();
        survivors = followed(survivors, video, frame, next);
    }
    return keyframes;
}

std::vector<Span> cutIntoSpans(const std::vector<Keyframe> &keyframes, int length, int overlap) {
    std::vector<Span> spans;
    for (auto first = keyframes.begin(), end = first; first != keyframes.end(); first = end) {
        end = std::find_if(first + 1, keyframes.end(), [](const Keyframe &each) { return each.followsBreak; });
        if (end - first < 2) continue;
        const ptrdiff_t unshared = end - first - overlap, advance = length - overlap;
        const ptrdiff_t count = std::max<ptrdiff_t>(1, (unshared + advance / 2) / advance);
        for (ptrdiff_t i = 0; i < count; i++) {
            spans.emplace_back(first + i * unshared / count, first + ((i + 1) * unshared / count + overlap));
        }
    }
    return spans;
}
