#include "Wobble.hpp"

#include "Resection.hpp"

namespace {

/// Measures the vibration between a rolling shutter's scan lines, and adds it to each frame's lens. Returns false, and
/// changes nothing, when the vibration is negligible.
bool measureWobble(Bundle &bundle) {
    using Wobble = Eigen::Matrix<double, 3 * ScanKnots, 1>;
    const OdometryOptions &options = bundle.options;
    const size_t frameCount = bundle.poses.size();

    // Each corner's mean error over nearby frames is subtracted from its error, which removes its slow drift.
    struct Residual {
        const Corner *corner;
        Vector2 error;
        Eigen::Matrix<double, 2, 3> byTurn;
        double weight;
    };
    std::vector<std::vector<Residual>> frames(frameCount);
    std::vector<Residual> own;
    for (const Landmark &landmark : bundle.landmarks) {
        if (landmark.weight < bundle.options.leastInlierWeight) continue;
        const Sighting *first = &bundle.sightings[landmark.firstSighting],
                       *last = first + (landmark.lastKey - landmark.firstKey);
        own.clear();
        for (const Corner *corner = first->corner; corner <= last->corner; corner++) {
            const CameraPose &pose = bundle.poses[corner->frame];
            const Vector3 direction = pose.worldFromCamera.conjugate() * landmark.seenFrom(pose.position);
            const Reprojection reprojection(direction, bundle.bearing(*corner));
            own.push_back(
                {corner, reprojection.error, -reprojection.byDirection * crossMatrix(direction), landmark.weight});
        }
        for (Residual residual : own) {
            Vector2 sum = Vector2::Zero();
            double count = 0;
            for (const Residual &other : own) {
                if (std::abs(bundle.time(other.corner->frame) - bundle.time(residual.corner->frame)) >
                    options.wobbleWindow)
                    continue;
                sum += other.error;
                count++;
            }
            residual.error -= sum / count;
            frames[residual.corner->frame].push_back(residual);
        }
    }

    std::vector<Wobble> wobbles(frameCount, Wobble::Zero());
    std::vector<double> before, after;
    for (size_t frame = 0; frame < frameCount; frame++) {
        const auto remaining = [&](const Residual &each) -> double {
            const auto [knot, share] = each.corner->wobbleKnot();
            const Wobble &wobble = wobbles[frame];
            return (each.error -
                    each.byTurn * ((1 - share) * wobble.segment<3>(3 * knot) + share * wobble.segment<3>(3 * knot + 3)))
                .norm();
        };
        std::vector<double> errors;
        for (const Residual &each : frames[frame]) errors.push_back(remaining(each));
        before.push_back(median(errors));
        // Frames that already fit well are skipped, to save time.
        for (int iteration = 0; iteration < options.wobbleIterations && before.back() > options.leastWobble / 2;
             iteration++) {
            const double noise = std::max(median(errors), options.leastNoise);
            Eigen::MatrixXd hessian = Eigen::MatrixXd::Identity(Wobble::SizeAtCompileTime, Wobble::SizeAtCompileTime) *
                                      square(options.correlationFactor / options.wobbleDeviation);
            Wobble gradient = Wobble::Zero();
            for (size_t i = 0; i < errors.size(); i++) {
                const Residual &each = frames[frame][i];
                const auto [knot, share] = each.corner->wobbleKnot();
                Eigen::Matrix<double, 2, 6> jacobian;
                jacobian << (1 - share) * each.byTurn, share * each.byTurn;
                const double weight =
                    each.weight * robustWeight(errors[i], options.firstRobustScale * noise) / square(noise);
                hessian.block<6, 6>(3 * knot, 3 * knot) += weight * jacobian.transpose() * jacobian;
                gradient.segment<6>(3 * knot) += weight * jacobian.transpose() * each.error;
            }
            wobbles[frame] = solveSymmetric(hessian, gradient);
            for (size_t i = 0; i < errors.size(); i++) errors[i] = remaining(frames[frame][i]);
        }
        after.push_back(median(errors));
    }
    const double total = square(median(before)), explained = total - square(median(after));
    if (!(explained > options.wobbleGain * total && explained > square(options.leastWobble))) return false;
    for (size_t frame = 0; frame < frameCount; frame++) {
        bundle.lenses[frame].wobble += Eigen::Matrix<double, 3, ScanKnots>::Map(wobbles[frame].data()).cast<float>();
    }
    // When the camera shakes, a corner's tracked velocity is mostly vibration. Replace it with the velocity that the
    // camera's smoothed motion predicts.
    bundle.wobbles = true;
    const std::vector<std::vector<Observation>> observations = observationsByFrame(bundle);
    for (size_t frame = 0; frame < frameCount; frame++) {
        const auto [turning, travelling] = bundle.velocities(int(frame));
        const Rotation cameraFromWorld = bundle.poses[frame].worldFromCamera.conjugate();
        for (const auto &[landmark, corner] : observations[frame]) {
            const Vector3 direction = cameraFromWorld * landmark->seenFrom(bundle.poses[frame].position);
            corner->velocity = Projection(direction, bundle.bearing(*corner).lens).byDirection *
                               (direction.cross(turning) - landmark->inverseDepth * (cameraFromWorld * travelling));
        }
    }
    bundle.updateBearings();
    return true;
}

}  // namespace

void removeWobble(Bundle &bundle, LensFreedom freedom) {
    resectFrames(bundle, freedom);
    for (int round = 0; round < bundle.options.wobbleRounds && measureWobble(bundle); round++) {
        adjust(bundle, bundle.options.adjustmentIterations / 2, bundle.options.lastRobustScale, freedom);
        resectFrames(bundle, freedom);
    }
}
