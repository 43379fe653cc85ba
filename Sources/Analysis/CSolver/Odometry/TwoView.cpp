#include "TwoView.hpp"

#include <Eigen/Cholesky>
#include <optional>

#include "CVision.h"

namespace {

/// The scale of the robust loss for one iteration, in radians.
double robustScale(const std::vector<RayPair> &pairs, const std::vector<double> &errors, double focal,
                   const OdometryOptions &options) {
    std::vector<Weighted> weighted;
    for (size_t i = 0; i < pairs.size(); i++) weighted.push_back({errors[i], pairs[i].weight});
    return std::max(options.twoViewRobustScale * weightedMedian(weighted), options.twoViewScale / focal);
}

/// Gauss-Newton on the epipolar errors. The unknowns are a small turn, and a change of the direction.
RelativePose refined(RelativePose pose, const std::vector<RayPair> &pairs, double focal,
                     const OdometryOptions &options) {
    using Vector6 = Eigen::Matrix<double, 6, 1>;
    for (int iteration = 0; iteration < options.twoViewIterations; iteration++) {
        const Matrix3 beforeFromAfter = pose.beforeFromAfter.matrix();
        std::vector<EpipolarOffset> offsets;
        std::vector<double> errors;
        for (const RayPair &pair : pairs) {
            errors.push_back(offsets.emplace_back(pair.before, beforeFromAfter * pair.after, pose.direction).error());
        }
        const double scale = robustScale(pairs, errors, focal, options);
        Eigen::Matrix<double, 6, 6> hessian = Eigen::Matrix<double, 6, 6>::Zero();
        Vector6 gradient = Vector6::Zero(), row;
        for (size_t i = 0; i < pairs.size(); i++) {
            const EpipolarOffset &offset = offsets[i];
            const Vector3 after = beforeFromAfter * pairs[i].after;
            const double weight = pairs[i].weight * robustWeight(errors[i], scale) / square(scale);
            row << after.cross(offset.normal), offset.normal * offset.along / (offset.sine + std::abs(offset.along));
            hessian += weight * row * row.transpose();
            gradient += weight * row * offset.across;
            if (offset.along >= 0) continue;
            row << after.cross(offset.away), Vector3::Zero();
            hessian += weight * row * row.transpose();
            gradient += weight * row * offset.along;
        }
        // Weak damping, equal to a prior of one radian, keeps the direction stable when there is no parallax.
        hessian.diagonal().array() += 1;
        const Vector6 step = -hessian.llt().solve(gradient);
        pose = {(rotation(step.head<3>()) * pose.beforeFromAfter).normalized(),
                (pose.direction + step.tail<3>()).normalized()};
    }
    return pose;
}

/// Returns the direction of travel that best fits a given turn. Without noise, that direction would lie in the epipolar
/// plane of every pair.
Vector3 directionFor(const Rotation &beforeFromAfter, const std::vector<RayPair> &pairs) {
    Matrix3 scatter = Matrix3::Zero();
    for (const RayPair &pair : pairs) {
        const Vector3 after = beforeFromAfter * pair.after, normal = pair.before.cross(after);
        scatter += pair.weight * normal * normal.transpose() / (normal.norm() + tiny);
    }
    // The direction is the eigenvector of `scatter` with the smallest eigenvalue. That eigenvector dominates the
    // columns of a power of the inverse matrix.
    const Matrix3 inverse = (scatter + Matrix3::Identity() * tiny).inverse(), power = inverse * inverse * inverse;
    Eigen::Index column = 0;
    power.diagonal().maxCoeff(&column);
    const Vector3 direction = power.col(column).normalized();
    double along = 0;
    for (const RayPair &pair : pairs)
        along += pair.weight * EpipolarOffset(pair.before, beforeFromAfter * pair.after, direction).along;
    return along < 0 ? Vector3(-direction) : direction;
}

/// Estimates the turn and the direction of travel by RANSAC. The direction may have the wrong sign.
std::optional<RelativePose> sampledPose(const std::vector<RayPair> &pairs, double focal,
                                        const OdometryOptions &options) {
    const double leastForward = std::cos(options.widestRansacRay);
    std::vector<double> first, second;
    for (const auto &[from, to, weight] : pairs) {
        if (std::min(from.z(), to.z()) < leastForward || weight < options.newCornerWeight) continue;
        first.insert(first.end(), {from.x() / from.z(), from.y() / from.z()});
        second.insert(second.end(), {to.x() / to.z(), to.y() / to.z()});
    }
    double rotations[18], translation[3];
    if (!find_essential_motion(first.data(), second.data(), int(first.size() / 2), 2 * options.twoViewScale / focal,
                               rotations, translation)) {
        return std::nullopt;
    }
    // Eigen reads the row-major matrices by columns, which inverts each rotation. The two candidates differ by half a
    // turn, so the smaller rotation is the true one.
    const Matrix3 one(rotations), other(rotations + 9);
    const Rotation turn(one.trace() > other.trace() ? one : other);
    return RelativePose{turn, turn * Vector3(translation)};
}

}  // namespace

