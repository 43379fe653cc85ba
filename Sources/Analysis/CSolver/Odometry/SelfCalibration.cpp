// Estimates the intrinsics by Gauss-Newton. All bundles share the intrinsics, so their normal equations are summed.
#include "SelfCalibration.hpp"

#include <memory>

#include "FirstGuess.hpp"
#include "Parallel.hpp"
#include "Wobble.hpp"

namespace {

/// A bundle, and its normal equations for the intrinsics after its own unknowns have been eliminated.
struct Contribution {
    std::unique_ptr<Bundle> bundle;
    IntrinsicsMatrix information = IntrinsicsMatrix::Zero();
    IntrinsicsVector gradient = IntrinsicsVector::Zero();
    /// Column i is the derivative of the keyframes' poses with respect to intrinsic i. The last column is the
    /// Gauss-Newton step of the poses when the intrinsics are fixed.
    Eigen::MatrixXd response;

    LensFreedom freedom() const { return {false, bundle->footage.isShifted}; }

    void measure() {
        const ReducedSystem system = reduce(*bundle, freedom(), true);
        const Eigen::Index poses = system.gradient.size() - IntrinsicsCount;
        Eigen::MatrixXd right(poses, IntrinsicsCount + 1);
        right << system.hessian.bottomLeftCorner(IntrinsicsCount, poses).transpose(), system.gradient.head(poses);
        response = -solveSymmetric(system.hessian.topLeftCorner(poses, poses), right);
        const Eigen::MatrixXd eliminated = right.leftCols(IntrinsicsCount).transpose().lazyProduct(response);
        const bool isUsable = !response.isZero(0) && bundle->showsLens();
        const double weight = isUsable ? 1 / square(bundle->options.correlationFactor) : 0;
        information = weight * (system.hessian.bottomRightCorner<IntrinsicsCount, IntrinsicsCount>() +
                                eliminated.leftCols<IntrinsicsCount>());
        gradient = weight * (system.gradient.tail<IntrinsicsCount>() + eliminated.col(IntrinsicsCount));
    }

    void follow(const IntrinsicsVector &change) {
        Eigen::VectorXd step(response.rows() + IntrinsicsCount);
        step << response.leftCols<IntrinsicsCount>().lazyProduct(change) + response.col(IntrinsicsCount), change;
        applyStep(*bundle, step, int(response.rows()) / bundle->keyCount());
    }
};

/// Combines the contributions with the prior. The contributions were linearised at the intrinsics `present`.
Estimate combine(const std::vector<Contribution> &contributions, const IntrinsicsVector &present, const Estimate &prior,
                 const Contribution *leftOut = nullptr) {
    const IntrinsicsVector weights = (prior.deviations.array() + tiny).square().inverse();
    IntrinsicsMatrix information = weights.asDiagonal();
    IntrinsicsVector gradient = weights.cwiseProduct(present - prior.values);
    for (const Contribution &contribution : contributions) {
        if (&contribution == leftOut) continue;
        information += contribution.information;
        gradient += contribution.gradient;
    }
    const IntrinsicsMatrix covariance = solveSymmetric(information, IntrinsicsMatrix::Identity());
    if (covariance.isZero(0)) return prior;
    return {present - covariance * gradient, covariance.diagonal().cwiseSqrt()};
}

/// Combines the contributions. The jackknife measures how much they disagree, and the deviations are raised to match.
Estimate combineByJackknife(const std::vector<Contribution> &contributions, const IntrinsicsVector &present,
                            const Estimate &prior, const OdometryOptions &options) {
    Estimate estimate = combine(contributions, present, prior);
    IntrinsicsVector variances =
        vector(Intrinsics{options.leastFocalDeviation, options.leastRadialDeviation, options.leastCentreDeviation,
                          options.leastCentreDeviation, options.leastReadoutDeviation})
            .array()
            .square();
    IntrinsicsVector scatter = IntrinsicsVector::Zero();
    for (const Contribution &contribution : contributions) {
        scatter += (combine(contributions, present, prior, &contribution).values - estimate.values).cwiseAbs2() *
                   (1 - 1 / double(contributions.size()));
    }
    estimate.deviations = (variances + scatter.cwiseMax(estimate.deviations.cwiseAbs2())).cwiseSqrt();
    return estimate;
}

std::vector<Span> spansThatTurnMost(const std::vector<Keyframe> &keyframes, const OdometryOptions &options) {
    std::vector<Span> spans = cutIntoSpans(keyframes, options.calibrationLength, 1);
    const auto pan = [](const Span &span) {
        double sum = 0;
        for (size_t key = 1; key < span.size(); key++) sum += span[key].pan;
        return sum;
    };
    // Leave out spans with fewer than `landmarkLife` keyframes, because they hardly constrain the intrinsics.
    const auto isShort = [&](const Span &span) { return int(span.size()) < options.landmarkLife; };
    spans.erase(std::remove_if(spans.begin(), spans.end(), isShort), spans.end());
    std::stable_sort(spans.begin(), spans.end(), [&](const Span &a, const Span &b) { return pan(a) > pan(b); });
    spans.resize(std::min(spans.size(), size_t(options.calibrationBundles)));
    return spans;
}

}  // namespace

