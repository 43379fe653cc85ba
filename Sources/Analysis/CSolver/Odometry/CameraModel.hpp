// Converts a tracked pixel to a ray, allowing for the lens, zoom, a stabiliser's shift, rolling shutter and wobble.
#pragma once

#include "Odometry.h"
#include "RadialLens.hpp"

/// The index of each `Intrinsics` parameter in a vector of unknowns. The focal length is stored as its logarithm.
enum IntrinsicsIndex { LogFocal, Radial, CentreX, CentreY, Readout, IntrinsicsCount };
using IntrinsicsVector = Eigen::Matrix<double, IntrinsicsCount, 1>;
using IntrinsicsMatrix = Eigen::Matrix<double, IntrinsicsCount, IntrinsicsCount>;

/// The camera parameters that can change from frame to frame.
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
    /// When the rolling shutter read this corner, from -0.5 at the first scan line to 0.5 at the last.
    double scan = 0;
    /// The corner's velocity, in pixels a second.
    Vector2 velocity = Vector2::Zero();

    /// Returns the two values needed to interpolate `FrameLens::wobble` at this corner: the index of the preceding
    /// knot, and the fraction of the way from that knot to the next.
    std::pair<int, double> wobbleKnot() const {
        const double place = (scan + 0.5) * (ScanKnots - 1);
        const int knot = std::clamp(int(place), 0, ScanKnots - 2);
        return {knot, place - knot};
    }
};

/// A corner as a camera with a global shutter would have seen it.
struct Bearing {
    /// The lens of the frame that contains the corner.
    RadialLens lens;
    /// The corner's pixel, counted from the principal point, and its unit direction in the camera's axes.
    Vector2 pixel;
    Vector3 ray;
    /// How far the rolling shutter displaced the corner, in pixels per second of readout time.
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

    /// Makes a corner from a tracked pixel in a video frame. If the lens is a grid of rays, the solver uses the most
    /// similar radial lens instead, so the corner is moved to where that radial lens would project its ray.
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
