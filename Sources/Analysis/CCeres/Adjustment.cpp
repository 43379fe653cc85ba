// Bundle adjustment: the reprojection errors of every landmark in every keyframe, made least together.
#include <Eigen/SparseCholesky>
#include <deque>

#include "Bundle.hpp"
#include "Quantile.hpp"
#include "Solving.hpp"

namespace {

template <int columns>
using Slopes = Eigen::Map<Eigen::Matrix<double, 2, columns, Eigen::RowMajor>>;

/// A pose as Ceres varies it: a small turn from where it began, and the position.
struct PoseBlock {
    double values[6];
    Matrix3 startFromWorld;

    Rotation turn() const { return Rotation(1, values[0] / 2, values[1] / 2, values[2] / 2).normalized(); }
};

/// A landmark as Ceres varies it: two small moves across the direction in which it began, and the nearness.
struct LandmarkBlock {
    double values[3];
    Landmark *landmark;
    /// The two ways across, and the direction.
    Matrix3 axes;
    double rootWeight;

    Vector3 direction() const { return axes * Vector3(values[0], values[1], 1); }
};

/// The lens is a third parameter block only where its slopes are wanted. It is never varied.
class Reprojection final : public ceres::CostFunction {
public:
    Reprojection(const LandmarkBlock &point, const PoseBlock &pose, const Vector2 &pixel, const Projection &lens,
                 bool hasLensBlock)
        : point(point), pose(pose), pixel(pixel), lens(lens), hasLensBlock(hasLensBlock) {
        set_num_residuals(2);
        *mutable_parameter_block_sizes() = hasLensBlock ? std::vector{3, 6, 2} : std::vector{3, 6};
    }

    bool Evaluate(const double *const *values, double *residuals, double **jacobians) const override {
        const double *place = values[0], *camera = values[1];
        const Matrix3 cameraFromWorld =
            Rotation(1, -camera[0] / 2, -camera[1] / 2, -camera[2] / 2).normalized().matrix() * pose.startFromWorld;
        const Vector3 baseline = point.landmark->origin - Vector3(camera + 3);
        const Vector3 seen = cameraFromWorld * (point.axes * Vector3(place[0], place[1], 1) + place[2] * baseline);
        const Projected projected(seen, lens, hasLensBlock);
        Vector2::Map(residuals) = point.rootWeight * (projected.pixel - pixel);
        if (!jacobians) return true;
        const Eigen::Matrix<double, 2, 3> bySeen = point.rootWeight * projected.byDirection;
        const Eigen::Matrix<double, 2, 3> byWorld = bySeen * cameraFromWorld;
        if (jacobians[0]) Slopes<3>(jacobians[0]) << byWorld * point.axes.leftCols<2>(), byWorld * baseline;
        if (jacobians[1]) Slopes<6>(jacobians[1]) << bySeen * crossing(seen), -place[2] * byWorld;
        if (hasLensBlock && jacobians[2]) Slopes<2>(jacobians[2]) << point.rootWeight * projected.byLens;
        return true;
    }

private:
    const LandmarkBlock &point;
    const PoseBlock &pose;
    const Vector2 pixel;
    const Projection &lens;
    const bool hasLensBlock;
};

/// Holds a landmark loosely at its first nearness. That fixes the unit of length, and any distance that no parallax
/// shows. It has two rows, as a reprojection has, which keeps Ceres on its fixed-size arithmetic.
class NearnessPrior final : public ceres::SizedCostFunction<2, 3> {
public:
    NearnessPrior(const LandmarkBlock &point, double deviation)
        : point(point), start(point.values[2]), stiffness(0.3 / deviation) {}

    bool Evaluate(const double *const *values, double *residuals, double **jacobians) const override {
        Vector2::Map(residuals) << point.rootWeight * stiffness * (values[0][2] - start), 0;
        if (jacobians && jacobians[0]) Slopes<3>(jacobians[0]) << 0, 0, point.rootWeight * stiffness, 0, 0, 0;
        return true;
    }

private:
    const LandmarkBlock &point;
    const double start, stiffness;
};

/// Measures each landmark's error, and weighs it by that as a whole: traffic is wrong in all its sightings together.
void reweigh(Bundle &bundle, double tolerances) {
    std::vector<double> errors;
    for (Landmark &landmark : bundle.landmarks) {
        double squares = 0;
        for (int key = landmark.firstKey; key <= landmark.lastKey; key++) {
            const CameraPose &pose = bundle.poses[size_t(key)];
            // Nothing lies beyond infinity. What seems to is a car that draws away.
            const Vector3 seen = landmark.nearness > 0 ? landmark.seenFrom(pose.position) : landmark.direction;
            const Projected projected(pose.worldFromCamera.conjugate() * seen, bundle.lens);
            squares += (projected.pixel - bundle.pixel(landmark, key)).squaredNorm();
        }
        landmark.error = std::sqrt(squares / (2 * (landmark.lastKey - landmark.firstKey) - 1));
        if (!std::isfinite(landmark.error)) landmark.error = 1e3;
        errors.push_back(landmark.error);
    }
    bundle.tolerance = tolerances * std::max(0.05, quantile(errors, 0.5));
    for (Landmark &landmark : bundle.landmarks) landmark.weight = robustWeight(landmark.error, bundle.tolerance);
}

/// The normal equations of a problem's last two parameters, once all others have been eliminated.
LensEvidence eliminateAllButLens(ceres::Problem &problem, const std::vector<double *> &blocks, double noise) {
    ceres::Problem::EvaluateOptions options;
    options.parameter_blocks = blocks;
    ceres::CRSMatrix rows;
    std::vector<double> gradient;
    if (!problem.Evaluate(options, nullptr, nullptr, &gradient, &rows)) return {};
    const Eigen::Map<const Eigen::SparseMatrix<double, Eigen::RowMajor>> jacobian(
        rows.num_rows, rows.num_cols, long(rows.values.size()), rows.rows.data(), rows.cols.data(), rows.values.data());
    Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>, Eigen::Lower, Eigen::NaturalOrdering<int>> factors;
    factors.setShift(1e-6).compute(jacobian.transpose() * jacobian);
    Eigen::MatrixXd known = Eigen::MatrixXd::Zero(rows.num_cols, 3);
    known.bottomLeftCorner<2, 2>().setIdentity();
    known.col(2) = -Eigen::VectorXd::Map(gradient.data(), rows.num_cols);
    const Eigen::MatrixXd solved = factors.solve(known);
    const Eigen::Matrix2d information = solved.bottomLeftCorner<2, 2>().inverse() / square(noise);
    const Eigen::Vector2d pull = information * solved.bottomRightCorner<2, 1>();
    LensEvidence evidence{};
    if (factors.info() != Eigen::Success || !information.allFinite() || !pull.allFinite()) return evidence;
    Eigen::Matrix2d::Map(&evidence.information[0][0]) = information;
    Eigen::Vector2d::Map(evidence.pull) = pull;
    return evidence;
}

}  // namespace

