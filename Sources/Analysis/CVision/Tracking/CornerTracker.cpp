// Tracks corners from frame to frame. Optical flow finds each corner roughly, and aligning its patch refines the
// position.
#include <algorithm>
#include <memory>
#include <opencv2/imgproc.hpp>
#include <opencv2/video/tracking.hpp>
#include <vector>

#include "CVision.h"
#include "Patch.hpp"

namespace {

struct Corner {
    Patch::Warp warp;
    std::shared_ptr<const Patch> patch;
    /// The corner's velocity into this frame, in pixels a second. It is used to predict the next position.
    cv::Point2f velocity;
    /// The rate at which the patch stretched and sheared into this frame, per second.
    cv::Matx22f deformationRate;
    uint16_t previous = TrackedPointIsNew;
};

}  // namespace

struct CornerTracker {
    explicit CornerTracker(cv::Size size)
        : size(size), cell(std::max(Patch::radius, cvCeil(std::sqrt(double(size.area()) / options.cellCount)))) {}

    std::vector<Corner> advance(const TrackerFrame &frame) {
        picture = cv::Mat(size, CV_8U, const_cast<uint8_t *>(frame.grey));
        mask.release();
        // The mask is grown so that no patch overlaps it. A patch on the mask's fixed edge would lag behind the scene.
        if (frame.mask) {
            cv::dilate(cv::Mat(size, CV_8U, const_cast<uint8_t *>(frame.mask)) > UINT8_MAX / 2, mask,
                       cv::Mat::ones(2 * Patch::radius + 1, 2 * Patch::radius + 1, CV_8U));
        }
        buildPyramid();
        const float elapsed = float(frame.time - lastFullTime);
        if (!frame.is_full) return follow(elapsed, size_t(options.lightFrameStride), std::nullopt);

        std::vector<Corner> arrived = follow(elapsed, 1, std::nullopt);
        if (double(arrived.size()) < options.leastArrivals * double(corners.size())) {
            std::vector<Corner> afterJump = follow(elapsed, 1, jumpOfWholePicture());
            if (afterJump.size() > arrived.size()) arrived = afterJump;
        }
        corners = arrived;
        const double lost = countAfterSearch > 0 ? 1 - double(corners.size()) / double(countAfterSearch) : 1;
        const double sinceSearch = frame.time - lastSearchTime;
        if (lost >= options.urgentLoss || sinceSearch >= options.longestSearchInterval ||
            (lost >= options.usualLoss && sinceSearch >= options.searchInterval)) {
            findCorners();
            countAfterSearch = corners.size();
            lastSearchTime = frame.time;
        }
        std::swap(pyramid, lastFullPyramid);
        lastFullTime = frame.time;
        return corners;
    }

private:
    void buildPyramid() {
        cv::blur(picture, brightness, cv::Size(options.brightnessWindow, options.brightnessWindow));
        cv::addWeighted(picture, 1, brightness, -options.brightnessRemoved, options.brightnessRemoved * 128, detail);
        cv::buildOpticalFlowPyramid(detail, pyramid, {options.flowWindow, options.flowWindow}, options.pyramidLevels,
                                    true, cv::BORDER_REFLECT_101, cv::BORDER_CONSTANT, false);
    }

    /// Measures the picture's shift in pixels since the last full frame, by phase correlation on a quarter-size copy.
    cv::Point2f jumpOfWholePicture() const {
        // OpenCV's pyramid has two entries for each level: the picture and then its gradient.
        const size_t level = std::min<size_t>(2, pyramid.size() / 2 - 1);
        cv::Mat before, now, window;
        lastFullPyramid[2 * level].convertTo(before, CV_32F, 1, -128);
        pyramid[2 * level].convertTo(now, CV_32F, 1, -128);
        cv::createHanningWindow(window, now.size(), CV_32F);
        return cv::phaseCorrelate(before, now, window) * (1 << level);
    }