IntrinsicsVector calibrate(Footage &footage, const std::vector<Keyframe> &keyframes, const Estimate &stated,
                           WorkPool pool) {
    const OdometryOptions &options = footage.options;
    const std::vector<Span> spans = spansThatTurnMost(keyframes, options);
    if (stated.deviations.isZero(0) || spans.empty()) return stated.deviations;

    IntrinsicsVector &present = footage.camera.intrinsics;
    std::vector<Contribution> contributions(spans.size());
    IntrinsicsVector change = IntrinsicsVector::Zero();
    // `stepSize` is the last round's step, and `travelled` is the sum of the steps since the bundles were last
    // started afresh. Both are fractions of the largest step allowed.
    double stepSize = 0, travelled = INFINITY;
    Estimate prior = stated;
    for (int round = 0; round < options.calibrationRounds; round++) {
        // Rebuild the bundles after a large change of lens, because the old lens may have led to a wrong motion. If the
        // frames wobble, rebuild them after a small change too, because the fitted wobble absorbs part of the lens's
        // error.
        const bool wobbles = round > 0 && contributions[0].bundle->wobbles;
        const bool startsAfresh = round == 0 || (travelled > 1 && stepSize < 1) ||
                                  (wobbles && travelled > 2 * options.calibrationConvergence);
        inParallel(pool, OdometryPhaseCalibrating, spans.size(), [&](size_t index) {
            Contribution &contribution = contributions[index];
            if (startsAfresh) {
                contribution.bundle = std::make_unique<Bundle>(footage, spans[index]);
                makeFirstGuess(*contribution.bundle);
                adjust(*contribution.bundle, options.adjustmentIterations / 2, options.firstRobustScale,
                       contribution.freedom());
                removeWobble(*contribution.bundle, contribution.freedom());
            } else {
                contribution.follow(change);
                adjust(*contribution.bundle, 1, options.lastRobustScale, contribution.freedom());
            }
            contribution.measure();
        });
        if (startsAfresh) travelled = 0;
        const Estimate estimate = combine(contributions, present, prior);
        change = estimate.values - present;
        stepSize = std::max(std::abs(change[LogFocal]) / options.largestFocalStep,
                            std::abs(change[Radial]) / options.largestRadialStep);
        if ((round > 0 && stepSize < options.calibrationConvergence) || round + 1 == options.calibrationRounds) break;
        change /= std::max(stepSize, 1.0);
        change[Radial] =
            std::clamp(present[Radial] + change[Radial], options.leastRadial, options.greatestRadial) - present[Radial];
        present += change;
        travelled += std::min(stepSize, 1.0);
    }

    // Two results are treated as implausible. The first is pincushion distortion, which is far more often caused by
    // vibration than by the lens. The second is a readout time longer than any sensor's, which must have another cause,
    // such as a stabiliser's warping.
    const double frameInterval = (footage.input.video.times[keyframes.back().frame] - footage.input.video.times[0]) /
                                 std::max(keyframes.back().frame, 1);
    const auto isImplausible = [&](int part, double value) {
        if (part == Radial) return value > 1 && stated.values[Radial] == 1;
        return part == Readout && std::abs(value) > std::max(options.longestReadout, frameInterval);
    };
    // Reset each intrinsic whose estimate does not differ significantly from its stated value. Reset the least
    // significant one first, and estimate the others again after each reset.
    Estimate estimate = combineByJackknife(contributions, present, prior, options);
    while (true) {
        int weakest = -1;
        double least = options.significance;
        // A focal length that was only assumed is not tested here, because there is no stated value to go back to.
        for (int part = stated.deviations[LogFocal] < options.worstFocalDeviation ? LogFocal : Radial;
             part < IntrinsicsCount; part++) {
            const double significance =
                isImplausible(part, estimate.values[part])
                    ? 0
                    : std::abs(estimate.values[part] - stated.values[part]) / estimate.deviations[part];
            if (prior.deviations[part] > 0 && !(significance >= least))
                std::tie(least, weakest) = std::pair(significance, part);
        }
        if (weakest < 0) break;
        prior.deviations[weakest] = 0;
        estimate = combineByJackknife(contributions, present, prior, options);
    }
    if (prior.deviations[LogFocal] > 0 && !(estimate.deviations[LogFocal] < options.worstFocalDeviation)) {
        prior.deviations[LogFocal] = 0;
        estimate = combineByJackknife(contributions, present, prior, options);
    }
    const auto isFound = prior.deviations.array() > 0;
    present = isFound.select(estimate.values, stated.values);
    present[Radial] = std::clamp(present[Radial], options.leastRadial, options.greatestRadial);
    return isFound.select(estimate.deviations, stated.deviations);
}

