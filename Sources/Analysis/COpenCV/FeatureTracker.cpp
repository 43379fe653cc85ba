#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <opencv2/video/tracking.hpp>
#include <vector>

#include "COpenCV.h"

namespace {

/// A multiple of 8 wide, which is what OpenCV's vector code takes at a time.
const cv::Size window(16, 16);
constexpr int pyramidLevels = 4;
/// Corners are taken cell by cell, so that no one richly textured thing outvotes the rest of the picture.
constexpr int cellCount = 240;
/// How far from its start a point may end when it is followed forward and back again, in pixels.
constexpr float roundTripLimit = 0.5F;
/// The weakest corner worth following, on `cornerMinEigenVal`'s scale: above what noise and compression leave.
constexpr float weakestCorner = 2e-4F;
constexpr int border = 5;

struct Feature {
    cv::Point2f position;
    /// Its move into this frame, which is the first guess at the next.
    cv::Point2f velocity;
    uint16_t previous;
};

}  // namespace

struct FeatureTracker {
    explicit FeatureTracker(cv::Size size)
        : size(size), cell(std::max(8, cvCeil(std::sqrt(double(size.area()) / cellCount)))) {}

    void advance(const uint8_t *grey) {
        flatten(cv::Mat(size, CV_8U, const_cast<uint8_t *>(grey)));
        std::swap(pyramid, previousPyramid);
        cv::buildOpticalFlowPyramid(detail, pyramid, window, pyramidLevels, true, cv::BORDER_REFLECT_101,
                                    cv::BORDER_CONSTANT, false);
        follow();
        // Looking for corners costs as much as following them, so wait until some have gone.
        if (features.size() * 10 <= countAfterSearch * 9 || ++framesSinceSearch >= 10) replenish();
    }

    std::vector<Feature> features;

private:
    /// Takes out most of the local brightness, which changes with the exposure. What is left of it guides the
    /// pyramid's coarse levels.
    void flatten(const cv::Mat &grey) {
        cv::blur(grey, brightness, cv::Size(31, 31));
        cv::addWeighted(grey, 1, brightness, -0.8, 102, detail);
    }

    bool isInside(cv::Point2f point) const {
        return point.x >= border && point.y >= border && point.x < size.width - border &&
               point.y < size.height - border;
    }

    void follow() {
        if (features.empty()) return;
        std::vector<cv::Point2f> from, to;
        for (const Feature &feature : features) {
            from.push_back(feature.position);
            to.push_back(feature.position + feature.velocity);
        }
        const cv::TermCriteria stop(cv::TermCriteria::COUNT | cv::TermCriteria::EPS, 12, 0.02);
        std::vector<uint8_t> found, foundBack;
        cv::calcOpticalFlowPyrLK(previousPyramid, pyramid, from, to, found, cv::noArray(), window, pyramidLevels, stop,
                                 cv::OPTFLOW_USE_INITIAL_FLOW);
        // A false match slides off its start even on the finest level alone.
        std::vector<cv::Point2f> back = from;
        cv::calcOpticalFlowPyrLK(pyramid, previousPyramid, to, back, foundBack, cv::noArray(), window, 0, stop,
                                 cv::OPTFLOW_USE_INITIAL_FLOW);
        features.clear();
        for (size_t i = 0; i < from.size(); i++) {
            if (found[i] && foundBack[i] && isInside(to[i]) && cv::norm(back[i] - from[i]) < roundTripLimit &&
                looksAlike(from[i], to[i])) {
                features.push_back({to[i], to[i] - from[i], uint16_t(i)});
            }
        }
    }

    /// Whether the two patches correlate. Across a cut, or on noise, the search settles somewhere all the same.
    bool looksAlike(cv::Point2f before, cv::Point2f after) const {
        constexpr int side = 9, count = side * side;
        float a[count], b[count];
        cv::getRectSubPix(previousPyramid[0], {side, side}, before, cv::Mat(side, side, CV_32F, a), CV_32F);
        cv::getRectSubPix(pyramid[0], {side, side}, after, cv::Mat(side, side, CV_32F, b), CV_32F);
        double sumA = 0, sumB = 0, squaresA = 0, squaresB = 0, products = 0;
        for (int i = 0; i < count; i++) {
            sumA += a[i];
            sumB += b[i];
            squaresA += a[i] * a[i];
            squaresB += b[i] * b[i];
            products += a[i] * b[i];
        }
        const double spread = (squaresA - sumA * sumA / count) * (squaresB - sumB * sumB / count);
        return spread > 0 && products - sumA * sumB / count > 0.75 * std::sqrt(spread);
    }

    /// Thins crowded cells, and gives each empty one its best corner.
    void replenish() {
        const int columns = (size.width + cell - 1) / cell, rows = (size.height + cell - 1) / cell;
        std::vector<int> population(size_t(columns * rows));
        std::vector<Feature> kept;
        for (const Feature &feature : features) {
            const int index = int(feature.position.y) / cell * columns + int(feature.position.x) / cell;
            if (population[index]++ < 3) kept.push_back(feature);
        }
        const cv::Point2f velocity = medianVelocity();
        features = kept;

        cv::cornerMinEigenVal(detail, strength, 5);
        for (const Feature &feature : features) cv::circle(strength, feature.position, cell / 4, 0, cv::FILLED);
        const cv::Rect inside(border + 2, border + 2, size.width - 2 * border - 4, size.height - 2 * border - 4);
        for (int index = 0; index < columns * rows && features.size() < TrackedPointLimit; index++) {
            const cv::Rect area = cv::Rect(index % columns * cell, index / columns * cell, cell, cell) & inside;
            if (population[index] > 0 || area.empty()) continue;
            double best = 0;
            cv::Point corner;
            cv::minMaxLoc(strength(area), nullptr, &best, nullptr, &corner);
            if (best < weakestCorner) continue;
            features.push_back({corner + area.tl(), velocity, TrackedPointIsNew});
            cv::circle(strength, corner + area.tl(), cell / 4, 0, cv::FILLED);
        }
        countAfterSearch = features.size();
        framesSinceSearch = 0;
    }

    cv::Point2f medianVelocity() const {
        if (features.empty()) return {};
        std::vector<float> x, y;
        for (const Feature &feature : features) {
            x.push_back(feature.velocity.x);
            y.push_back(feature.velocity.y);
        }
        std::sort(x.begin(), x.end());
        std::sort(y.begin(), y.end());
        return {x[x.size() / 2], y[y.size() / 2]};
    }

    const cv::Size size;
    const int cell;
    cv::Mat brightness, detail, strength;
    std::vector<cv::Mat> pyramid, previousPyramid;
    size_t countAfterSearch = 0;
    int framesSinceSearch = 0;
};

FeatureTracker *feature_tracker_create(int width, int height) {
    // The decoder has the other cores, and OpenCV's pool spins while it waits.
    [[maybe_unused]] static const bool once = (cv::setNumThreads(0), true);
    return new FeatureTracker({width, height});
}

void feature_tracker_destroy(FeatureTracker *tracker) { delete tracker; }

int feature_tracker_advance(FeatureTracker *tracker, const uint8_t *grey, TrackedPoint *points) {
    try {
        tracker->advance(grey);
    } catch (const std::exception &) {
        return -1;
    }
    for (const Feature &feature : tracker->features) {
        const cv::Point steps = feature.position * int(TrackedPointSteps);
        *points++ = {uint16_t(steps.x), uint16_t(steps.y), feature.previous};
    }
    return int(tracker->features.size());
}
