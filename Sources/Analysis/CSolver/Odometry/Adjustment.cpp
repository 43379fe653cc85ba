#include "Adjustment.hpp"

#include <Eigen/Cholesky>
#include <utility>

namespace {

using Jacobian = Eigen::Matrix<double, 2, 3>;

/// A weight so large that its unknown does not move.
constexpr double held = 1e16;

std::vector<Matrix3> camerasFromWorld(const Bundle &bundle) {
    std::vector<Matrix3> matrices;
    for (int key = 0; key < bundle.keyCount(); key++)
        matrices.push_back(bundle.keyPose(key).worldFromCamera.conjugate().matrix());
    return matrices;
}

/// One landmark's linearised reprojection errors. The unknowns are two offsets perpendicular to its direction, and its
/// inverse depth. Each error and Jacobian is divided by its keyframe's noise.
struct LinearisedLandmark {
    struct Row {
        Vector3 inCamera;
        Reprojection reprojection;
        Vector2 error;
        Jacobian byDirection, byWorld, byLandmark;
    };

    std::vector<Row> rows;
    Eigen::Matrix<double, 3, 2> across;
    Matrix3 covariance;
    Vector3 gradient;

    void set(const Bundle &bundle, const Landmark &landmark, const std::vector<Matrix3> &cameraFromWorld) {
        across.col(0) = landmark.direction.unitOrthogonal();
        across.col(1) = landmark.direction.cross(across.col(0));
        Matrix3 hessian = Matrix3::Zero();
        hessian(2, 2) = square(bundle.options.depthDamping / bundle.noises[landmark.firstKey] /
                               (bundle.usualInverseDepth + std::abs(landmark.inverseDepth)));
        gradient.setZero();
        rows.clear();
        for (int key = landmark.firstKey; key <= landmark.lastKey; key++) {
            const Vector3 baseline = landmark.origin - bundle.keyPose(key).position;
            const Vector3 inCamera = cameraFromWorld[key] * (landmark.direction + landmark.inverseDepth * baseline);
            Row &row = rows.emplace_back(Row{inCamera, {inCamera, bundle.bearing(landmark, key)}, {}, {}, {}, {}});
            row.error = row.reprojection.error / bundle.noises[key];
            row.byDirection = row.reprojection.byDirection / bundle.noises[key];
            row.byWorld = row.byDirection * cameraFromWorld[key];
            row.byLandmark << row.byWorld * across, row.byWorld * baseline;
            hessian += row.byLandmark.transpose() * row.byLandmark;
            gradient += row.byLandmark.transpose() * row.error;
        }
        covariance = hessian.inverse();
    }
};

/// Fits each landmark to the poses by one step of Gauss-Newton, and measures its error.
void refitLandmarks(Bundle &bundle) {
    const std::vector<Matrix3> cameraFromWorld = camerasFromWorld(bundle);
    LinearisedLandmark linear;
    for (Landmark &landmark : bundle.landmarks) {
        linear.set(bundle, landmark, cameraFromWorld);
        const Vector3 step = -linear.covariance * linear.gradient;
        landmark.error = bundle.footage.camera.focal();
        if (!step.allFinite()) continue;
        const Vector3 direction = landmark.direction + linear.across * step.head<2>();
        landmark.direction = direction.normalized();
        landmark.inverseDepth = (landmark.inverseDepth + step[2]) / direction.norm();
        // A negative inverse depth is impossible for a stationary point, so it is added to the landmark's error. It
        // usually comes from a car that is driving away.
        double squares =
            square(std::min(landmark.inverseDepth, 0.0) * bundle.noises[landmark.firstKey]) / linear.covariance(2, 2);
        for (int key = landmark.firstKey; key <= landmark.lastKey; key++) {
            const Vector3 inCamera = cameraFromWorld[key] * landmark.seenFrom(bundle.keyPose(key).position);
            squares += Reprojection(inCamera, bundle.bearing(landmark, key)).error.squaredNorm();
        }
        if (std::isfinite(squares)) landmark.error = std::sqrt(squares / double(2 * linear.rows.size() - 3));
    }
}

double noiseOf(const Bundle &bundle, const Landmark &landmark) {
    return *std::max_element(&bundle.noises[landmark.firstKey], &bundle.noises[landmark.lastKey] + 1);
}

/// Measures each keyframe's noise and updates the robust weights. A landmark has one weight for all its sightings,
/// because a point on a moving vehicle is an outlier in all of them.
void reweigh(Bundle &bundle, double robustScale) {
    std::vector<std::vector<Weighted>> errors(bundle.keyframes.size());
    std::vector<double> inverseDepths;
    for (const Landmark &landmark : bundle.landmarks) {
        for (int key = landmark.firstKey; key <= landmark.lastKey; key++)
            errors[key].push_back({landmark.error, std::max(landmark.weight, bundle.options.outlierWeight)});
        inverseDepths.push_back(landmark.inverseDepth);
    }
    bundle.usualInverseDepth = std::max(quantile(inverseDepths, bundle.options.usualDepthQuantile), std::sqrt(tiny));
    for (int key = 0; key < bundle.keyCount(); key++)
        bundle.noises[key] = std::max(weightedMedian(errors[key]), bundle.options.leastNoise);
    for (Landmark &landmark : bundle.landmarks) {
        landmark.weight = robustWeight(landmark.error, robustScale * noiseOf(bundle, landmark));
    }
}

/// The Geman-McClure loss that corresponds to the weights of `reweigh`, in the units of the reduced system.
double lossOf(const Bundle &bundle, double robustScale) {
    double loss = 0;
    for (const Landmark &landmark : bundle.landmarks) {
        const double ratio = square(landmark.error / noiseOf(bundle, landmark));
        loss += (2 * (landmark.lastKey - landmark.firstKey) - 1) * ratio / (1 + ratio / square(robustScale));
    }
    return loss;
}

/// The fitted turn from the previous keyframe minus the gyroscope's turn, as a rotation vector in radians.
Vector3 gyroscopeError(const Bundle &bundle, int key) {
    const Rotation turn = bundle.keyPose(key - 1).worldFromCamera.conjugate() * bundle.keyPose(key).worldFromCamera;
    return rotationVector(bundle.gyroscopeTurn(key).conjugate() * turn);
}

/// Sets the gyroscope's deviation from its disagreement with the picture, so a late or misaligned gyroscope gets little
/// weight.
void weighGyroscope(Bundle &bundle) {
    if (!bundle.footage.input.gyroscope_turns) return;
    std::vector<double> errors;
    for (int key = 1; key < bundle.keyCount(); key++) errors.push_back(gyroscopeError(bundle, key).norm());
    // The bundle's deviations do not yet include `correlationFactor`, so the gyroscope's is divided by it to match.
    bundle.gyroscopeDeviation =
        std::max(bundle.options.gyroscopeFactor * median(errors), bundle.options.leastGyroscopeError) /
        bundle.options.correlationFactor;
}

double gyroscopeLoss(const Bundle &bundle) {
    double loss = 0;
    for (int key = 1; key < bundle.keyCount(); key++)
        loss += square(gyroscopeError(bundle, key).norm() / bundle.gyroscopeDeviation);
    return loss;
}

void addGyroscope(const Bundle &bundle, ReducedSystem &system) {
    const double weight = 1 / square(bundle.gyroscopeDeviation);
    for (int key = 1; weight > 0 && key < bundle.keyCount(); key++) {
        const Vector3 error = gyroscopeError(bundle, key);
        const Matrix3 byPrevious =
            -(bundle.keyPose(key).worldFromCamera.conjugate() * bundle.keyPose(key - 1).worldFromCamera).matrix();
        const int now = key * system.blockSize, before = now - system.blockSize;
        system.hessian.diagonal().segment<3>(now).array() += weight;
        system.hessian.diagonal().segment<3>(before).array() += weight;
        system.hessian.block<3, 3>(now, before) += weight * byPrevious;
        system.gradient.segment<3>(now) += weight * error;
        system.gradient.segment<3>(before) += weight * byPrevious.transpose() * error;
    }
}

/// Adds priors on the zoom and shift of each keyframe. A parameter that `freedom` does not allow to vary is fixed.
void addLensPriors(const Bundle &bundle, ReducedSystem &system, LensFreedom freedom) {
    const OdometryOptions &options = bundle.options;
    const auto weightFor = [&](double deviation) { return square(options.correlationFactor / deviation); };
    const std::vector<bool> &levels = bundle.footage.isAtZoomLevel;
    const auto lens = [&](int key) { return bundle.lenses[bundle.keyframes[key]].change; };
    const auto excess = [&](int key) { return lens(key)[0] - bundle.believedLens(bundle.keyframes[key])[0]; };
    for (int key = 0; key < bundle.keyCount(); key++) {
        const int zoom = key * system.blockSize + 6, earlier = zoom - system.blockSize;
        system.hessian.diagonal().segment<2>(zoom + 1).array() +=
            freedom.shift ? weightFor(options.shiftDeviation) : held;
        if (freedom.shift)
            system.gradient.segment<2>(zoom + 1) += weightFor(options.shiftDeviation) * lens(key).tail<2>();

        const bool isAtLevel = !levels.empty() && levels[bundle.firstFrame + bundle.keyframes[key]];
        const double levelWeight =
            isAtLevel ? weightFor(options.restingZoom) : weightFor(options.zoomDeviation) / bundle.keyCount();
        system.hessian(zoom, zoom) += freedom.zoom ? levelWeight : held;
        if (!freedom.zoom) continue;
        system.gradient[zoom] += levelWeight * excess(key);
        if (key == 0) continue;
        // The prior weakens as the change of zoom grows, so small changes are suppressed and real zooms are not.
        const double ratio = (lens(key)[0] - lens(key - 1)[0]) / options.restingChange;
        const double weight =
            weightFor(freedom.zoomRests ? options.restingZoom * (1 + square(ratio)) : options.movingZoom);
        const double change = excess(key) - excess(key - 1);
        system.hessian(zoom, zoom) += weight;
        system.hessian(earlier, earlier) += weight;
        system.hessian(zoom, earlier) -= weight;
        system.gradient[zoom] += weight * change;
        system.gradient[earlier] -= weight * change;
    }
}

template <int size>
void addLandmarks(const Bundle &bundle, ReducedSystem &system, bool withIntrinsics) {
    const std::vector<Matrix3> cameraFromWorld = camerasFromWorld(bundle);
    const int last = bundle.keyCount() * size;
    LinearisedLandmark linear;
    // For each sighting, the block of the Hessian that couples its keyframe with the landmark.
    std::vector<Eigen::Matrix<double, size, 3>> couplings;
    for (const Landmark &landmark : bundle.landmarks) {
        if (landmark.weight < bundle.options.leastWeight) continue;
        linear.set(bundle, landmark, cameraFromWorld);
        couplings.clear();
        Eigen::Matrix<double, IntrinsicsCount, 3> intrinsicsCoupling = decltype(intrinsicsCoupling)::Zero();
        for (int key = landmark.firstKey; key <= landmark.lastKey; key++) {
            const LinearisedLandmark::Row &row = linear.rows[size_t(key - landmark.firstKey)];
            Eigen::Matrix<double, size, 2> byKeyframe;
            byKeyframe.template topRows<3>() = (row.byDirection * crossMatrix(row.inCamera)).transpose();
            byKeyframe.template middleRows<3>(3) = -landmark.inverseDepth * row.byWorld.transpose();
            if constexpr (size > 6)
                byKeyframe.template bottomRows<3>() = row.reprojection.byFrameLens().transpose() / bundle.noises[key];
            const Eigen::Matrix<double, size, 2> weighted = landmark.weight * byKeyframe;
            couplings.push_back(byKeyframe.lazyProduct(row.byLandmark));
            const Eigen::Matrix<double, size, 3> eliminated =
                couplings.back().lazyProduct(landmark.weight * linear.covariance);
            system.hessian.block<size, size>(key * size, key * size) += weighted.lazyProduct(byKeyframe.transpose());
            system.gradient.segment<size>(key * size) +=
                weighted.lazyProduct(row.error) - eliminated.lazyProduct(linear.gradient);
            for (int other = landmark.firstKey; other <= key; other++) {
                system.hessian.block<size, size>(key * size, other * size) -=
                    eliminated.lazyProduct(couplings[size_t(other - landmark.firstKey)].transpose());
            }
            if (!withIntrinsics) continue;
            const Eigen::Matrix<double, IntrinsicsCount, 2> byIntrinsics =
                row.reprojection.byIntrinsics().transpose() / bundle.noises[key];
            intrinsicsCoupling += byIntrinsics * row.byLandmark;
            system.hessian.block<IntrinsicsCount, size>(last, key * size) +=
                byIntrinsics.lazyProduct(weighted.transpose());
            system.hessian.block<IntrinsicsCount, IntrinsicsCount>(last, last) +=
                landmark.weight * byIntrinsics * byIntrinsics.transpose();
            system.gradient.segment<IntrinsicsCount>(last) += landmark.weight * byIntrinsics * row.error;
        }
        if (!withIntrinsics) continue;
        const Eigen::Matrix<double, IntrinsicsCount, 3> eliminated =
            landmark.weight * intrinsicsCoupling * linear.covariance;
        for (int key = landmark.firstKey; key <= landmark.lastKey; key++) {
            system.hessian.block<IntrinsicsCount, size>(last, key * size) -=
                eliminated.lazyProduct(couplings[size_t(key - landmark.firstKey)].transpose());
        }
        system.hessian.block<IntrinsicsCount, IntrinsicsCount>(last, last) -=
            eliminated * intrinsicsCoupling.transpose();
        system.gradient.segment<IntrinsicsCount>(last) -= eliminated * linear.gradient;
    }
}

ReducedSystem reduceWithoutLensPriors(const Bundle &bundle, bool withFrameLenses, bool withIntrinsics) {
    const int size = withFrameLenses ? 9 : 6, count = bundle.keyCount() * size + (withIntrinsics ? IntrinsicsCount : 0);
    ReducedSystem system{size, Eigen::MatrixXd::Zero(count, count), Eigen::VectorXd::Zero(count)};
    (withFrameLenses ? addLandmarks<9> : addLandmarks<6>)(bundle, system, withIntrinsics);
    addGyroscope(bundle, system);
    for (int key = 0; key < bundle.keyCount(); key++) {
        // A weak prior keeps the system solvable. Its deviations are one radian and the distance of a typical landmark.
        system.hessian.diagonal().segment<3>(key * size).array() += key > 0 ? 1 : held;
        system.hessian.diagonal().segment<3>(key * size + 3).array() +=
            key > 0 && bundle.cameraTravels() ? square(bundle.usualInverseDepth) : held;
    }
    return system;
}

}  // namespace