Rotation findRotation(const std::vector<RayPair> &pairs, const Rotation &expected, double focal,
                      const OdometryOptions &options) {
    Rotation turn = expected;
    for (int iteration = 0; iteration < options.twoViewIterations; iteration++) {
        const Matrix3 beforeFromAfter = turn.matrix();
        std::vector<double> errors;
        for (const RayPair &pair : pairs) errors.push_back((beforeFromAfter * pair.after - pair.before).norm());
        // Halve the robust loss's scale, so that nearby corners get little weight. Their parallax would bias the turn.
        const double scale = robustScale(pairs, errors, focal, options) / 2;
        Matrix3 hessian = Matrix3::Identity() * tiny;
        Vector3 gradient = Vector3::Zero();
        for (size_t i = 0; i < pairs.size(); i++) {
            const Vector3 after = beforeFromAfter * pairs[i].after;
            const double weight = pairs[i].weight * robustWeight(errors[i], scale);
            hessian += weight * (Matrix3::Identity() - after * after.transpose());
            gradient += weight * after.cross(pairs[i].before);
        }
        turn = (rotation(hessian.inverse() * gradient) * turn).normalized();
    }
    return turn;
}

RelativePose findRelativePose(const std::vector<RayPair> &pairs, const RelativePose &expected, double focal,
                              const OdometryOptions &options) {
    RelativePose best = expected;
    double leastLoss = INFINITY;
    const auto consider = [&](const RelativePose &start) {
        const RelativePose pose = refined(start, pairs, focal, options);
        const Matrix3 beforeFromAfter = pose.beforeFromAfter.matrix();
        double loss = 0, weights = tiny;
        for (const RayPair &pair : pairs) {
            const double error =
                focal * EpipolarOffset(pair.before, beforeFromAfter * pair.after, pose.direction).error();
            weights += pair.weight;
            loss += pair.weight * std::log1p(square(std::min(error, options.twoViewWorstError) / options.twoViewScale));
        }
        const double surprise = focal * pose.beforeFromAfter.angularDistance(expected.beforeFromAfter);
        loss *= (1 + options.surprisePenalty * std::log1p(surprise)) / weights;
        if (loss < leastLoss) std::tie(leastLoss, best) = std::pair(loss, pose);
    };
    // A turn can be mistaken for sideways travel, so the search starts from several motions.
    consider(expected);
    consider({expected.beforeFromAfter, directionFor(expected.beforeFromAfter, pairs)});
    const Rotation turn = findRotation(pairs, expected.beforeFromAfter, focal, options);
    consider({turn, directionFor(turn, pairs)});
    if (leastLoss <= options.ransacLoss) return best;
    consider({turn, expected.direction});
    if (const std::optional<RelativePose> sampled = sampledPose(pairs, focal, options)) {
        for (const double sign : {-1, 1}) consider({sampled->beforeFromAfter, sign * sampled->direction});
    }
    return best;
}
