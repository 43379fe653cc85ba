// Short names for Eigen's types, and conversions to and from the types of the C interface.
#pragma once

#include <Eigen/Geometry>
#include <vector>

#include "Statistics.hpp"
#include "Triple.h"

using Vector2 = Eigen::Vector2d;
using Vector3 = Eigen::Vector3d;
using Matrix3 = Eigen::Matrix3d;
using Rotation = Eigen::Quaterniond;

/// One degree, in radians.
constexpr double degree = M_PI / 180;

/// A positive number too small to matter. It keeps a divisor from being zero.
constexpr double tiny = 1e-9;

inline Vector3 vector(Triple triple) { return {triple.x, triple.y, triple.z}; }
inline Triple triple(const Vector3 &vector) { return {vector.x(), vector.y(), vector.z()}; }

/// The rotation about a vector's direction, by its length in radians.
inline Rotation rotation(const Vector3 &turn) {
    const double angle = turn.norm();
    return angle > 0 ? Rotation(Eigen::AngleAxisd(angle, turn / angle)) : Rotation::Identity();
}

/// The inverse of `rotation`. The result's length is at most π.
inline Vector3 rotationVector(const Rotation &rotation) {
    const double sine = rotation.vec().norm();
    if (!(sine > 0)) return rotation.vec();
    return rotation.vec() * std::copysign(2 * std::atan2(sine, std::abs(rotation.w())) / sine, rotation.w());
}

/// Returns the matrix M for which M × u equals `v.cross(u)`.
inline Matrix3 crossMatrix(const Vector3 &v) {
    return (Matrix3() << 0, -v.z(), v.y(), v.z(), 0, -v.x(), -v.y(), v.x(), 0).finished();
}

/// The angle between two vectors, in radians from 0 to π.
inline double angleBetween(const Vector3 &a, const Vector3 &b) { return std::atan2(a.cross(b).norm(), a.dot(b)); }
