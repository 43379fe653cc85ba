// Finds the camera's motion between two frames, using only the rays of corners that are seen in both.
#pragma once

#include "OdometryOptions.hpp"

/// One corner's unit rays in two frames, each in its own camera's axes.
struct RayPair {
    Vector3 before, after;
    /// The corner's weight, from 0 to 1. It is high if the corner has so far moved like a stationary point.
    double weight;
};

struct RelativePose {
    Rotation beforeFromAfter = Rotation::Identity();
    /// The unit direction of travel, in the first camera's axes.
    Vector3 direction = Vector3::UnitZ();
};

/// A corner's motion relative to its epipolar line under a given pose. It does not depend on the corner's distance.
struct EpipolarOffset {
    /// The motion across the epipolar line and along it, in radians. `along` is positive away from the epipole, which
    /// is the only direction in which a stationary point can move.
    double across, along;
    /// `normal` is the unit vector across the epipolar line, and `away` is the unit vector along it.
    Vector3 normal, away;
    /// The sine of the angle from the epipole.
    double sine;

    /// `after` must already be rotated into the first camera's axes.
    EpipolarOffset(const Vector3 &before, const Vector3 &after, const Vector3 &direction)
        : normal(direction.cross(before)) {
        sine = std::max(normal.norm(), tiny);
        normal /= sine;
        away = normal.cross(before);
        across = normal.dot(after);
        along = away.dot(after);
    }

    /// The part of the motion that a stationary point cannot explain, in radians.
    double error() const { return std::sqrt(square(across) + square(std::min(along, 0.0))); }
};

/// The relative pose that explains the pairs best. `focal` is in pixels for each radian.
RelativePose findRelativePose(const std::vector<RayPair> &pairs, const RelativePose &expected, double focal,
                              const OdometryOptions &options);

/// The rotation beforeFromAfter that explains the pairs best, for a camera that turns without travelling.
Rotation findRotation(const std::vector<RayPair> &pairs, const Rotation &expected, double focal,
                      const OdometryOptions &options);
