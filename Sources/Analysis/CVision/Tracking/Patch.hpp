#pragma once

#include <opencv2/core.hpp>
#include <optional>

#include "TrackerOptions.hpp"

/// The pixels around a corner, which are sought again in later frames with an affine warp.
///
/// Optical flow assumes that a window only shifts. The road ahead also grows and shears, so the flow's errors add up
/// from frame to frame, and all in one direction. Aligning the same patch with each frame removes that drift.
class Patch {
public:
    /// Pixels from the centre to the edge.
    static constexpr int radius = 6;

    /// Where the patch lies in a frame: its pixel at `offset` from its centre is at `centre + linear × offset`.
    struct Warp {
        cv::Point2f centre;
        cv::Matx22f linear = cv::Matx22f::eye();
    };

    /// Cuts the patch out of an 8-bit picture.
    Patch(const cv::Mat &picture, cv::Point2f centre, const TrackerOptions &options);

    /// Improves `warp` by the inverse compositional algorithm of Baker and Matthews. Returns the normalised correlation
    /// there, or nothing if the patch leaves the picture.
    std::optional<float> align(const cv::Mat &picture, Warp &warp, const TrackerOptions &options) const;

private:
    static constexpr int side = 2 * radius + 1, area = side * side;

    /// The brightness and its gradient, scaled so that the brightness has a mean of 0 and a sum of squares of 1.
    float values[area], across[area], down[area];
    /// The inverse Hessian of the warp's parameters: the shift, and then the four entries of the linear part.
    cv::Matx66f inverseHessian;
};
