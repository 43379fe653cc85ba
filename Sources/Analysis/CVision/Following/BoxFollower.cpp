// Follows a box from frame to frame by the median flow method: a grid of points inside the box is tracked by
// Lucas-Kanade optical flow, and the box is moved and stretched as most of those points are.
#include <algorithm>
#include <cmath>
#include <memory>
#include <opencv2/video/tracking.hpp>
#include <optional>
#include <vector>

#include "CVision.h"

namespace {

/// The number of points along each side of the grid.
constexpr int gridSide = 6;
/// The share of the box's width and height that the grid leaves out on each side, because the background shows there.
constexpr double gridMargin = 0.12;
/// The side of the window around each point, in pixels. It is small so that it fits inside a distant car.
constexpr int windowSide = 11;
/// The number of times that the picture is halved. Five halvings reach a motion of about 160 pixels between frames.
constexpr int pyramidLevels = 5;
/// A large box is followed in a reduced picture, where its longer side is between this many pixels and twice as many.
/// At full size, most windows on a near car would hold only plain paint and reflections.
constexpr double followedSide = 48;
/// A point that is tracked to the next frame and back must return to within this many pixels of where it started.
constexpr double roundTripLimit = 1.5;
/// A point agrees with the box's motion if it is within this many pixels of it, plus `agreementShare` of the box's
/// diagonal. The share allows for perspective, which moves the near and far parts of a large object differently.
constexpr double agreementPixels = 0.7;
constexpr double agreementShare = 0.03;
/// The box is lost unless this many points agree, and they are at least half of those that were tracked.
constexpr size_t leastAgreeing = 6;
/// The box is lost if a side grows or shrinks by more than this factor between two frames.
constexpr double mostStretch = 1.5;
/// A box whose visible part is narrower or lower than this many pixels has too little in it to follow.
constexpr double leastSide = 6;

using Pyramid = std::vector<cv::Mat>;
using Points = std::vector<cv::Point2f>;

/// A stretch along each axis, followed by a shift.
struct Motion {
    cv::Vec2d scale{1, 1}, shift{0, 0};