ReducedSystem reduce(const Bundle &bundle, LensFreedom freedom, bool withIntrinsics) {
    ReducedSystem system = reduceWithoutLensPriors(bundle, freedom.any(), withIntrinsics);
    if (freedom.any()) addLensPriors(bundle, system, freedom);
    return system;
}

Eigen::MatrixXd solveSymmetric(const Eigen::MatrixXd &hessian, const Eigen::MatrixXd &right) {
    const Eigen::LLT<Eigen::MatrixXd> factors(hessian);
    Eigen::MatrixXd result = factors.solve(right);
    if (factors.info() != Eigen::Success || !result.allFinite()) result.setZero();
    return result;
}

void applyStep(Bundle &bundle, const Eigen::VectorXd &step, int blockSize) {
    // The step is applied to the relative motion between consecutive keyframes, and to the logarithm of each length.
    // This lets a long chain of keyframes bend and stretch a lot while neighbours stay consistent.
    const std::vector<CameraPose> before = bundle.poses;
    const double shortest = bundle.options.usefulParallax / bundle.footage.camera.focal() / bundle.usualInverseDepth;
    std::vector<double> stretches(bundle.keyframes.size(), 1);
    for (int key = 1; key < bundle.keyCount(); key++) {
        const CameraPose &from = before[bundle.keyframes[key - 1]], &to = before[bundle.keyframes[key]];
        const int now = key * blockSize, earlier = now - blockSize;
        const Rotation turn = from.worldFromCamera.conjugate() * to.worldFromCamera;
        const Vector3 travel = from.worldFromCamera.conjugate() * (to.position - from.position);
        const Vector3 change =
            from.worldFromCamera.conjugate() * (step.segment<3>(now + 3) - step.segment<3>(earlier + 3)) -
            step.segment<3>(earlier).cross(travel);
        const double growth = std::clamp(change.dot(travel) / (travel.squaredNorm() + square(shortest)), -1.0, 1.0);
        stretches[key] = std::exp(growth);
        const CameraPose &previous = bundle.keyPose(key - 1);
        const Vector3 extraTurn = step.segment<3>(now) - turn.conjugate() * Vector3(step.segment<3>(earlier));
        bundle.keyPose(key) = {
            (previous.worldFromCamera * turn * rotation(extraTurn)).normalized(),
            previous.position + previous.worldFromCamera * (travel + change - growth * travel) * stretches[key]};
    }
    for (int key = 0; blockSize > 6 && key < bundle.keyCount(); key++) {
        bundle.lenses[bundle.keyframes[key]].change += step.segment<3>(key * blockSize + 6);
    }
    // Each landmark moves with the keyframe that first saw it, so that its own step stays small.
    for (Landmark &landmark : bundle.landmarks) {
        const CameraPose &pose = bundle.keyPose(landmark.firstKey);
        landmark.origin = pose.position;
        landmark.direction =
            pose.worldFromCamera *
            (before[bundle.keyframes[landmark.firstKey]].worldFromCamera.conjugate() * landmark.direction);
        landmark.inverseDepth /= stretches[landmark.firstKey + 1];
    }
    // A change of lens moves the landmarks much farther than a change of pose does, so they are refitted twice.
    if (step.size() > 6 * bundle.keyCount()) {
        bundle.updateBearings();
        refitLandmarks(bundle);
    }
    refitLandmarks(bundle);
}

