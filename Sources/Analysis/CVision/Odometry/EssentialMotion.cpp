#include <opencv2/calib3d.hpp>

#include "CVision.h"

bool find_essential_motion(const double *first, const double *second, int count, double tolerance, double rotations[18],
                           double translation[3]) {
    // The eight-point method needs `fewestPairs` pairs of points. `mostTrials` and `confidence` tell RANSAC when to
    // stop.
    constexpr int fewestPairs = 8, mostTrials = 200;
    constexpr double confidence = 0.999;
    if (count < fewestPairs) return false;
    try {
        // OpenCV's estimator has internal thresholds in pixels, so the points are scaled by a typical focal length.
        constexpr double focal = 500;
        const auto pixels = [&](const double *points) -> cv::Mat {
            return cv::Mat(count, 2, CV_64F, const_cast<double *>(points)) * focal;
        };
        const cv::Mat lens(cv::Matx33d(focal, 0, 0, 0, focal, 0, 0, 0, 1));
        const cv::Mat essential = cv::findEssentialMat(pixels(first), pixels(second), lens, cv::USAC_FAST, confidence,
                                                       tolerance * focal, mostTrials, cv::noArray());
        if (essential.rows != 3) return false;
        cv::decomposeEssentialMat(essential, cv::Mat(3, 3, CV_64F, rotations), cv::Mat(3, 3, CV_64F, rotations + 9),
                                  cv::Mat(3, 1, CV_64F, translation));
        return true;
    } catch (const std::exception &) {
        return false;
    }
}
