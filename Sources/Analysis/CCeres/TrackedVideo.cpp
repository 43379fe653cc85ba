#include <bitset>
#include <cmath>
#include <vector>

#include "CCeres.h"
#include "Quantile.hpp"

namespace {

/// Motion is judged over spans of this many seconds, so that a slow pan stands out from the noise.
constexpr double spanSeconds = 0.25;
/// In pixels a span: less is standing still, and more is moving.
constexpr double stillFlow = 0.4, movingFlow = 1.0;
/// How far an attached point may stray in its whole life, in pixels. A bonnet shakes a little.
constexpr double attachedReach = 2.5;
constexpr int regionSide = 24;

double distance(TrackedPoint a, TrackedPoint b) {
    const double x = a.x - b.x, y = a.y - b.y;
    return std::sqrt(x * x + y * y) / TrackedPointSteps;
}

/// One feature, from its first frame to its last.
struct Life {
    TrackedPoint birthplace;
    /// Where it was when the current span began, if it lived then.
    TrackedPoint spanStart;
    bool hasSpanStart;
    /// The furthest that it got from its birthplace, and how far most of the picture moved meanwhile, in pixels.
    float reach, sceneTravel;
};

/// How often the points in one part of the picture stood still while the scene moved.
struct Region {
    int still = 0, seen = 0;
};

/// Calls `visit(frame, lives)` in order, with the number of the life that each of the frame's points belongs to.
template <typename Visit>
void forEachFrame(TrackedVideo video, Visit visit) {
    std::vector<size_t> lives, before;
    size_t born = 0;
    for (ptrdiff_t frame = 0; frame < video.frame_count; frame++) {
        std::swap(lives, before);
        lives.clear();
        for (ptrdiff_t i = video.starts[frame]; i < video.starts[frame + 1]; i++) {
            const uint16_t previous = video.points[i].previous;
            lives.push_back(previous == TrackedPointIsNew ? born++ : before[previous]);
        }
        visit(frame, lives);
    }
}

}  // namespace

bool tracked_video_is_sound(TrackedVideo video) {
    ptrdiff_t countBefore = 0;
    for (ptrdiff_t frame = 0; frame < video.frame_count; frame++) {
        const ptrdiff_t count = video.starts[frame + 1] - video.starts[frame];
        if (count < 0 || count > TrackedPointLimit) return false;
        std::bitset<TrackedPointLimit> followed;
        for (ptrdiff_t i = video.starts[frame]; i < video.starts[frame + 1]; i++) {
            const TrackedPoint point = video.points[i];
            if (point.x >= video.width * TrackedPointSteps || point.y >= video.height * TrackedPointSteps) return false;
            if (point.previous == TrackedPointIsNew) continue;
            if (point.previous >= countBefore || followed[point.previous]) return false;
            followed[point.previous] = true;
        }
        countBefore = count;
    }
    return true;
}

void tracked_video_find_attached(TrackedVideo video, bool mostly_travels, bool *attached) {
    const int columns = video.width / regionSide + 1;
    std::vector<Region> regions(size_t(columns * (video.height / regionSide + 1)));
    const auto regionOf = [&](TrackedPoint point) -> Region & {
        constexpr int side = regionSide * TrackedPointSteps;
        return regions[point.y / side * columns + point.x / side];
    };
    std::vector<Life> lives;
    double spanBegan = -INFINITY;

    forEachFrame(video, [&](ptrdiff_t frame, const std::vector<size_t> &numbers) {
        const TrackedPoint *points = video.points + video.starts[frame];
        for (size_t i = 0; i < numbers.size(); i++) {
            if (numbers[i] == lives.size()) lives.push_back({points[i], points[i], false, 0, 0});
            Life &life = lives[numbers[i]];
            life.reach = std::max(life.reach, float(distance(life.birthplace, points[i])));
        }
        if (video.times[frame] - spanBegan < spanSeconds) return;
        spanBegan = video.times[frame];

        std::vector<double> flows;
        for (size_t i = 0; i < numbers.size(); i++) {
            if (lives[numbers[i]].hasSpanStart) flows.push_back(distance(lives[numbers[i]].spanStart, points[i]));
        }
        // Before a standing camera, a moving minority is traffic. From a car it may be all that the cockpit leaves.
        const double majorityFlow = quantile(flows, 0.4);
        const bool sceneMoves = (mostly_travels ? quantile(flows, 0.85) : majorityFlow) > movingFlow;
        for (size_t i = 0; i < numbers.size(); i++) {
            Life &life = lives[numbers[i]];
            if (life.hasSpanStart && majorityFlow > movingFlow) life.sceneTravel += float(majorityFlow);
            if (life.hasSpanStart && sceneMoves) {
                Region &region = regionOf(points[i]);
                region.seen++;
                region.still += distance(life.spanStart, points[i]) < stillFlow;
            }
            life.spanStart = points[i];
            life.hasSpanStart = true;
        }
    });

    forEachFrame(video, [&](ptrdiff_t frame, const std::vector<size_t> &numbers) {
        for (size_t i = 0; i < numbers.size(); i++) {
            const Life &life = lives[numbers[i]];
            const Region &region = regionOf(life.birthplace);
            const bool regionIsStill = region.seen >= 4 && region.still * 2 > region.seen;
            const bool wasLeftBehind = life.sceneTravel > 4 + 20 * life.reach;
            attached[video.starts[frame] + ptrdiff_t(i)] =
                life.reach < attachedReach && (regionIsStill || wasLeftBehind);
        }
    });
}
