// The motion between two frames, from pairs of rays alone.
#pragma once

#include "OdometryOptions.hpp"

/// One corner's unit rays in two frames, each in its own camera's axes.
struct RayPair {
    Vector3 before, after;
    /// From 0 to 1: how well the corner has kept to a still scene so far.
    double weight;
};

struct RelativePose {
    Rotation beforeFromAfter = Rotation::Identity();
    /// The unit direction of travel, in the first camera's axes.
    Vector3 direction = Vector3::UnitZ();
};

/// How one corner moved, measured against a relative pose. No distance need be known.
struct EpipolarOffset {
    /// Radians off the epipolar line, and along it away from the epipole. A still point can only move away.
    double across, along;
    /// The unit vectors of those two directions.
    Vector3 normal, away;
    /// The sine of the angle from the epipole.
    double sine;

    /// `after` has been turned into the first camera's axes.
    EpipolarOffset(const Vector3 &before, const Vector3 &after, const Vector3 &direction) {
        normal = direction.cross(before);
        sine = std::max(normal.norm(), tiny);
        normal /= sine;
        away = normal.cross(before);
        across = normal.dot(after);
        along = away.dot(after);
    }

    /// In radians.
    double error() const { return std::sqrt(square(across) + square(std::min(along, 0.0))); }
};

/// The relative pose that explains the pairs best. `focal` is in pixels for each radian.
RelativePose findRelativePose(const std::vector<RayPair> &pairs, const RelativePose &expected, double focal,
                              const OdometryOptions &options);

/// The same for a camera that only turns. Returns beforeFromAfter.
Rotation findRotation(const std::vector<RayPair> &pairs, const Rotation &expected, double focal,
                      const OdometryOptions &options);
