// Finds a bonnet or a cockpit by its edges, which stay in place while the scene moves. The lines on a straight road
// also stay in place, and the plain asphalt between them changes as little as a bonnet does. The direction of the edges
// distinguishes the two: road lines point towards the middle of the picture, and a bonnet's edge does not.
#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "CVision.h"

namespace {

/// Pixel values refer to a picture of about 480×270. A level is one step of 8-bit grey.
struct AttachedRegionOptions {
    /// The standard deviations of two Gaussian blurs, in pixels. `frameBlur` removes noise from each frame, and
    /// `maskBlur` softens the final mask.
    double frameBlur = 0.8, maskBlur = 0.7;
    /// A pixel's change is the standard deviation of its grey level over time. The moving world's change is taken to be
    /// the `worldQuantile` quantile over all pixels. If that is below `leastChange`, the camera is treated as
    /// stationary.
    double worldQuantile = 0.85, leastChange = 6;
    /// An edge is persistent if its mean gradient vector is longer than `lastingGradient` levels a pixel, and longer
    /// than `lastingShare` of the mean gradient magnitude.
    double lastingGradient = 2.5, lastingShare = 0.7;
    /// A persistent edge must also exceed `presentGradient` in `presentShare` of the frames. Otherwise one bright line
    /// in a single frame could pass as an edge.
    double presentGradient = 1, presentShare = 0.5;
    /// A glossy bonnet's reflections may change by at most this fraction of how much the scenery changes. Such a
    /// region must be fully enclosed by edges.
    double glossyChange = 0.6;
    /// A region may be a matt bonnet if its pixels change by less than `dullChange` times the moving world's change.
    /// Such a region need not be fully enclosed: only `edgedShare` of its outline must be an edge.
    double dullChange = 0.25, edgedShare = 0.75;
    /// These are shares of the picture's area. Parts smaller than `speck` are ignored. A final region must be larger
    /// than `smallestRegion`. A glossy region, which is enclosed by edges, must be smaller than `largestEnclosed`.
    double speck = 0.001, smallestRegion = 0.014, largestEnclosed = 1.0 / 3;
    /// These are in pixels. An outline is treated as lying on an edge if it is within `edgeReach` of the edge.
    /// `closing` is the radius used to close gaps in a region, and `margin` is added around the region.
    int edgeReach = 2, closing = 6, margin = 2;
    /// A region must extend below this share of the picture's height, measured from the top. A region that ends higher
    /// up could not hide a car.
    double leastDepth = 0.6;
    /// The rectangle where the road ahead appears, in shares of the picture's width and height. No region may overlap
    /// it.
    cv::Rect2d roadAhead{0.4, 0.35, 0.2, 0.31};
    /// An edge runs across the view if the sine of its angle to the line towards the picture's centre exceeds
    /// `crossingSine`. At least `crossingShare` of a region's outline must run across the view.
    double crossingSine = 0.6, crossingShare = 0.4;
};

const AttachedRegionOptions options;

cv::Mat disc(int radius) { return cv::getStructuringElement(cv::MORPH_ELLIPSE, {2 * radius + 1, 2 * radius + 1}); }

cv::Mat grown(const cv::Mat &mask, int radius) {
    cv::Mat result;
    cv::dilate(mask, result, disc(radius));
    return result;
}

double shareOf(const cv::Mat &mask) { return cv::countNonZero(mask) / double(mask.total()); }

/// Returns the share of a part's outline that lies inside `mask`. The outline excludes the picture's own border.
double outlineShare(const cv::Mat &part, const cv::Mat &mask) {
    const cv::Mat outline = grown(part, 1) & ~part;
    return cv::countNonZero(outline & mask) / std::max(double(cv::countNonZero(outline)), 1.0);
}

/// The connected parts of a mask that pass a test. Specks are left out.
template <typename Test>
cv::Mat partsOf(const cv::Mat &mask, Test passes) {
    cv::Mat labels, sizes, centres, kept = cv::Mat::zeros(mask.size(), CV_8U);
    const int count = cv::connectedComponentsWithStats(mask, labels, sizes, centres, 4);
    for (int label = 1; label < count; label++) {
        if (sizes.at<int>(label, cv::CC_STAT_AREA) < options.speck * double(mask.total())) continue;
        if (const cv::Mat part = labels == label; passes(part)) kept |= part;
    }
    return kept;
}

/// Statistics of each pixel over all the frames.
struct PixelHistory {
    /// The standard deviation of each pixel's grey level over time.
    cv::Mat change;
    /// Masks of the persistent edges, and of the persistent edges that run across the view.
    cv::Mat edges, crossingEdges;

