// The lens that `Intrinsics` describes. Pixels are counted from its principal point.
#pragma once

#include "../Shared/Algebra.hpp"

struct RadialLens {
    double focal, radial;

    /// The distance from the principal point, in focal lengths, of a ray at this angle from the axis.
    double radius(double angle) const {
        const double root = std::sqrt(std::abs(radial)) + tiny;
        // The angle is kept short of the tangent's pole, so that a point behind the camera stays finite.
        return (radial > 0 ? std::tan(std::min(root * angle, 86 * degree)) : std::tanh(root * angle)) / root;
    }

    /// The unit direction that lands on a pixel.
    Vector3 ray(const Vector2 &pixel) const {
        if (radial == 1) return Vector3(pixel.x(), pixel.y(), focal).normalized();
        const double radius = pixel.norm() / focal, root = std::sqrt(std::abs(radial)) + tiny;
        // The argument of atanh is kept below 1, where it would be infinite.
        const double angle = (radial > 0 ? std::atan(root * radius) : std::atanh(std::min(root * radius, 0.99))) / root;
        const Vector2 across = pixel.normalized() * std::sin(angle);
        return {across.x(), across.y(), std::cos(angle)};
    }
};

/// The pixel that a direction projects to, and the Jacobians of that pixel.
struct Projection {
    Vector2 pixel;
    Eigen::Matrix<double, 2, 3> byDirection;
    Vector2 byRadial;

    Projection(const Vector3 &direction, const RadialLens &lens) {
        const auto [focal, radial] = lens;
        const double sine = std::max(direction.head<2>().norm(), tiny), angle = std::atan2(sine, direction.z());
        // A shortcut for the common pinhole lens: a point well in front of the camera needs no call to tan.
        const double radius = radial == 1 && sine < 10 * direction.z() ? sine / direction.z() : lens.radius(angle);
        const double slope = 1 + radial * square(radius);
        const Vector2 outward = direction.head<2>() / sine;
        pixel = focal * radius * outward;
        const Vector3 angleByDirection = Vector3(outward.x() * direction.z(), outward.y() * direction.z(), -sine) /
                                         (direction.squaredNorm() + square(tiny));
        byDirection = focal * slope * outward * angleByDirection.transpose();
        byDirection.leftCols<2>() +=
            focal * radius / sine * (Eigen::Matrix2d::Identity() - outward * outward.transpose());
        // When `radial` is near zero the exact formula loses precision, so the first term of its series is used.
        byRadial = focal * outward *
                   (std::abs(radial) > 1e-3 ? (angle * slope - radius) / (2 * radial) : angle * square(angle) / 3);
    }
};
