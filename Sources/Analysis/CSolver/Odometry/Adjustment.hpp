// Bundle adjustment: the reprojection errors of every landmark in every keyframe are minimised together.
//
// The method is Levenberg-Marquardt on the reduced camera system, in which the Schur complement has eliminated the
// landmarks. That system is built here, not by Ceres, because other code needs it too: the covariances, the calibration
// across bundles and the test for a varying lens.
#pragma once

#include "Bundle.hpp"

/// Which parts of `FrameLens::change` are unknowns in each keyframe.
struct LensFreedom {
    bool zoom = false, shift = false;
    /// Whether small changes of zoom are pushed to zero. This is set once a zoom has been located, because a real zoom
    /// is constant nearly all the time.
    bool zoomRests = false;

    bool any() const { return zoom || shift; }
};

/// The normal equations of a bundle's keyframes. Each keyframe's unknowns are a small turn in its own axes, its
/// position, and optionally its `FrameLens::change`. If the intrinsics are unknowns, they come last.
struct ReducedSystem {
    /// The number of unknowns for each keyframe: 6, or 9 if its zoom and shift are included.
    int blockSize;
    /// Only the lower triangle is filled.
    Eigen::MatrixXd hessian;
    Eigen::VectorXd gradient;
};

/// Builds the system from the reprojection errors, the gyroscope and the priors. The first keyframe's pose is fixed.
ReducedSystem reduce(const Bundle &bundle, LensFreedom freedom = {}, bool withIntrinsics = false);

/// Solves `hessian` × result = `right`, reading only the lower triangle. Returns zeros if the factorisation fails.
Eigen::MatrixXd solveSymmetric(const Eigen::MatrixXd &hessian, const Eigen::MatrixXd &right);

/// Applies a solution of the reduced system to the keyframes, and then refits the landmarks to the new poses.
void applyStep(Bundle &bundle, const Eigen::VectorXd &step, int blockSize);

/// Adjusts the poses and the landmarks. `firstRobustScale` is in multiples of the median error.
void adjust(Bundle &bundle, int iterations, double firstRobustScale, LensFreedom freedom = {});

/// Uses a score test to find which parts of the lens vary within an adjusted bundle.
LensFreedom findLensFreedom(Bundle &bundle);