    PixelHistory(const uint8_t *frames, int count, cv::Size size) {
        const auto zeros = [&] { return cv::Mat(cv::Mat::zeros(size, CV_32F)); };
        cv::Mat mean = zeros(), squares = zeros(), across = zeros(), down = zeros(), strength = zeros();
        cv::Mat presence = zeros(), frame, x, y, length;
        for (int i = 0; i < count; i++) {
            cv::Mat(size, CV_8U, const_cast<uint8_t *>(frames) + ptrdiff_t(i) * size.area()).convertTo(frame, CV_32F);
            cv::GaussianBlur(frame, frame, {}, options.frameBlur);
            // Sobel's kernel gives 8 times the gradient.
            cv::Sobel(frame, x, CV_32F, 1, 0, 3, 1.0 / 8);
            cv::Sobel(frame, y, CV_32F, 0, 1, 3, 1.0 / 8);
            cv::magnitude(x, y, length);
            mean += frame / count;
            squares += frame.mul(frame) / count;
            across += x / count;
            down += y / count;
            strength += length / count;
            cv::add(presence, 1.0 / count, presence, length > options.presentGradient);
        }
        cv::sqrt(cv::max(squares - mean.mul(mean), 0), change);
        cv::magnitude(across, down, length);
        edges = (length > options.lastingShare * strength) & (length > options.lastingGradient) &
                (presence > options.presentShare);
        crossingEdges = edges.clone();
        for (int row = 0; row < size.height; row++) {
            for (int column = 0; column < size.width; column++) {
                const cv::Point2d outward(column - size.width / 2.0, row - size.height / 2.0);
                const cv::Point2d gradient(across.at<float>(row, column), down.at<float>(row, column));
                if (std::abs(gradient.dot(outward)) < options.crossingSine * cv::norm(gradient) * cv::norm(outward)) {
                    crossingEdges.at<uint8_t>(row, column) = 0;
                }
            }
        }
        edges = grown(edges, 1);
    }
};

bool findRegion(const uint8_t *frames, int count, cv::Size size, cv::Mat result) {
    const PixelHistory history(frames, count, size);
    std::vector<float> changes(history.change.begin<float>(), history.change.end<float>());
    const auto world = changes.begin() + ptrdiff_t(options.worldQuantile * double(changes.size()));
    std::nth_element(changes.begin(), world, changes.end());
    if (*world < options.leastChange) return false;

    const cv::Rect2d &ahead = options.roadAhead;
    const cv::Rect roadAhead =
        cv::Rect2d(ahead.x * size.width, ahead.y * size.height, ahead.width * size.width, ahead.height * size.height);
    const auto leavesRoad = [&](const cv::Mat &part) { return cv::countNonZero(part(roadAhead)) == 0; };
    const cv::Mat glossy = partsOf(~history.edges, [&](const cv::Mat &part) {
        return leavesRoad(part) && shareOf(part) < options.largestEnclosed &&
               cv::mean(history.change, part)[0] < options.glossyChange * *world;
    });
    const cv::Mat nearEdges = grown(history.edges, options.edgeReach);
    const cv::Mat dull = partsOf(
        (history.change < options.dullChange * *world) & ~history.edges,
        [&](const cv::Mat &part) { return leavesRoad(part) && outlineShare(part, nearEdges) > options.edgedShare; });
    cv::Mat region;
    cv::morphologyEx(glossy | dull, region, cv::MORPH_CLOSE, disc(options.closing));
    const cv::Mat nearCrossing = grown(history.crossingEdges, options.edgeReach + options.margin);
    region = partsOf(grown(region, options.margin), [&](const cv::Mat &part) {
        const cv::Rect box = cv::boundingRect(part);
        const bool touchesBorder = box.x == 0 || box.br().x == size.width || box.br().y == size.height;
        return touchesBorder && box.br().y > options.leastDepth * size.height &&
               shareOf(part) > options.smallestRegion && outlineShare(part, nearCrossing) > options.crossingShare;
    });
    cv::GaussianBlur(region, result, {}, options.maskBlur);
    return cv::countNonZero(region) > 0;
}

}  // namespace

bool find_attached_region(const uint8_t *frames, int count, int width, int height, uint8_t *mask) {
    try {
        return findRegion(frames, count, {width, height}, cv::Mat(height, width, CV_8U, mask));
    } catch (const std::exception &) {
        return false;
    }
}
