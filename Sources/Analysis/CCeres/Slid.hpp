#pragma once

#include "Bundle.hpp"

/// A sighting, with the landmark slid along its ray as far as its uncertainty and this pose make likely.
struct Slid {
    double nearness, nearnessVariance;
    /// Where the landmark would have to land, at its new nearness, for no error to remain.
    Vector2 target;
    /// Shrinks an error along the line of parallax by what the landmark's uncertainty explains.
    Eigen::Matrix2d whitening = Eigen::Matrix2d::Identity();
    /// Pixels.
    double error;

    Slid(const Sighting &sighting, const Matrix3 &cameraFromWorld, const Vector3 &position, const Projection &lens,
         double noise)
        : nearness(sighting.landmark->nearness), nearnessVariance(sighting.landmark->nearnessVariance) {
        const Landmark &landmark = *sighting.landmark;
        const Vector3 direction = cameraFromWorld * landmark.direction;
        const Vector3 baseline = cameraFromWorld * (landmark.origin - position);
        Vector2 miss, parallax;
        for (int step = 0; step < (landmark.nearnessVariance > 0 ? 2 : 1); step++) {
            const Projected projected(direction + nearness * baseline, lens);
            parallax = projected.byDirection * baseline;
            miss = sighting.pixel - projected.pixel + parallax * (nearness - landmark.nearness);
            const double spread = square(noise) + landmark.nearnessVariance * parallax.squaredNorm();
            nearness = std::max(0.0, landmark.nearness + landmark.nearnessVariance * parallax.dot(miss) / spread);
            nearnessVariance = landmark.nearnessVariance * square(noise) / spread;
        }
        target = sighting.pixel + parallax * (nearness - landmark.nearness);
        if (landmark.nearnessVariance > 0) {
            const Vector2 along = parallax.normalized();
            whitening -= (1 - std::sqrt(nearnessVariance / landmark.nearnessVariance)) * along * along.transpose();
        }
        // Nothing lies beyond infinity, so a corner that slides the wrong way is an error in full.
        error = nearness > 0 ? (whitening * miss).norm() : (miss + parallax * landmark.nearness).norm();
    }
};

inline std::vector<Slid> slide(const std::vector<Sighting> &sightings, const CameraPose &pose, const Projection &lens,
                               double noise) {
    const Matrix3 cameraFromWorld = pose.worldFromCamera.inverse().matrix();
    std::vector<Slid> slid;
    slid.reserve(sightings.size());
    for (const Sighting &each : sightings) {
        slid.emplace_back(each, cameraFromWorld, pose.position, lens, noise);
    }
    return slid;
}
