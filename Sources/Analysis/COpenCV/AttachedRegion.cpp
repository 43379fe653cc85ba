// A bonnet or a cockpit keeps its edges in one place while the world goes by. Smooth road and sky change little too,
// but no lasting edge encloses them.
#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "COpenCV.h"

namespace {

cv::Mat disc(int radius) { return cv::getStructuringElement(cv::MORPH_ELLIPSE, {2 * radius + 1, 2 * radius + 1}); }

cv::Mat grown(const cv::Mat &mask, int radius) {
    cv::Mat result;
    cv::dilate(mask, result, disc(radius));
    return result;
}

/// The connected parts of a mask that pass a test. Specks are left out.
template <typename Test>
cv::Mat partsOf(const cv::Mat &mask, Test passes) {
    cv::Mat labels, sizes, centres, kept = cv::Mat::zeros(mask.size(), CV_8U);
    const int count = cv::connectedComponentsWithStats(mask, labels, sizes, centres, 4);
    for (int label = 1; label < count; label++) {
        if (size_t(sizes.at<int>(label, cv::CC_STAT_AREA)) * 1000 < mask.total()) continue;
        if (const cv::Mat part = labels == label; passes(part)) kept |= part;
    }
    return kept;
}

bool findRegion(const uint8_t *frames, int count, cv::Size size, cv::Mat result) {
    const auto zeros = [&] { return cv::Mat(cv::Mat::zeros(size, CV_32F)); };
    cv::Mat mean = zeros(), squares = zeros(), across = zeros(), down = zeros(), strength = zeros();
    cv::Mat presence = zeros(), frame, x, y, length;
    for (int i = 0; i < count; i++) {
        cv::Mat(size, CV_8U, const_cast<uint8_t *>(frames) + ptrdiff_t(i) * size.area()).convertTo(frame, CV_32F);
        cv::GaussianBlur(frame, frame, {}, 0.8);
        cv::Sobel(frame, x, CV_32F, 1, 0, 3, 1.0 / 8);
        cv::Sobel(frame, y, CV_32F, 0, 1, 3, 1.0 / 8);
        cv::magnitude(x, y, length);
        mean += frame / count;
        squares += frame.mul(frame) / count;
        across += x / count;
        down += y / count;
        strength += length / count;
        cv::add(presence, 1.0 / count, presence, length > 1);
    }
    cv::Mat change, lasting;
    cv::sqrt(cv::max(squares - mean.mul(mean), 0), change);
    cv::magnitude(across, down, lasting);
    std::vector<float> changes(change.begin<float>(), change.end<float>());
    const auto lively = changes.begin() + ptrdiff_t(changes.size() * 85 / 100);
    std::nth_element(changes.begin(), lively, changes.end());
    // In grey levels. With less change than this, the world itself stands still.
    if (*lively < 6) return false;

    // On a smooth road, a white line in a single frame is enough to give the mean an edge.
    const cv::Mat edges = grown((lasting > 0.7 * strength) & (lasting > 2.5) & (presence > 0.5), 1);
    const cv::Mat nearEdges = grown(edges, 2);
    // A glossy bonnet changes with what it mirrors, so it needs an unbroken edge. A dull one may have gaps in it.
    const cv::Mat enclosed = partsOf(~edges, [&](const cv::Mat &part) {
        const bool isMiddle = part.at<uint8_t>(size.height / 2, size.width / 2);
        return !isMiddle && size_t(cv::countNonZero(part)) * 3 < part.total() &&
               cv::mean(change, part)[0] < 0.6 * *lively;
    });
    const cv::Mat still = partsOf((change < 0.25 * *lively) & ~edges, [&](const cv::Mat &part) {
        const cv::Mat rim = grown(part, 1) & ~part;
        return cv::countNonZero(rim & nearEdges) > 0.75 * cv::countNonZero(rim);
    });
    cv::Mat region;
    cv::morphologyEx(enclosed | still, region, cv::MORPH_CLOSE, disc(6));
    // It is held from the picture's rim, and only what reaches below the middle can stand before a car.
    region = partsOf(grown(region, 2), [&](const cv::Mat &part) {
        const cv::Rect box = cv::boundingRect(part);
        const bool isHeld = box.x == 0 || box.br().x == size.width || box.br().y == size.height;
        return isHeld && box.br().y > 0.6 * size.height && size_t(cv::countNonZero(part)) * 70 > part.total();
    });
    cv::GaussianBlur(region, result, {}, 0.7);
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
