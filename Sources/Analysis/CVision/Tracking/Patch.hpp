#pragma once

#include <opencv2/core.hpp>
#include <optional>

#include "TrackerOptions.hpp"

/// The square of pixels around a corner. It is matched against later frames with an affine warp.
///
/// Optical flow assumes that a window only shifts, but the image of the road ahead also grows and shears. The flow's
/// errors therefore have a consistent direction, and add up from frame to frame. Aligning the same patch with each
/// frame removes that drift.
class Patch {
public:
    /// The distance from the patch's centre to its edge, in pixels.
    static constexpr int radius = 6;

    /// Where the patch lies in a frame: its pixel at `offset` from its centre is at `centre + linear × offset`.
    struct Warp {
        cv::Point2f centre;
        cv::Matx22f linear = cv::Matx22f::eye();
    };

    /// Cuts the patch out of an 8-bit picture.
    Patch(const cv::Mat &picture, cv::Point2f centre, const TrackerOptions &options);

    /// Improves `warp` by the inverse compositional algorithm of Baker and Matthews. Returns the normalised correlation
    /// between the patch and the picture, or `nullopt` if the patch leaves the picture.
    std::optional<float> align(const cv::Mat &picture, Warp &warp, const TrackerOptions &options) const;

private:
    static constexpr int side = 2 * radius + 1, area = side * side;

    /// The brightness and its gradient, scaled so that the brightness has a mean of 0 and a sum of squares of 1.
    float values[area], across[area], down[area];
    /// The inverse Hessian of the warp's parameters: the shift, and then the four entries of the linear part.
    cv::Matx66f inverseHessian;
};
