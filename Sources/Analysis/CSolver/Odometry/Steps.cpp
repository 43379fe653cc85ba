#include "Steps.hpp"

#include <optional>

#include "Adjustment.hpp"

namespace {

/// The covariance of the keyframes' poses. The methods derive the variances of the motion between keyframes from it.
class PoseCovariance {
public:
    explicit PoseCovariance(const Bundle &bundle) : bundle(bundle) {
        const ReducedSystem system = reduce(bundle);
        covariance =
            solveSymmetric(system.hessian, Eigen::MatrixXd::Identity(system.hessian.rows(), system.hessian.cols())) *
            square(bundle.options.correlationFactor);
    }

    bool isKnown() const { return covariance.trace() > 0; }

    /// The variance of the turn into a keyframe, in square radians, summed over the three axes.
    double turnVariance(int key) const {
        const Matrix3 byPrevious =
            -(bundle.keyPose(key).worldFromCamera.conjugate() * bundle.keyPose(key - 1).worldFromCamera).matrix();
        double sum = 0;
        for (int axis = 0; axis < 3; axis++) {
            sum += variance({{6 * key, Vector3::Unit(axis)}, {6 * key - 6, byPrevious.row(axis)}});
        }
        return sum;
    }

    /// The variance of the direction of travel into a keyframe, relative to the camera, in square radians.
    double directionVariance(int key) const {
        const Vector3 forward = travel(key).normalized();
        if (!(travel(key).norm() > tiny)) return square(M_PI);
        const Vector3 first = forward.unitOrthogonal();
        double sum = 0;
        for (const Vector3 &across : {first, forward.cross(first)}) {
            const Vector3 byPosition = across / travel(key).norm();
            const Vector3 byTurn = bundle.keyPose(key - 1).worldFromCamera.conjugate() * across.cross(forward);
            sum += variance({{6 * key + 3, byPosition}, {6 * key - 3, -byPosition}, {6 * key - 6, byTurn}});
        }
        return std::min(sum, square(M_PI));
    }

    /// The variance of log(a / b), where a is the distance travelled in the interval that ends at `key`, and b is the
    /// distance travelled in the interval before that.
    double scaleVariance(int key) const {
        const Vector3 now = travel(key) / (travel(key).squaredNorm() + square(tiny));
        const Vector3 before = travel(key - 1) / (travel(key - 1).squaredNorm() + square(tiny));
        return variance({{6 * key + 3, now}, {6 * key - 3, -now - before}, {6 * key - 9, before}});
    }

private:
    Vector3 travel(int key) const { return bundle.keyPose(key).position - bundle.keyPose(key - 1).position; }

    /// The variance of a linear combination of the unknowns. Each term gives the index of the first of three
    /// consecutive unknowns, and their coefficients.
    double variance(std::initializer_list<std::pair<int, Vector3>> terms) const {
        double sum = 0;
        for (const auto &[row, left] : terms) {
            for (const auto &[column, right] : terms) sum += left.dot(covariance.block<3, 3>(row, column) * right);
        }
        return std::max(sum, 0.0);
    }

