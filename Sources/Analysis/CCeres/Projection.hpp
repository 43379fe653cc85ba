// The mathematics of a `RadialLens`. Pixels are counted from its centre.
#pragma once

#include "Algebra.hpp"

struct Projection {
    double focal, bend;

    /// With this bend the projection is stereographic, which needs no trigonometry and holds any field of view.
    static constexpr double stereographic = 0.25;

    /// The unit direction that lands on a pixel.
    Vector3 ray(const Vector2 &pixel) const {
        const double radius = pixel.norm() / focal, root = std::sqrt(std::abs(bend)) + 1e-9;
        const double angle = (bend > 0 ? std::atan(root * radius) : std::atanh(std::min(root * radius, 0.99))) / root;
        const Vector2 across = pixel.normalized() * std::sin(angle);
        return {across.x(), across.y(), std::cos(angle)};
    }
};

/// Where a direction lands, and how that changes with the direction and with the lens: by the logarithm of
/// its focal length, and by its bend.
struct Projected {
    Vector2 pixel;
    Eigen::Matrix<double, 2, 3> byDirection;
    Eigen::Matrix2d byLens;

    /// `byLens` is filled only on request.
    Projected(const Vector3 &direction, const Projection &lens, bool needsLensSlopes = false) {
        const auto [focal, bend] = lens;
        const Vector2 across = direction.head<2>();
        const double length = direction.norm();
        if (bend == Projection::stereographic && !needsLensSlopes) {
            const double inverse = 1 / std::max(length + direction.z(), 1e-6);
            pixel = 2 * focal * inverse * across;
            byDirection = -inverse * pixel * (direction / length + Vector3::UnitZ()).transpose();
            byDirection.leftCols<2>().diagonal().array() += 2 * focal * inverse;
            return;
        }
        const double sine = std::max(across.norm(), 1e-9), root = std::sqrt(std::abs(bend)) + 1e-4;
        // Short of the tangent's pole, so that a point that has slipped behind the camera stays finite.
        const double angle = std::min(std::atan2(sine, direction.z()), 1.5 / root);
        const double radius = (bend > 0 ? std::tan(root * angle) : std::tanh(root * angle)) / root;
        const double slope = 1 + bend * square(radius);
        const Vector2 outward = across / sine;
        pixel = focal * radius * outward;
        const Vector3 angleByDirection =
            Vector3(outward.x() * direction.z(), outward.y() * direction.z(), -sine) / square(length);
        byDirection = focal * slope * outward * angleByDirection.transpose();
        byDirection.leftCols<2>() +=
            focal * radius / sine * (Eigen::Matrix2d::Identity() - outward * outward.transpose());
        const double radiusByBend = root > 0.03 ? (angle * slope - radius) / (2 * bend) : std::pow(angle, 3) / 3;
        byLens << pixel, focal * radiusByBend * outward;
    }
};