    cv::Point2d operator()(cv::Point2d p) const { return {scale[0] * p.x + shift[0], scale[1] * p.y + shift[1]}; }
};

struct Match {
    cv::Vec2d from, to;
};

double median(std::vector<double> values) {
    const auto middle = values.begin() + values.size() / 2;
    std::nth_element(values.begin(), middle, values.end());
    return *middle;
}

/// Fits a line along each axis by the Theil-Sen estimator, which ignores a minority of wrong matches.
Motion fit(const std::vector<Match> &matches, cv::Vec2d size) {
    Motion motion;
    for (int axis : {0, 1}) {
        std::vector<double> slopes, shifts;
        for (const Match &a : matches) {
            for (const Match &b : matches) {
                // Two points that are close together say little about the stretch.
                const double apart = b.from[axis] - a.from[axis];
                if (apart > size[axis] / 4) slopes.push_back((b.to[axis] - a.to[axis]) / apart);
            }
        }
        if (!slopes.empty()) motion.scale[axis] = median(slopes);
        for (const Match &match : matches) shifts.push_back(match.to[axis] - motion.scale[axis] * match.from[axis]);
        motion.shift[axis] = median(shifts);
    }
    return motion;
}

/// Tracks a grid of points in `area` to the next frame, starting from where `guess` puts them.
std::vector<Match> trackGrid(const Pyramid &from, const Pyramid &to, cv::Rect2d area, const Motion &guess, int levels) {
    Points start, end;
    const auto share = [](int index) { return gridMargin + (1 - 2 * gridMargin) * index / (gridSide - 1); };
    for (int row = 0; row < gridSide; row++) {
        for (int column = 0; column < gridSide; column++) {
            start.emplace_back(area.x + area.width * share(column), area.y + area.height * share(row));
            end.emplace_back(guess(start.back()));
        }
    }
    const auto track = [levels](const Pyramid &a, const Pyramid &b, const Points &points, Points &found) {
        std::vector<uint8_t> isFound;
        cv::calcOpticalFlowPyrLK(a, b, points, found, isFound, cv::noArray(), {windowSide, windowSide}, levels,
                                 {cv::TermCriteria::COUNT | cv::TermCriteria::EPS, 15, 0.02},
                                 cv::OPTFLOW_USE_INITIAL_FLOW);
        return isFound;
    };
    Points back = start;
    const auto wentThere = track(from, to, start, end);
    const auto cameBack = track(to, from, end, back);
    std::vector<Match> matches;
    for (size_t i = 0; i < start.size(); i++) {
        if (!wentThere[i] || !cameBack[i] || !(cv::norm(back[i] - start[i]) < roundTripLimit)) continue;
        matches.push_back({{start[i].x, start[i].y}, {end[i].x, end[i].y}});
    }
    return matches;
}

/// Returns the motion that most of the matches agree on, if there is one.
std::optional<Motion> commonMotion(std::vector<Match> matches, cv::Vec2d size) {
    const size_t needed = std::max(leastAgreeing, matches.size() / 2);
    if (matches.size() < needed) return {};
    const Motion rough = fit(matches, size);
    const auto disagrees = [&, limit = agreementPixels + agreementShare * cv::norm(size)](const Match &match) {
        return cv::norm(rough(match.from) - cv::Point2d(match.to)) > limit;
    };
    matches.erase(std::remove_if(matches.begin(), matches.end(), disagrees), matches.end());
    if (matches.size() < needed) return {};
    const Motion motion = fit(matches, size);
    for (int axis : {0, 1}) {
        if (!(motion.scale[axis] < mostStretch && motion.scale[axis] > 1 / mostStretch)) return {};
    }
    return motion;
}

/// Measures how the contents of `box` move between two frames. `guess` is their motion between the two frames before.
std::optional<Motion> measure(const Pyramid &from, const Pyramid &to, cv::Rect2d box, const Motion &guess) {
    const cv::Rect2d area = box & cv::Rect2d(0, 0, from[0].cols - 1, from[0].rows - 1);
    if (!(area.width >= leastSide && area.height >= leastSide)) return {};
    // A pyramid holds each level's picture, followed by its gradients.
    const int topLevel = int(from.size()) / 2 - 1;
    const auto levelFor = [&](double side) {
        return std::clamp(int(std::log2(std::max(area.width, area.height) / side)), 0, topLevel);
    };
    const auto attempt = [&](int finest, int coarsest) -> std::optional<Motion> {
        const double scale = 1 << finest;
        const cv::Rect2d reduced(area.tl() / scale, area.br() / scale);
        const auto matches = trackGrid({from.begin() + 2 * finest, from.end()}, {to.begin() + 2 * finest, to.end()},
                                       reduced, {guess.scale, guess.shift / scale}, coarsest - finest);
        const auto motion = commonMotion(matches, {reduced.width, reduced.height});
        return motion ? std::optional(Motion{motion->scale, motion->shift * scale}) : std::nullopt;
    };
    // At the pyramid's coarse levels a window is larger than the box, and follows the background instead. So those
    // levels are used only if the object moved too far to be found without them.
    const int finest = levelFor(followedSide), fitting = std::min(std::max(levelFor(windowSide), 1), topLevel);
    if (auto motion = attempt(finest, fitting)) return motion;
    return fitting < topLevel ? attempt(finest, topLevel) : std::nullopt;
}

}  // namespace

struct BoxFollower {
    std::vector<Pyramid> frames;
};

BoxFollower *box_follower_create(const uint8_t *frames, int count, int width, int height) try {
    auto follower = std::make_unique<BoxFollower>();
    for (int index = 0; index < count; index++) {
        const cv::Mat frame(height, width, CV_8U, const_cast<uint8_t *>(frames) + size_t(index) * width * height);
        cv::buildOpticalFlowPyramid(frame, follower->frames.emplace_back(), {windowSide, windowSide}, pyramidLevels);
    }
    return follower.release();
} catch (...) {
    return nullptr;
}

void box_follower_destroy(BoxFollower *follower) { delete follower; }

int box_follower_follow(const BoxFollower *follower, BoxEdges box, bool is_backwards, BoxEdges *path) try {
    const int count = int(follower->frames.size());
    const auto frame = [&](int step) -> const Pyramid & {
        return follower->frames[is_backwards ? count - 1 - step : step];
    };
    // OpenCV measures from the centre of the top left pixel, and a box from that pixel's corner.
    cv::Rect2d place(box.left - 0.5, box.top - 0.5, box.right - box.left, box.bottom - box.top);
    std::optional<Motion> motion = Motion();
    path[0] = box;
    for (int step = 1; step < count; step++) {
        motion = measure(frame(step - 1), frame(step), place, *motion);
        if (!motion) return step;
        place = cv::Rect2d((*motion)(place.tl()), (*motion)(place.br()));
        path[step] = {place.x + 0.5, place.y + 0.5, place.br().x + 0.5, place.br().y + 0.5};
    }
    return count;
} catch (...) {
    path[0] = box;
    return 1;
}
