// A receiver's error: a slow wander that forgets its past over a minute (a Gauss-Markov process), plus a quick jitter.
#pragma once

#include "Algebra.hpp"

struct Receiver {
    /// Standard deviations along each axis, in metres. A phone's, until its log has shown better or worse.
    double wander = 2, jitter = 0.5;

    /// The share of the wander that is left after so many seconds.
    static double memory(double seconds) { return std::exp(-seconds / 60); }

    /// The standard deviation of what is new in the wander after so many seconds.
    double renewal(double seconds) const { return wander * std::sqrt(1 - square(memory(seconds))); }

    /// How far a fix lies from the solved path.
    struct Misfit {
        double time;
        Vector2 offset;
    };

    /// The likeliest receiver to have left these misfits, which are in order of time.
    static Receiver likeliest(const std::vector<Misfit> &misfits) {
        Receiver best;
        double least = INFINITY;
        for (double wander = 0.5; wander < 20; wander *= M_SQRT2) {
            for (double jitter = 0.1; jitter < 10; jitter *= M_SQRT2) {
                const Receiver trial{wander, jitter};
                const double surprise = trial.surprise(misfits) + square(std::log(wander / Receiver().wander)) +
                                        square(std::log(jitter / Receiver().jitter));
                if (surprise < least) std::tie(least, best) = std::pair(surprise, trial);
            }
        }
        return best;
    }

private:
    /// Twice the negative logarithm of the likelihood, by a Kalman filter. A wild fix counts only as a poor one.
    double surprise(const std::vector<Misfit> &misfits) const {
        double total = 0, variance = square(jitter);
        Vector2 mean = misfits.empty() ? Vector2::Zero() : misfits[0].offset;
        for (size_t i = 1; i < misfits.size(); i++) {
            const double kept = memory(misfits[i].time - misfits[i - 1].time);
            variance = square(kept) * variance + square(wander) * (1 - square(kept));
            const Vector2 news = misfits[i].offset - kept * mean;
            const double spread = variance + square(jitter);
            total += std::min(news.squaredNorm() / spread, 16.0) + 2 * std::log(spread);
            mean = kept * mean + variance / spread * news;
            variance *= square(jitter) / spread;
        }
        return total;
    }
};