void calibrateZoom(Footage &footage, const std::vector<Keyframe> &keyframes, WorkPool pool) {
    const OdometryOptions &options = footage.options;
    std::vector<Vector3> &changes = footage.lensChanges;
    const auto moves = [&](const Keyframe &from, const Keyframe &to) {
        return std::abs(changes[to.frame][0] - changes[from.frame][0]) >= options.restingChange;
    };
    // A level is a run of frames in which the zoom is constant. `zoom` is the logarithm of the zoom factor there.
    struct Level {
        int first, last;
        double zoom;
    };
    std::vector<Level> levels;
    const IntrinsicsVector usual = footage.camera.intrinsics;
    for (auto first = keyframes.begin(), end = first; first != keyframes.end(); first = end) {
        end = std::min(std::adjacent_find(first, keyframes.end(), moves), keyframes.end() - 1) + 1;
        const ptrdiff_t lead = first == keyframes.begin() ? 0 : options.zoomMargin,
                        tail = end == keyframes.end() ? 0 : options.zoomMargin;
        if (end - first - lead - tail < options.calibrationLength / 2) continue;
        const std::vector<Keyframe> resting(first + lead, end - tail);
        const Estimate prior{usual, IntrinsicsVector::Unit(LogFocal) * options.zoomDeviation};
        const bool isFound = calibrate(footage, resting, prior, pool)[LogFocal] < options.zoomDeviation;
        const double zoom =
            changes[resting[resting.size() / 2].frame][0] + footage.camera.intrinsics[LogFocal] - usual[LogFocal];
        if (isFound) levels.push_back({resting.front().frame, resting.back().frame, zoom});
        footage.camera.intrinsics = usual;
    }
    if (levels.empty()) return;

    // Between two levels, the correction is interpolated in proportion to how far the lens has zoomed.
    std::vector<double> zoomed{0};
    for (size_t frame = 1; frame < changes.size(); frame++)
        zoomed.push_back(zoomed.back() + std::abs(changes[frame][0] - changes[frame - 1][0]));
    std::vector<double> zooms;
    footage.isAtZoomLevel.clear();
    auto next = levels.begin();
    for (int frame = 0; frame < int(changes.size()); frame++) {
        if (next != levels.end() && frame >= next->first) ++next;
        const Level &from = levels[std::max<ptrdiff_t>(next - levels.begin() - 1, 0)];
        footage.isAtZoomLevel.push_back(frame >= from.first && frame <= from.last);
        // Before the first level and after the last, the zoom is reset to that level's. Later bundles measure it again.
        if (frame <= from.last || next == levels.end()) {
            zooms.push_back(from.zoom);
            continue;
        }
        const double share = (zoomed[frame] - zoomed[from.last]) / (zoomed[next->first] - zoomed[from.last] + tiny);
        const double fromExcess = from.zoom - changes[from.last][0], toExcess = next->zoom - changes[next->first][0];
        zooms.push_back(changes[frame][0] + fromExcess + share * (toExcess - fromExcess));
    }
    // Make the zooms relative to the first frame, because the intrinsics describe the lens at the start of the video.
    const double start = footage.input.zooms ? std::log(footage.input.zooms[0]) : 0;
    for (size_t frame = 0; frame < changes.size(); frame++) changes[frame][0] = zooms[frame] - zooms[0] + start;
    if (footage.input.deviations.focal > 0) footage.camera.intrinsics[LogFocal] += zooms[0] - start;
}