void adjust(Bundle &bundle, int iterations, double firstRobustScale, LensFreedom freedom) {
    const OdometryOptions &options = bundle.options;
    refitLandmarks(bundle);
    double robustScale = firstRobustScale, damping = 0;
    for (int iteration = 0; iteration < iterations; iteration++) {
        reweigh(bundle, robustScale);
        weighGyroscope(bundle);
        freedom.zoomRests = iteration >= iterations / 2;
        ReducedSystem system = reduce(bundle, freedom);
        system.hessian.diagonal() *= 1 + damping;

        const auto before = std::tuple(bundle.poses, bundle.lenses, bundle.landmarks);
        const double loss = lossOf(bundle, robustScale) + gyroscopeLoss(bundle);
        applyStep(bundle, solveSymmetric(system.hessian, -system.gradient), system.blockSize);
        const double gain = 1 - (lossOf(bundle, robustScale) + gyroscopeLoss(bundle)) / loss;
        // The loss leaves out the priors, so a good step can raise it slightly. Undo the step only if the rise is
        // larger.
        if (!(gain > -options.convergence)) {
            std::tie(bundle.poses, bundle.lenses, bundle.landmarks) = before;
            bundle.updateBearings();
            damping = std::max(options.dampingFactor * damping, options.firstDamping);
            continue;
        }
        damping /= options.dampingFactor;
        if (robustScale <= options.lastRobustScale && gain < options.convergence && !freedom.zoom) break;
        robustScale = std::max(robustScale * options.robustScaleDecay, options.lastRobustScale);
    }
    reweigh(bundle, options.lastRobustScale);
}

