// From a tracked pixel to a ray: the lens, the zoom, a stabiliser's shift, the rolling shutter and its wobble.
#pragma once

#include "Odometry.h"
#include "RadialLens.hpp"

/// The parts of `Intrinsics`, in the order in which they are unknowns. The focal length enters by its logarithm.
enum IntrinsicsIndex { LogFocal, Radial, CentreX, CentreY, Readout, IntrinsicsCount };
using IntrinsicsVector = Eigen::Matrix<double, IntrinsicsCount, 1>;
using IntrinsicsMatrix = Eigen::Matrix<double, IntrinsicsCount, IntrinsicsCount>;

/// What changes about the camera from frame to frame.
struct FrameLens {
    /// The logarithm of the zoom, and then the principal point's shift across and down, in pixels.
    Vector3 change = Vector3::Zero();
    /// Vibration during the readout. Each column is the rotation vector of frameFromScanLine at one knot.
    Eigen::Matrix<float, 3, ScanKnots> wobble = decltype(wobble)::Zero();
};

/// A tracked corner in one frame.
struct Corner {
    /// The frame's number, counted from the bundle's first frame.
    int frame;
    Vector2 pixel;
    /// When the shutter passed it, from -0.5 at the first scan line to 0.5 at the last.
    double scan = 0;
    /// The corner's velocity, in pixels a second.
    Vector2 velocity = Vector2::Zero();

    /// The wobble knot before the corner's scan line, and the line's fractional position between that knot and the
    /// next.
    std::pair<int, double> wobbleKnot() const {
        const double place = (scan + 0.5) * (ScanKnots - 1);
        const int knot = std::clamp(int(place), 0, ScanKnots - 2);
        return {knot, place - knot};
    }
};

/// A corner as a camera with a global shutter would have seen it.
struct Bearing {
    /// The lens in that frame.
    RadialLens lens;
    /// The corner's pixel, counted from the principal point, and its unit direction in the camera's axes.
    Vector2 pixel;
    Vector3 ray;
    /// The pixels by which the corner was displaced for each second of readout.
    Vector2 byReadout;
};

/// The reprojection error of a direction in the camera's axes, in pixels, with its Jacobians.
struct Reprojection : Projection {
    Vector2 error, byReadout;

    Reprojection(const Vector3 &direction, const Bearing &bearing)
        : Projection(direction, bearing.lens), error(pixel - bearing.pixel), byReadout(bearing.byReadout) {}

    /// The Jacobian with respect to `FrameLens::change`.
    Eigen::Matrix<double, 2, 3> byFrameLens() const {
        return (Eigen::Matrix<double, 2, 3>() << pixel, Eigen::Matrix2d::Identity()).finished();
    }

    Eigen::Matrix<double, 2, IntrinsicsCount> byIntrinsics() const {
        return (Eigen::Matrix<double, 2, IntrinsicsCount>() << pixel, byRadial, Eigen::Matrix2d::Identity(), byReadout)
            .finished();
    }
};

class CameraModel {
public:
    explicit CameraModel(const OdometryInput &input);

    IntrinsicsVector intrinsics;

    double focal() const { return std::exp(intrinsics[LogFocal]); }

    /// The corner at a tracked pixel of one of the video's frames. A lens that was given as a grid is replaced by the
    /// nearest radial lens, and the corner is moved to where that lens would have shown it.
    Corner corner(const Vector2 &pixel, int videoFrame) const;

    Bearing bearing(const Corner &corner, const FrameLens &lens) const;

private:
    Vector3 gridRay(const Vector2 &pixel) const;

    const OdometryInput &input;
    RadialLens nearestToGrid;
};

inline IntrinsicsVector vector(const Intrinsics &parts) {
    return (IntrinsicsVector() << parts.focal, parts.radial, parts.centre_x, parts.centre_y, parts.readout).finished();
}
