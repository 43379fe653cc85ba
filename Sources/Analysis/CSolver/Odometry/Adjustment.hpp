// Bundle adjustment: the reprojection errors of every landmark in every keyframe are minimised together.
//
// It is Levenberg-Marquardt on the reduced camera system, from which the landmarks have been eliminated by the Schur
// complement. That system is built here and not by Ceres, because the covariances, the calibration across bundles and
// the test for a varying lens all read it.
#pragma once

#include "Bundle.hpp"

/// Which parts of `FrameLens::change` are unknowns in each keyframe.
struct LensFreedom {
    bool zoom = false, shift = false;
    /// A zoom rests nearly all the time. So once it has been found, its small changes are pressed to zero.
    bool zoomRests = false;

    bool any() const { return zoom || shift; }
};

/// The normal equations of a bundle's keyframes. Each keyframe's unknowns are a small turn in its own axes, its
/// position, and perhaps its `FrameLens::change`. The intrinsics may follow the last keyframe's.
struct ReducedSystem {
    /// The unknowns of one keyframe: 6, or 9 with its lens.
    int blockSize;
    /// Only the lower triangle is filled.
    Eigen::MatrixXd hessian;
    Eigen::VectorXd gradient;
};

/// Builds the system from the reprojection errors, the gyroscope and the priors. The first keyframe's pose is held.
ReducedSystem reduce(const Bundle &bundle, LensFreedom freedom = {}, bool withIntrinsics = false);

/// Solves `hessian` × result = `right`, reading the lower triangle. The result is zero if that is not possible.
Eigen::MatrixXd solveSymmetric(const Eigen::MatrixXd &hessian, const Eigen::MatrixXd &right);

/// Adds a solution of the system to the keyframes, and fits the landmarks to them.
void applyStep(Bundle &bundle, const Eigen::VectorXd &step, int blockSize);

/// Adjusts the poses and the landmarks. `firstRobustScale` is in multiples of the median error.
void adjust(Bundle &bundle, int iterations, double firstRobustScale, LensFreedom freedom = {});

/// The parts of the lens that seem to vary through an adjusted bundle, by a score test.
LensFreedom findLensFreedom(Bundle &bundle);