LensFreedom findLensFreedom(Bundle &bundle) {
    const OdometryOptions &options = bundle.options;
    // Give all keyframes the same weight, and use a wide robust loss. Otherwise the keyframes during a zoom would be
    // nearly ignored, because they fit badly.
    const std::vector<double> noises = bundle.noises;
    std::fill(bundle.noises.begin(), bundle.noises.end(), median(noises));
    double total = tiny;
    std::vector<double> weights;
    for (Landmark &landmark : bundle.landmarks) {
        weights.push_back(
            std::exchange(landmark.weight, robustWeight(landmark.error, options.firstRobustScale * bundle.noises[0])));
        total += landmark.weight * (2 * (landmark.lastKey - landmark.firstKey) - 1) *
                 square(landmark.error / bundle.noises[0]);
    }
    // The share of the loss that one step of Gauss-Newton is predicted to remove.
    const auto gainOf = [&](const ReducedSystem &system) {
        return system.gradient.dot(solveSymmetric(system.hessian, system.gradient).col(0)) / total;
    };
    const ReducedSystem varying = reduceWithoutLensPriors(bundle, true, false);
    const auto gainWith = [&](LensFreedom freedom) {
        ReducedSystem system = varying;
        addLensPriors(bundle, system, freedom);
        return gainOf(system);
    };
    const double zoomGain = gainWith({true, false}), shiftGain = gainWith({false, true});
    // A zoom and a shift can each explain some of the errors that the other causes, so only the better one is chosen.
    const bool isZoom = zoomGain > shiftGain;
    double excess = isZoom ? zoomGain - options.zoomGain : shiftGain - options.shiftGain;
    // Subtract the gain that correcting a constant lens would also give.
    if (excess > 0) excess -= gainOf(reduce(bundle, {}, true));
    bundle.noises = noises;
    for (size_t i = 0; i < weights.size(); i++) bundle.landmarks[i].weight = weights[i];
    return {excess > 0 && isZoom, excess > 0 && !isZoom};
}
