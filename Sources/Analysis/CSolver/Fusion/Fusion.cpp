// Runs the fusion: estimates the mounting, checks the links, fits the trajectory and corrects the focal length.
#include "Checks.hpp"
#include "Heights.hpp"
#include "Mounting.hpp"
#include "NoiseChoice.hpp"

namespace {

using FocalPrior = TrajectoryFit::FocalPrior;

/// Fits the whole trajectory, and returns the solved problem.
std::unique_ptr<TrajectoryFit> fitWhole(Trajectory &trajectory, FocalPrior focal, bool *converged = nullptr) {
    const Chain &chain = *trajectory.chain;
    auto fit = std::make_unique<TrajectoryFit>(trajectory, focal, 0, chain.links.size());
    const bool isLong = chain.links.size() > chain.options.longDriveLinks;
    const bool isDone = fit->problem.solve(isLong ? chain.options.iterationsWhenLong : chain.options.iterations);
    if (converged) *converged = isDone;
    return fit;
}

/// Fits the trajectory, and returns the prior on the focal length for the later fits. The prior keeps the focal length
/// close to the user's stated value, unless the logs give strong evidence that this value is badly wrong.
FocalPrior testKnownLens(Trajectory &trajectory) {
    const FusionOptions &options = trajectory.chain->options;
    const FocalPrior loose{0, options.looseFocal}, tight{0, options.tightFocal};
    const double looseScore = fitWhole(trajectory, loose)->problem.negativeLogEvidence();
    if (std::abs(trajectory.focalFactor) < options.wrongFocal) return tight;
    Trajectory held = trajectory;
    if (fitWhole(held, tight)->problem.negativeLogEvidence() - looseScore > options.insistence) return loose;
    trajectory = held;
    return tight;
}

/// Corrects the odometry's steps for a focal length whose logarithm is larger by `change`.
void correctFocalLength(std::vector<CameraStep> &steps, std::vector<ScenePoint> &points, double change) {
    const double factor = std::exp(change);
    for (CameraStep &step : steps) {
        // A turn is nearly inversely proportional to the focal length.
        step.turn = triple(vector(step.turn) + (1 - 1 / factor) * vector(step.turn_by_focal));
        const double length = Vector3(step.travel.x, step.travel.y, step.travel.z * factor).norm();
        step.travel =
            triple((vector(step.travel).normalized() + change * vector(step.direction_by_focal)).normalized() * length);
    }
    for (ScenePoint &point : points) point.z *= float(factor);
}

/// The typical rotation from the logged attitude to the fitted one. It is more exact than the mounting's first guess.
Rotation refinedMounting(const Trajectory &trajectory) {
    const Chain &chain = *trajectory.chain;
    std::vector<Weighted> parts[3];
    for (size_t index = 0; index < chain.links.size(); index++) {
        const Link &link = chain.links[index];
        if (!link.isSolved()) continue;
        const Vector3 rest =
            rotationVector(chain.expected(link.first).conjugate() * trajectory.knots[index].attitude());
        for (int axis = 0; axis < 3; axis++) parts[axis].push_back({rest[axis], link.length()});
    }
    const Vector3 rest(weightedMedian(parts[0]), weightedMedian(parts[1]), weightedMedian(parts[2]));
    // Refine only the parts of the mounting that the logs determine. Without a tilt sensor, refine only the yaw,
    // because the logged attitude is level and hills would be mistaken for pitch. If the camera's own sensors measured
    // the attitude, refine nothing, because their readings already include the hills.
    const Vector3 forward = chain.mounting.rotation.conjugate() * Vector3::UnitZ();
    const TiltSource tilt = chain.input.tilt;
    return chain.mounting.rotation * rotation(tilt == TiltSourceVehicle ? rest
                                              : tilt == TiltSourceNone  ? Vector3(forward * forward.dot(rest))
                                                                        : Vector3::Zero());
}

void writeResults(const Trajectory &trajectory, SolvedFrame *solved, FusionReport &report) {
    const Chain &chain = *trajectory.chain;
    const std::vector<double> leans = trajectory.leans();
    double heightWeight = 0, distance = 0;
    for (size_t index = 0; index < chain.links.size(); index++) {
        const Link &link = chain.links[index];
        const double scale = link.showsTravel() ? std::exp(trajectory.knots[index].scale) : 0;
        for (size_t frame = link.first + (index > 0); frame <= link.last; frame++) {
            solved[frame] = {triple(trajectory.position(index, frame)),
                             triple(rotationVector(trajectory.attitude(index, frame))), scale, leans[frame],
                             link.verdict};
        }
        const HeightReading &reading = trajectory.heights[index];
        const double miss = reading.value + trajectory.knots[index].scale - trajectory.heightFactor;
        heightWeight += robustWeight(miss, 3 * reading.deviation) / square(reading.deviation);
        if (scale > 0) distance += link.length();
    }
    report.has_mounting = chain.mounting.isRigid;
    report.mounting = triple(rotationVector(refinedMounting(trajectory)));
    report.height = chain.input.frames[0].height * std::exp(trajectory.heightFactor);
    // The height's uncertainty includes that of the scale, which comes from the GPS fixes.
    report.height_deviation =
        std::sqrt(square(chain.options.heightCorrelation) / heightWeight + square(trajectory.noise.wander / distance));
    report.wander = trajectory.noise.wander;
}

}  // namespace

FusionReport solve_fusion(FusionInput input, SolvedFrame *solved) {
    const FusionOptions options;
    const FusionInput original = input;
    FusionReport report{};
    // `steps` and `points` are copies of the input with a corrected focal length. `correction` is the logarithm of the
    // factor that has been applied to the focal length so far.
    std::vector<CameraStep> steps;
    std::vector<ScenePoint> points;
    double correction = 0;
    FocalPrior focal{0, input.focal_deviation};
    for (int round = 1;; round++) {
        Chain chain(input, options);
        findMounting(chain);
        if (rejectFailingLinks(chain)) findMounting(chain);
        Trajectory trajectory(chain);
        if (input.focal_deviation == 0) {
            focal = testKnownLens(trajectory);
        } else {
            // The heights are measured with the present lens, so the lens must not change until that is done.
            fitWhole(trajectory, {0, options.tightFocal});
        }
        measureHeights(trajectory);
        trajectory.noise = chooseNoise(trajectory, focal);
        const std::unique_ptr<TrajectoryFit> fit = fitWhole(trajectory, focal, &report.converged);

        const double change = trajectory.focalFactor;
        if (input.focal_deviation == 0 || std::abs(change) < options.focalConvergence || round == options.focalRounds) {
            writeResults(trajectory, solved, report);
            report.focal_factor = std::exp(correction + change);
            report.focal_deviation = fit->problem.deviationOf(trajectory.focalFactor);
            return report;
        }
        correction += change;
        focal.mean -= change;
        steps.assign(original.steps, original.steps + original.frame_count);
        points.assign(original.points, original.points + original.point_count);
        correctFocalLength(steps, points, correction);
        input.steps = steps.data();
        input.points = points.data();
    }
}
