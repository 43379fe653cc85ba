// One camera's pose from landmarks.
#include <ceres/tiny_solver.h>

#include "Slid.hpp"

namespace {

/// Pixels. No corner is followed better than this.
constexpr double leastNoise = 0.15;

/// The errors of a pose that has been turned and moved by six parameters, in the form that Ceres's TinySolver takes.
struct PoseErrors {
    using Scalar = double;
    enum { NUM_RESIDUALS = Eigen::Dynamic, NUM_PARAMETERS = 6 };

    const std::vector<Sighting> &sightings;
    const std::vector<Slid> &slid;
    const CameraPose &pose;
    Vector3 guess;
    double stiffness;
    Projection lens;

    int NumResiduals() const { return 2 * int(slid.size()) + 3; }

    bool operator()(const double *parameters, double *residuals, double *jacobian) const {
        const Matrix3 cameraFromWorld = (pose.worldFromCamera * rotation(Vector3(parameters))).inverse().matrix();
        const Vector3 position = pose.position + Vector3(parameters + 3);
        Eigen::Map<Eigen::VectorXd> errors(residuals, NumResiduals());
        Eigen::Map<Eigen::Matrix<double, Eigen::Dynamic, 6>> slopes(jacobian, NumResiduals(), 6);
        for (size_t i = 0; i < slid.size(); i++) {
            const Landmark &landmark = *sightings[i].landmark;
            const Vector3 seen =
                cameraFromWorld * (landmark.direction + slid[i].nearness * (landmark.origin - position));
            const Projected projected(seen, lens);
            errors.segment<2>(long(2 * i)) = slid[i].whitening * (projected.pixel - slid[i].target);
            if (!jacobian) continue;
            const Eigen::Matrix<double, 2, 3> bySeen = slid[i].whitening * projected.byDirection;
            slopes.block<2, 3>(long(2 * i), 0) = bySeen * crossing(seen);
            slopes.block<2, 3>(long(2 * i), 3) = -slid[i].nearness * bySeen * cameraFromWorld;
        }
        errors.tail<3>() = stiffness * (position - guess);
        if (jacobian) slopes.bottomRows<3>() << Matrix3::Zero(), stiffness * Matrix3::Identity();
        return true;
    }
};

}  // namespace

double resect(CameraPose &pose, double reach, const std::vector<Sighting> &sightings, const Projection &lens,
              int rounds) {
    const Vector3 guess = pose.position;
    double noise = 1;
    for (int round = 0; round < rounds && !sightings.empty(); round++) {
        std::vector<Slid> slid = slide(sightings, pose, lens, noise);
        std::vector<Weighted> errors;
        for (size_t i = 0; i < slid.size(); i++) errors.push_back({slid[i].error, sightings[i].landmark->weight});
        const double middling = std::max(leastNoise, weightedMedian(errors));
        for (size_t i = 0; i < slid.size(); i++) {
            slid[i].whitening *= std::sqrt(sightings[i].landmark->weight * robustWeight(slid[i].error, 3 * middling));
        }
        noise = middling;

        ceres::TinySolver<PoseErrors> solver;
        solver.options.max_num_iterations = 2;
        solver.options.initial_trust_region_radius = 1e8;
        Eigen::Matrix<double, 6, 1> change = Eigen::Matrix<double, 6, 1>::Zero();
        solver.Solve({sightings, slid, pose, guess, noise / reach, lens}, &change);
        if (!change.allFinite()) break;
        pose = {(pose.worldFromCamera * rotation(change.head<3>())).normalized(), pose.position + change.tail<3>()};
    }
    return noise;
}
