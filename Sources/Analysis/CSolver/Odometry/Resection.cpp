#include "Resection.hpp"

namespace {

/// Fits one frame's turn, position and lens by Gauss-Newton. `prior` is the information matrix of a prior that is
/// centred on their initial values.
void resect(Bundle &bundle, int frame, const std::vector<Observation> &observations, const Eigen::MatrixXd &prior,
            bool lensVaries) {
    using Vector9 = Eigen::Matrix<double, 9, 1>;
    CameraPose &pose = bundle.poses[frame];
    Vector9 total = Vector9::Zero();
    std::vector<Bearing> bearings;
    for (int iteration = 0; iteration < bundle.options.resectionIterations; iteration++) {
        if (iteration == 0 || lensVaries) {
            bearings.clear();
            for (const Observation &each : observations) bearings.push_back(bundle.bearing(*each.corner));
        }
        const Matrix3 cameraFromWorld = pose.worldFromCamera.conjugate().matrix();
        std::vector<Vector3> directions;
        std::vector<Reprojection> reprojections;
        std::vector<double> errors;
        for (size_t i = 0; i < observations.size(); i++) {
            directions.push_back(cameraFromWorld * observations[i].landmark->seenFrom(pose.position));
            errors.push_back(reprojections.emplace_back(directions[i], bearings[i]).error.norm());
        }
        const double noise = std::max(median(errors), bundle.options.leastNoise);
        Eigen::Matrix<double, 9, 9> hessian = prior;
        Vector9 gradient = hessian.lazyProduct(total);
        for (size_t i = 0; i < observations.size(); i++) {
            const Landmark &landmark = *observations[i].landmark;
            const Eigen::Matrix<double, 2, 3> &byDirection = reprojections[i].byDirection;
            Eigen::Matrix<double, 2, 9> jacobian;
            jacobian << byDirection * crossMatrix(directions[i]),
                -landmark.inverseDepth * byDirection * cameraFromWorld, reprojections[i].byFrameLens();
            const double weight =
                landmark.weight * robustWeight(errors[i], bundle.options.lastRobustScale * noise) / square(noise);
            const Eigen::Matrix<double, 9, 2> weighted = weight * jacobian.transpose();
            hessian += weighted.lazyProduct(jacobian);
            gradient += weighted.lazyProduct(reprojections[i].error);
        }
        const Vector9 step = solveSymmetric(hessian, -gradient);
        pose = {(pose.worldFromCamera * rotation(step.head<3>())).normalized(), pose.position + step.segment<3>(3)};
        if (lensVaries) bundle.lenses[frame].change += step.tail<3>();
        total += step;
    }
}

}  // namespace

void resectFrames(Bundle &bundle, LensFreedom freedom) {
    const OdometryOptions &options = bundle.options;
    const std::vector<std::vector<Observation>> observations = observationsByFrame(bundle);
    const double focal = bundle.footage.camera.focal();
    for (int key = 1; key < bundle.keyCount(); key++) {
        const int first = bundle.keyframes[key - 1], last = bundle.keyframes[key];
        const CameraPose &from = bundle.poses[first], &to = bundle.poses[last];
        const Vector3 fromExcess = bundle.lenses[first].change - bundle.believedLens(first),
                      toExcess = bundle.lenses[last].change - bundle.believedLens(last);

        // `least` is a movement too small to see through the tracking noise. A frame may move that far even if its two
        // keyframes are in the same place.
        const Vector3 travel = to.position - from.position;
        const double least = bundle.cameraTravels() ? options.leastNoise / focal / bundle.usualInverseDepth : tiny;
        const Matrix3 lengthwise = travel.normalized() * travel.normalized().transpose();
        const double zoomChange = std::abs(bundle.lenses[last].change[0] - bundle.lenses[first].change[0]);
        Eigen::MatrixXd prior = Eigen::MatrixXd::Identity(9, 9);
        prior.block<3, 3>(3, 3) =
            lengthwise / square(options.lengthwiseFreedom * travel.norm() + least) +
            (Matrix3::Identity() - lengthwise) / square(options.sidewaysFreedom * travel.norm() + least);
        prior(6, 6) = 1 / square(freedom.zoom ? options.lengthwiseFreedom * zoomChange + tiny : tiny);
        prior(7, 7) = prior(8, 8) =
            1 / square(freedom.shift ? options.shiftDeviation / options.correlationFactor : tiny);

        for (int frame = first + 1; frame < last; frame++) {
            const double share = (bundle.time(frame) - bundle.time(first)) / bundle.interval(key);
            bundle.poses[frame] = {from.worldFromCamera.slerp(share, to.worldFromCamera),
                                   from.position + share * travel};
            bundle.lenses[frame].change = bundle.believedLens(frame) + fromExcess + share * (toExcess - fromExcess);
            if (int(observations[frame].size()) < options.fewestLandmarks) continue;
            resect(bundle, frame, observations[frame], prior, freedom.any());
        }
    }
}

std::vector<std::vector<Observation>> observationsByFrame(const Bundle &bundle) {
    std::vector<std::vector<Observation>> frames(bundle.poses.size());
    for (const Landmark &landmark : bundle.landmarks) {
        if (landmark.weight < bundle.options.leastInlierWeight) continue;
        const Sighting *first = &bundle.sightings[landmark.firstSighting],
                       *last = first + (landmark.lastKey - landmark.firstKey);
        for (Corner *corner = first->corner; corner <= last->corner; corner++)
            frames[corner->frame].push_back({&landmark, corner});
    }
    return frames;
}