    const Bundle &bundle;
    Eigen::MatrixXd covariance;
};

/// Computes the verdict and the variances that apply to every frame in the interval that ends at keyframe `key`.
CameraStep judge(const Bundle &bundle, const PoseCovariance &covariance, int key) {
    const OdometryOptions &options = bundle.options;
    const Vector3 &from = bundle.keyPose(key - 1).position, &to = bundle.keyPose(key).position;
    std::vector<Weighted> parallaxes, errors;
    double inliers = 0;
    for (const Landmark &landmark : bundle.landmarks) {
        if (landmark.firstKey >= key || landmark.lastKey < key) continue;
        const double parallax = (landmark.seenFrom(to).normalized() - landmark.seenFrom(from).normalized()).norm();
        parallaxes.push_back({landmark.inverseDepth > 0 ? parallax : 0, landmark.weight});
        errors.push_back({landmark.error, std::max(landmark.weight, options.outlierWeight)});
        inliers += landmark.weight;
    }
    const double frames = bundle.keyframes[key] - bundle.keyframes[key - 1],
                 turnVariance = covariance.turnVariance(key);
    CameraStep step{};
    step.error = weightedMedian(errors);
    step.parallax = bundle.footage.camera.focal() * weightedMedian(parallaxes) / bundle.interval(key);
    step.turn_variance = turnVariance / frames;
    step.direction_variance = covariance.directionVariance(key);
    // The first interval defines the unit of length, so it adds no variance to the scale.
    step.scale_variance = key > 1 ? std::min(covariance.scaleVariance(key), options.lostScaleVariance) / frames : 0;
    const bool isSure =
        covariance.isKnown() && turnVariance < square(options.worstTurnDeviation) * bundle.interval(key);
    step.verdict = inliers < options.fewestInliers      ? VerdictTooFewCorners
                   : !(step.error < options.worstError) ? VerdictPoorFit
                   : !isSure                            ? VerdictDegenerate
                                                        : VerdictSolved;
    return step;
}

/// Triangulates a corner from its last sightings, in which it is nearest to the camera.
std::optional<ScenePoint> triangulated(const Bundle &bundle, const Track &track) {
    const OdometryOptions &options = bundle.options;
    const CameraPose &last = bundle.poses[track.back().frame];
    const Vector3 ray = bundle.bearing(track.back()).ray, direction = last.worldFromCamera * ray;
    // Each earlier ray must pass through the point. That condition is linear in the point's inverse depth.
    double products = 0, squares = 0, misses = 0, angle = 0;
    int count = 0;
    for (auto corner = track.rbegin() + 1; corner != track.rend() && (count < 2 || angle < options.triangulationAngle);
         ++corner) {
        if (!isFullFrame(bundle.footage.input.video, bundle.firstFrame + corner->frame)) continue;
        const CameraPose &pose = bundle.poses[corner->frame];
        const Vector3 earlier = pose.worldFromCamera * bundle.bearing(*corner).ray;
        const Vector3 miss = earlier.cross(direction), slope = earlier.cross(pose.position - last.position);
        products += miss.dot(slope);
        squares += slope.squaredNorm();
        misses += miss.squaredNorm();
        angle = miss.norm();
        count++;
    }
    if (count < 2 || !(products > 0 && squares > 0)) return std::nullopt;
    const double inverseDepth = products / squares, focal = bundle.footage.camera.focal(), parallax = focal * angle;
    const double error = focal * std::sqrt(std::max(misses - inverseDepth * products, 0.0) / count);
    const double deviation = (options.pointNoise + 2 * error) / parallax + options.leastPointDeviation;
    if (!(error < options.pointError + options.pointErrorShare * parallax && deviation < options.worstPointDeviation))
        return std::nullopt;
    const Eigen::Vector3f position = (ray / inverseDepth).cast<float>();
    return ScenePoint{bundle.firstFrame + track.back().frame, position.x(), position.y(), position.z(),
                      float(deviation)};
}

}  // namespace

std::vector<CameraStep> stepsOf(const Bundle &bundle) {
    const PoseCovariance covariance(bundle);
    std::vector<CameraStep> steps(bundle.poses.size());
    for (int key = 1; key < bundle.keyCount(); key++) {
        CameraStep step = judge(bundle, covariance, key);
        for (int frame = bundle.keyframes[key - 1] + 1; frame <= bundle.keyframes[key]; frame++) {
            const CameraPose &before = bundle.poses[frame - 1], &pose = bundle.poses[frame];
            step.turn = triple(rotationVector(before.worldFromCamera.conjugate() * pose.worldFromCamera));
            step.travel = triple(before.worldFromCamera.conjugate() * (pose.position - before.position));
            const double sum =
                vector(step.turn).sum() + vector(step.travel).sum() + step.parallax + step.scale_variance;
            if (std::isfinite(sum)) steps[frame] = step;
        }
    }
    for (size_t frame = 0; frame < steps.size(); frame++) {
        const FrameLens &lens = bundle.lenses[frame];
        steps[frame].zoom = std::exp(lens.change[0]);
        steps[frame].shift_x = lens.change[1];
        steps[frame].shift_y = lens.change[2];
        const Vector3 sweep = bundle.velocities(int(frame)).first * bundle.footage.camera.intrinsics[Readout];
        for (int knot = 0; knot < ScanKnots; knot++) {
            const double scan = double(knot) / (ScanKnots - 1) - 0.5;
            Eigen::Vector3f::Map(steps[frame].scan_turns[knot]) = lens.wobble.col(knot) + (sweep * scan).cast<float>();
        }
    }
    return steps;
}

std::vector<ScenePoint> scenePointsOf(const Bundle &bundle, const std::vector<CameraStep> &steps) {
    const auto isSolved = [](const CameraStep &step) { return step.verdict == VerdictSolved; };
    std::vector<ScenePoint> points;
    for (const Track &track : bundle.tracks) {
        if (!std::all_of(&steps[track.front().frame] + 1, &steps[track.back().frame] + 1, isSolved)) continue;
        if (const std::optional<ScenePoint> point = triangulated(bundle, track)) points.push_back(*point);
    }
    std::stable_sort(points.begin(), points.end(), [](ScenePoint a, ScenePoint b) { return a.frame < b.frame; });
    return points;
}