    /// Searches the current frame for every `stride`th corner, and returns the corners that were found. Each corner is
    /// expected to have moved by `jump` if that is given, and otherwise to have kept its velocity.
    std::vector<Corner> follow(float elapsed, size_t stride, std::optional<cv::Point2f> jump) const {
        std::vector<cv::Point2f> from, to;
        for (size_t i = 0; i < corners.size(); i += stride) {
            from.push_back(corners[i].warp.centre);
            to.push_back(from.back() + jump.value_or(corners[i].velocity * elapsed));
        }
        if (from.empty() || !(elapsed > 0)) return {};
        std::vector<uint8_t> isFound;
        cv::calcOpticalFlowPyrLK(
            lastFullPyramid, pyramid, from, to, isFound, cv::noArray(), {options.flowWindow, options.flowWindow},
            options.pyramidLevels,
            {cv::TermCriteria::COUNT | cv::TermCriteria::EPS, options.flowIterations, options.flowTolerance},
            cv::OPTFLOW_USE_INITIAL_FLOW);

        std::vector<Corner> arrived;
        const cv::Matx22f identity = cv::Matx22f::eye();
        for (size_t i = 0; i < from.size(); i++) {
            if (!isFound[i]) continue;
            Corner corner = corners[i * stride];
            const cv::Matx22f before = corner.warp.linear;
            corner.warp = {to[i], (identity + corner.deformationRate * elapsed) * before};
            const float correlation = corner.patch->align(picture, corner.warp, options).value_or(0);
            const cv::Point2f centre = corner.warp.centre;
            if (!(correlation > options.leastCorrelation && cv::norm(centre - to[i]) < options.largestDisagreement) ||
                !isAllowed(centre)) {
                continue;
            }
            corner.velocity = (centre - from[i]) / elapsed;
            corner.deformationRate = (corner.warp.linear * before.inv() - identity) * (1 / elapsed);
            corner.previous = uint16_t(i * stride);
            const bool isWorn = correlation < options.renewalCorrelation ||
                                cv::norm(corner.warp.linear - identity, cv::NORM_INF) > options.renewalStretch;
            if (isWorn && stride == 1) {
                corner.patch = std::make_shared<Patch>(picture, centre, options);
                corner.warp.linear = identity;
            }
            arrived.push_back(corner);
        }
        return arrived;
    }

    bool isAllowed(cv::Point pixel) const {
        return cv::Rect({}, size).contains(pixel) && (mask.empty() || !mask.at<uint8_t>(pixel));
    }

    /// Removes corners from crowded cells, and adds the strongest corner in each empty cell.
    void findCorners() {
        const int columns = (size.width + cell - 1) / cell, rows = (size.height + cell - 1) / cell;
        std::vector<int> population(size_t(columns * rows));
        std::vector<Corner> kept;
        for (const Corner &corner : corners) {
            const cv::Point pixel = corner.warp.centre;
            if (population[size_t(pixel.y / cell * columns + pixel.x / cell)]++ < options.cornersPerCell) {
                kept.push_back(corner);
            }
        }
        corners = kept;

        cv::cornerMinEigenVal(detail, strength, options.cornerWindow);
        if (!mask.empty()) strength.setTo(0, mask);
        // New corners must be at least a quarter of a cell away from other corners, so that they spread over the
        // picture.
        const auto clearAround = [&](cv::Point pixel) { cv::circle(strength, pixel, cell / 4, 0, cv::FILLED); };
        for (const Corner &corner : corners) clearAround(corner.warp.centre);
        // The margin leaves room for a patch, and for the pixels that its gradients and interpolation read.
        const int margin = Patch::radius + 3;
        const cv::Rect inside(margin, margin, size.width - 2 * margin, size.height - 2 * margin);
        for (int index = 0; index < columns * rows && corners.size() < TrackedPointLimit; index++) {
            const cv::Rect area = cv::Rect(index % columns * cell, index / columns * cell, cell, cell) & inside;
            if (population[size_t(index)] > 0 || area.empty()) continue;
            double best = 0;
            cv::Point pixel;
            cv::minMaxLoc(strength(area), nullptr, &best, nullptr, &pixel);
            if (best < options.weakestCorner) continue;
            pixel += area.tl();
            corners.push_back(
                {{pixel}, std::make_shared<Patch>(picture, pixel, options), velocityNear(pixel, kept), {}});
            clearAround(pixel);
        }
    }

    /// Returns the velocity of the nearest known corner, which is the best guess for a new corner at `pixel`.
    static cv::Point2f velocityNear(cv::Point2f pixel, const std::vector<Corner> &known) {
        const auto isNearer = [&](const Corner &a, const Corner &b) {
            const cv::Point2f toA = a.warp.centre - pixel, toB = b.warp.centre - pixel;
            return toA.dot(toA) < toB.dot(toB);
        };
        return known.empty() ? cv::Point2f() : std::min_element(known.begin(), known.end(), isNearer)->velocity;
    }

    const TrackerOptions options{};
    const cv::Size size;
    /// The side of a cell, in pixels.
    const int cell;
    cv::Mat picture, mask, brightness, detail, strength;
    std::vector<cv::Mat> pyramid, lastFullPyramid;
    /// The corners in the last full frame.
    std::vector<Corner> corners;
    size_t countAfterSearch = 0;
    double lastFullTime = 0, lastSearchTime = 0;
};

void vision_stop_thread_pool(void) { cv::setNumThreads(0); }

CornerTracker *corner_tracker_create(int width, int height) { return new CornerTracker({width, height}); }

void corner_tracker_destroy(CornerTracker *tracker) { delete tracker; }

int corner_tracker_advance(CornerTracker *tracker, TrackerFrame frame, TrackedPoint *points) {
    try {
        const std::vector<Corner> corners = tracker->advance(frame);
        for (const Corner &corner : corners) {
            const cv::Point steps = corner.warp.centre * int(TrackedPointSteps);
            *points++ = {uint16_t(steps.x), uint16_t(steps.y), corner.previous};
        }
        return int(corners.size());
    } catch (const std::exception &) {
        return -1;
    }
}
