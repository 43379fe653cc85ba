// The camera's motion between two frames, from the rays to the features that both see.
//
// An essential matrix is degenerate without parallax, and a plain rotation is wrong with it. So one mixture covers
// both. Each feature is far (it moves by the rotation alone), near (it also slides away from the direction of travel)
// or stray (traffic, a false match), and the fit finds the share of each kind.
#pragma once

#include <opencv2/core.hpp>
#include <vector>

struct Match {
    /// Unit rays, each in its own frame's axes.
    cv::Vec3d before, after;
    /// From 0 to 1: how well the feature has kept to the scene so far.
    double trust;
    /// Its variance as a near feature, relative to that of one that has not slid. The fit sets it.
    double stretch = 1;
};

struct Motion {
    /// beforeFromAfter.
    cv::Matx33d rotation = cv::Matx33d::eye();
    /// The unit direction of travel, in the earlier frame's axes.
    cv::Vec3d travel{0, 0, 1};
};

struct TwoViewFit {
    Motion motion;
    /// For each match, from 0 to 1: how surely it belongs to the scene.
    std::vector<double> belonging;
    /// The sum of `belonging`.
    double support = 0;
    /// The standard deviation of the features that belong, in pixels.
    double noise = 0;
    /// In square radians, about the least certain axis.
    double rotationVariance = 0;
    /// In radians. Infinite where there is no parallax to tell the direction.
    double travelDeviation = INFINITY;
};

/// `pixel` is the angle that one pixel spans, and `noise` the last fit's. The same input always gives the same fit.
TwoViewFit fitTwoViews(std::vector<Match> matches, const Motion &guess, double pixel, double noise, bool mayTravel);

/// The rotation about a vector, by its length in radians, and the reverse.
cv::Matx33d rotationFromVector(const cv::Vec3d &vector);
cv::Vec3d vectorFromRotation(const cv::Matx33d &rotation);
