// Finds the corners that stay put while the scene moves.
#include "Keyframes.hpp"

namespace {

/// The history of one tracked corner, from its first frame to its last.
struct Life {
    TrackedPoint first;
    /// The corner's position at the start of the current time span. It is valid only if `hasSpanStart` is true.
    TrackedPoint atSpanStart;
    bool hasSpanStart;
    /// `reach` is the corner's greatest distance from `first`. `sceneFlow` is how far most of the picture moved while
    /// the corner was tracked. Both are in pixels.
    float reach, sceneFlow;
};

/// How often the corners in one cell of the picture stood still while the scene moved.
struct Cell {
    int still = 0, samples = 0;
};

/// Calls `visit(frame, lives)` for each full frame in order. `lives` gives each of the frame's points a number that
/// identifies its corner across frames.
template <typename Visit>
void forEachFullFrame(const TrackedVideo &video, Visit visit) {
    std::vector<size_t> lives, before;
    size_t count = 0;
    for (ptrdiff_t frame = 0; frame < video.frame_count; frame++) {
        if (!isFullFrame(video, frame)) continue;
        std::swap(lives, before);
        lives.clear();
        for (ptrdiff_t i = video.starts[frame]; i < video.starts[frame + 1]; i++) {
            const uint16_t previous = video.points[i].previous;
            lives.push_back(previous == TrackedPointIsNew ? count++ : before[previous]);
        }
        visit(frame, lives);
    }
}

double distance(TrackedPoint a, TrackedPoint b) { return (pixelOf(a) - pixelOf(b)).norm(); }

}  // namespace

std::vector<bool> findAttachedPoints(const TrackedVideo &video, bool mostlyTravels, const OdometryOptions &options) {
    const int columns = video.width / options.stillCellSide + 1;
    std::vector<Cell> cells(size_t(columns * (video.height / options.stillCellSide + 1)));
    const auto cellOf = [&](TrackedPoint point) -> Cell & {
        const int side = options.stillCellSide * TrackedPointSteps;
        return cells[size_t(point.y / side * columns + point.x / side)];
    };
    std::vector<Life> lives;
    double spanBegan = -INFINITY;

    forEachFullFrame(video, [&](ptrdiff_t frame, const std::vector<size_t> &numbers) {
        const TrackedPoint *points = video.points + video.starts[frame];
        for (size_t i = 0; i < numbers.size(); i++) {
            if (numbers[i] == lives.size()) lives.push_back({points[i], points[i], false, 0, 0});
            Life &life = lives[numbers[i]];
            life.reach = std::max(life.reach, float(distance(life.first, points[i])));
        }
        if (video.times[frame] - spanBegan < options.stillSpan) return;
        spanBegan = video.times[frame];

        std::vector<double> flows;
        for (size_t i = 0; i < numbers.size(); i++) {
            if (lives[numbers[i]].hasSpanStart) flows.push_back(distance(lives[numbers[i]].atSpanStart, points[i]));
        }
        const double majorityFlow = quantile(flows, options.stillShareWhenStanding);
        const double sceneFlow = mostlyTravels ? quantile(flows, options.stillShareWhenTravelling) : majorityFlow;
        for (size_t i = 0; i < numbers.size(); i++) {
            Life &life = lives[numbers[i]];
            if (life.hasSpanStart && majorityFlow > options.movingFlow) life.sceneFlow += float(majorityFlow);
            if (life.hasSpanStart && sceneFlow > options.movingFlow) {
                Cell &cell = cellOf(points[i]);
                cell.samples++;
                cell.still += distance(life.atSpanStart, points[i]) < options.stillFlow;
            }
            life.atSpanStart = points[i];
            life.hasSpanStart = true;
        }
    });

    std::vector<bool> isAttached(size_t(video.starts[video.frame_count]));
    forEachFullFrame(video, [&](ptrdiff_t frame, const std::vector<size_t> &numbers) {
        for (size_t i = 0; i < numbers.size(); i++) {
            const Life &life = lives[numbers[i]];
            const Cell &cell = cellOf(life.first);
            const bool isInStillCell = cell.samples >= options.stillCellSamples && cell.still * 2 > cell.samples;
            const bool wasLeftBehind = life.sceneFlow > options.attachedSceneFlow + options.attachedRatio * life.reach;
            isAttached[size_t(video.starts[frame]) + i] =
                life.reach < options.attachedReach && (isInStillCell || wasLeftBehind);
        }
    });
    return isAttached;
}
