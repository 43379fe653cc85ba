// A bonnet or a cockpit keeps its edges in one place while the world goes by. So do the lines on a straight road, and
// the plain asphalt between them changes no more than a bonnet does. What tells them apart is their direction: the
// road's lines run towards the middle of the picture, and a bonnet's edge runs across it.
#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "CVision.h"

namespace {

/// Pixels are those of a picture of about 480×270, and levels are those of 8-bit grey.
struct AttachedRegionOptions {
    /// The deviation of the blur that takes noise out of each frame, and of the one that softens the mask.
    double frameBlur = 0.8, maskBlur = 0.7;
    /// The change at this quantile of the pixels represents the moving world. If it is below `leastChange` levels, the
    /// camera is taken as stationary.
    double worldQuantile = 0.85, leastChange = 6;
    /// An edge is persistent if its mean gradient vector is longer than `lastingGradient` levels a pixel, and longer
    /// than `lastingShare` of the mean gradient magnitude.
    double lastingGradient = 2.5, lastingShare = 0.7;
    /// A persistent edge must also exceed `presentGradient` in `presentShare` of the frames. Otherwise one bright line
    /// in a single frame could pass as an edge.
    double presentGradient = 1, presentShare = 0.5;
    /// A glossy bonnet's reflections may change by up to this share of the world's change. Such a region must be fully
    /// enclosed by edges.
    double glossyChange = 0.6;
    /// A dull bonnet changes by less than `dullChange` of the world's change. Only `edgedShare` of its outline must be
    /// an edge.
    double dullChange = 0.25, edgedShare = 0.75;
    /// Shares of the picture's area: a speck, the smallest region that is kept, and the largest enclosed one.
    double speck = 0.001, smallestRegion = 0.014, largestEnclosed = 1.0 / 3;
    /// Pixels: how near to an edge an outline may lie, the gaps that are closed, and the margin that is added.
    int edgeReach = 2, closing = 6, margin = 2;
    /// A region must reach below this share of the picture's height, or it could not hide a car.
    double leastDepth = 0.6;
    /// The road ahead is here, in shares of the width and the height. No region may reach into it.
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

/// The share of a part's outline that lies on a mask. The picture's own border is no outline.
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
    /// The standard deviation of its level.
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
