// How Ceres is run.
#pragma once

#include <ceres/ceres.h>
#include <glog/logging.h>

/// A solve that fails leaves its first guess, and the fit to the logs weighs what comes of that. So Ceres need not
/// speak.
inline ceres::Solver::Options quietOptions(ceres::LinearSolverType type) {
    [[maybe_unused]] static const int once = FLAGS_minloglevel = google::GLOG_FATAL;
    ceres::Solver::Options options;
    options.linear_solver_type = type;
    options.logging_type = ceres::SILENT;
    return options;
}

/// Solves a problem whose unknowns lie along a chain, in time that is linear in its length. Returns half the sum of the
/// squared errors.
inline double solveChain(ceres::Problem &problem, int iterations) {
    ceres::Solver::Options options = quietOptions(ceres::SPARSE_NORMAL_CHOLESKY);
    // Unlike SuiteSparse, it calls no BLAS, whose sums may depend on the number of cores.
    options.sparse_linear_algebra_library_type = ceres::EIGEN_SPARSE;
    options.max_num_iterations = iterations;
    options.function_tolerance = 1e-4;
    options.initial_trust_region_radius = 1e12;
    ceres::Solver::Summary summary;
    ceres::Solve(options, &problem, &summary);
    return summary.final_cost;
}
