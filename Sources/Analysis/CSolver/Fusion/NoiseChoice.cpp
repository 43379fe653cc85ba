#include "NoiseChoice.hpp"

namespace {

/// Finds the window of `length` links that contains the most links with travel measured in the picture. Returns the
/// index of the window's first link, and the number of such links in it.
std::pair<size_t, size_t> bestWindow(const std::vector<Link> &links, size_t length) {
    std::pair<size_t, size_t> best{0, 0};
    for (size_t end = 1, count = 0; end <= links.size(); end++) {
        count += links[end - 1].showsTravel();
        if (end > length) count -= links[end - 1 - length].showsTravel();
        if (count > best.second) best = {end - std::min(end, length), count};
    }
    return best;
}

}  // namespace

Noise chooseNoise(const Trajectory &fitted, TrajectoryFit::FocalPrior focal) {
    const Chain &chain = *fitted.chain;
    const FusionOptions &options = chain.options;
    size_t first = 0, end = 0;
    std::tie(first, end) = bestWindow(chain.links, options.noiseWindow);
    if (end == 0) return {};
    // Trim the window to start and end with travel measured in the picture. Other links cannot reveal the GPS error.
    end = std::min(first + options.noiseWindow, chain.links.size());
    while (!chain.links[first].showsTravel()) first++;
    while (!chain.links[end - 1].showsTravel()) end--;

    Trajectory best = fitted;
    double leastScore = INFINITY;
    const auto improves = [&](const Noise &noise) {
        Trajectory trial = best;
        trial.noise = noise;
        TrajectoryFit fit(trial, focal, first, end);
        fit.problem.solve(options.trialIterations);
        const double rarity =
            (square(std::log(noise.wander / PhoneWander)) + square(std::log(noise.jitter / PhoneJitter))) /
                (2 * square(options.receiverPrior)) +
            options.pictureNoisePenalty * std::log(noise.picture) / std::log(options.pictureNoiseStep);
        const double score = fit.problem.negativeLogEvidence() + rarity;
        if (!(score < leastScore)) return false;
        std::tie(leastScore, best) = std::pair(score, trial);
        return true;
    };
    // Steps one noise parameter down or up while the score improves. Returns whether the parameter changed.
    const auto search = [&](double Noise::*part, double step, double least, double greatest) {
        for (const double factor : {1 / step, step}) {
            int steps = 0;
            for (Noise trial = best.noise;
                 (trial.*part *= factor) > least && trial.*part < greatest && improves(trial);)
                steps++;
            if (steps > 0) return true;
        }
        return false;
    };
    improves({});
    for (bool moved = true; moved;) {
        moved = search(&Noise::jitter, options.jitterStep, options.leastJitter, options.greatestJitter);
        moved |= search(&Noise::wander, options.wanderStep, options.leastWander, options.greatestWander);
        moved |= search(&Noise::picture, options.pictureNoiseStep, 1 / std::sqrt(options.pictureNoiseStep),
                        options.greatestPictureNoise);
        if (chain.input.tilt == TiltSourceVehicle)
            moved |= search(&Noise::attitude, options.attitudeStep, options.leastAttitudeNoise, options.attitudeStep);
    }
    best.noise.jumps = best.noise.wander >= options.jumpingWander;
    return best.noise;
}