void adjust(Bundle &bundle, LensEvidence *evidence) {
    std::vector<PoseBlock> poses;
    for (const CameraPose &pose : bundle.poses) {
        const Vector3 &at = pose.position;
        poses.push_back({{0, 0, 0, at.x(), at.y(), at.z()}, pose.worldFromCamera.inverse().matrix()});
    }
    reweigh(bundle, 8);
    std::vector<LandmarkBlock> points;
    std::vector<double> nearnesses;
    for (Landmark &landmark : bundle.landmarks) {
        if (landmark.weight < 1e-3) continue;
        const Vector3 across = landmark.direction.unitOrthogonal();
        const Matrix3 axes = (Matrix3() << across, landmark.direction.cross(across), landmark.direction).finished();
        points.push_back({{0, 0, landmark.nearness}, &landmark, axes, 1});
        nearnesses.push_back(landmark.nearness);
    }
    if (points.empty()) return;
    const double usual = std::max(quantile(nearnesses, 0.6), 1e-3);

    std::deque<Reprojection> reprojections;
    std::deque<NearnessPrior> priors;
    ceres::Problem::Options borrowing;
    borrowing.cost_function_ownership = ceres::DO_NOT_TAKE_OWNERSHIP;
    borrowing.disable_all_safety_checks = true;
    ceres::Problem problem(borrowing);
    // Landmarks come first, and are eliminated first.
    std::vector<double *> blocks;
    ceres::ParameterBlockOrdering ordering;
    const auto add = [&](double *values, int size, int group) {
        problem.AddParameterBlock(values, size);
        ordering.AddElementToGroup(values, group);
        blocks.push_back(values);
    };
    for (LandmarkBlock &point : points) add(point.values, 3, 0);
    for (PoseBlock &pose : poses) {
        add(pose.values, 6, 1);
        if (!bundle.cameraTravels) problem.SetManifold(pose.values, new ceres::SubsetManifold(6, {3, 4, 5}));
    }
    problem.SetParameterBlockConstant(poses[0].values);
    double lensChange[2] = {};
    if (evidence) {
        add(lensChange, 2, 2);
        problem.SetParameterBlockConstant(lensChange);
    }
    for (LandmarkBlock &point : points) {
        const Landmark &landmark = *point.landmark;
        problem.AddResidualBlock(&priors.emplace_back(point, usual + landmark.nearness), nullptr, point.values);
        for (int key = landmark.firstKey; key <= landmark.lastKey; key++) {
            PoseBlock &pose = poses[size_t(key)];
            double *const values[] = {point.values, pose.values, lensChange};
            reprojections.emplace_back(point, pose, bundle.pixel(landmark, key), bundle.lens, evidence);
            problem.AddResidualBlock(&reprojections.back(), nullptr, values, evidence ? 3 : 2);
        }
    }

    ceres::Solver::Options options = quietOptions(ceres::DENSE_SCHUR);
    options.initial_trust_region_radius = 1e6;
    options.function_tolerance = 3e-3;
    options.max_num_iterations = 3;
    // Each round is less tolerant than the last, in multiples of the middling error.
    for (const double tolerances : {5.0, 3.0, 3.0}) {
        for (LandmarkBlock &point : points) point.rootWeight = std::max(std::sqrt(point.landmark->weight), 1e-3);
        options.linear_solver_ordering = std::make_shared<ceres::ParameterBlockOrdering>(ordering);
        ceres::Solver::Summary summary;
        ceres::Solve(options, &problem, &summary);
        for (size_t key = 0; key < poses.size(); key++) {
            bundle.poses[key] = {Rotation(poses[key].startFromWorld.transpose()) * poses[key].turn(),
                                 Vector3(poses[key].values + 3)};
        }
        for (const LandmarkBlock &point : points) {
            point.landmark->direction = point.direction().normalized();
            point.landmark->nearness = point.values[2] / point.direction().norm();
        }
        reweigh(bundle, tolerances);
    }
    if (!evidence) return;
    problem.SetParameterBlockVariable(lensChange);
    // A corner's errors hang together, and so do its neighbours', so they tell less than their number says.
    *evidence = eliminateAllButLens(problem, blocks, 3 * bundle.tolerance);
}
