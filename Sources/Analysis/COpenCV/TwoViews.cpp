#include "TwoViews.hpp"

#include "Quantile.hpp"

using cv::Matx33d;
using cv::Vec3d;

namespace {

/// The unknowns: three of rotation, and two that move the direction of travel sideways.
using Vec5 = cv::Vec<double, 5>;
using Mat5 = cv::Matx<double, 5, 5>;

/// The range of tracking noise, in pixels. The upper end allows for a rolling shutter and a lens that is not as stated.
constexpr double leastNoise = 0.08, mostNoise = 1.2;
/// A patch that slides this many pixels has also changed shape enough to double its variance.
constexpr double distortingParallax = 8, mostStretch = 16;
/// Strays lie as if spread over a square this many pixels wide, or wider where the scene itself moves fast.
constexpr double straySpread = 30;

double square(double value) { return value * value; }

/// Student's t with 5 degrees of freedom, without its constant factor, for a squared error in standard deviations.
double bell(double squared) {
    const double base = 1 / (1 + squared / 5);
    return base * base * base;
}

/// What is left of a match's move once the rotation is taken out, in pixels.
struct Residual {
    /// Across the epipolar line, and along it away from the direction of travel.
    double across, parallax;
    Vec3d turned, normal, outward;
    /// The sine of the angle between the feature and the direction of travel.
    double sine;
    double stretch;

    Residual(const Match &match, const Motion &motion, double pixel)
        : turned(motion.rotation * match.after), normal(motion.travel.cross(match.before)), stretch(match.stretch) {
        sine = std::sqrt(normal.dot(normal)) + 1e-12;
        normal *= 1 / sine;
        outward = normal.cross(match.before);
        across = normal.dot(turned) / pixel;
        parallax = outward.dot(turned) / pixel;
    }

    /// The squared error as a far feature and as a near one. Nothing that stands still slides inward.
    double farError() const { return square(across) + square(parallax); }
    double nearError() const { return square(across) / stretch + square(std::min(parallax, 0.0)); }
};

/// One Gauss-Newton step.
class NormalEquations {
public:
    NormalEquations(const Motion &motion, double pixel)
        : motion(motion),
          pixel(pixel),
          side(cv::normalize(motion.travel.cross(std::abs(motion.travel[1]) < 0.9 ? Vec3d(0, 1, 0) : Vec3d(1, 0, 0)))),
          lift(motion.travel.cross(side)) {}

    /// Pulls the feature onto its epipolar line.
    void addAcross(const Residual &residual, double weight) {
        const Vec3d byTurn = residual.turned.cross(residual.normal) * (1 / pixel);
        // Moving the direction of travel swings the line about the feature.
        const Vec3d byTravel = residual.normal * (residual.parallax / std::max(residual.sine, 0.02));
        addRow<5>({byTurn[0], byTurn[1], byTurn[2], byTravel.dot(side), byTravel.dot(lift)}, residual.across, weight);
    }

    /// Pulls the feature to where the rotation alone would put it.
    void addWhole(const Residual &residual, double weight) {
        addRow<3>(residual.turned.cross(residual.normal) * (1 / pixel), residual.across, weight);
        addRow<3>(residual.turned.cross(residual.outward) * (1 / pixel), residual.parallax, weight);
    }

    Motion solved() const {
        const Vec5 step = information().solve(-gradient, cv::DECOMP_CHOLESKY);
        return {rotationFromVector({step[0], step[1], step[2]}) * motion.rotation,
                cv::normalize(motion.travel + side * step[3] + lift * step[4])};
    }

    /// Per square pixel of noise. A little damping keeps the direction where it is while nothing tells it.
    Mat5 information() const {
        Mat5 full = upper;
        for (int row = 0; row < 5; row++) {
            for (int column = 0; column < row; column++) full(row, column) = upper(column, row);
            full(row, row) += 0.1;
        }
        return full;
    }

private:
    template <int unknowns>
    void addRow(const cv::Vec<double, unknowns> &slope, double error, double weight) {
        for (int row = 0; row < unknowns; row++) {
            const double weighted = slope[row] * weight;
            gradient[row] += weighted * error;
            for (int column = row; column < unknowns; column++) upper(row, column) += weighted * slope[column];
        }
    }

    const Motion motion;
    const double pixel;
    Vec3d side, lift;
    Mat5 upper = Mat5::zeros();
    Vec5 gradient;
};

/// Finds the right valley, by trying motions that fit a few features each.
class Search {
public:
    Search(const std::vector<Match> &matches, const Motion &guess, double pixel, double noise, bool mayTravel)
        : matches(matches), guess(guess), pixel(pixel), tolerance(std::max(0.5, 2 * noise)), mayTravel(mayTravel) {
        double sum = 0;
        for (const Match &match : matches) summedTrust.push_back(sum += match.trust);
    }

    Motion run() {
        consider(guess);
        for (int attempt = 0; attempt < 60; attempt++) {
            // Stop once a sample of scene features alone has very likely been drawn.
            const double clean = std::pow(bestAgreement, mayTravel ? 6 : 2);
            if (attempt >= 4 && std::pow(1 - clean, attempt) < 0.01) break;
            Motion start = attempt % 8 < 4 ? guess : best;
            if (attempt % 4 == 2) start.travel = {0, 0, 1};
            if (attempt % 4 == 3) {
                start.travel = cv::normalize(Vec3d(random.gaussian(1), random.gaussian(0.3), random.gaussian(1)));
            }
            const bool areNear = mayTravel && attempt % 4 != 1;
            const Motion motion = fitSample(start, areNear ? 6 : 2, areNear);
            // A few noisy features give only a rough motion. Let the others pull it in, where it has a chance.
            if (consider(motion) && areNear) consider(polished(motion));
            if (attempt == 1 && mayTravel && bestAgreement < 0.8) consider(polished(motion));
        }
        return best;
    }

private:
    /// Fits every feature as a near one, with a tolerance that shrinks as they come to agree.
    Motion polished(Motion motion) const {
        for (int round = 0; round < 3; round++) {
            std::vector<Residual> residuals;
            std::vector<double> errors;
            for (const Match &match : matches) {
                residuals.emplace_back(match, motion, pixel);
                errors.push_back(square(residuals.back().across) / residuals.back().stretch);
            }
            const double variance = std::max(quantile(errors, 0.5), 0.1);
            NormalEquations equations(motion, pixel);
            double outward = 0;
            for (size_t i = 0; i < matches.size(); i++) {
                const Residual &residual = residuals[i];
                const double error = square(residual.across) / residual.stretch;
                const double weight = matches[i].trust * bell(error / variance / 2);
                equations.addAcross(residual, weight / residual.stretch);
                outward += weight * std::clamp(residual.parallax, -2.0, 2.0);
            }
            motion = equations.solved();
            if (outward < 0) motion.travel = -motion.travel;
        }
        return motion;
    }

    Motion fitSample(Motion motion, int count, bool areNear) {
        std::vector<const Match *> sample;
        for (int i = 0; i < count; i++) {
            const double pick = random.uniform(0.0, summedTrust.back());
            sample.push_back(&matches[std::lower_bound(summedTrust.begin(), summedTrust.end() - 1, pick) -
                                      summedTrust.begin()]);
        }
        double parallax = 0;
        for (int round = 0; round < (areNear ? 5 : 2); round++) {
            NormalEquations equations(motion, pixel);
            parallax = 0;
            for (const Match *match : sample) {
                const Residual residual(*match, motion, pixel);
                parallax += residual.parallax;
                areNear ? equations.addAcross(residual, 1) : equations.addWhole(residual, 1);
            }
            motion = equations.solved();
        }
        if (areNear && parallax < 0) motion.travel = -motion.travel;
        return motion;
    }

    /// Whether the motion is the best so far.
    bool consider(const Motion &motion) {
        double score = 0, agreement = 0;
        for (const Match &match : matches) {
            const Residual residual(match, motion, pixel);
            const double far = bell(residual.farError() / square(tolerance));
            const double near = mayTravel ? bell(residual.nearError() / square(tolerance)) : 0;
            // A far feature agrees in two dimensions and a near one only in one, so it says more.
            score += match.trust * std::max(far, 0.8 * near);
            if (std::max(far, near) > 0.15) agreement += match.trust;
        }
        // Where traffic lets two motions fit about as well, the one that carries on as before is the likelier.
        const double surprise = cv::norm(vectorFromRotation(guess.rotation.t() * motion.rotation)) / pixel;
        score *= 1 - 0.15 * surprise / (surprise + 4) - 0.05 * cv::norm(motion.travel - guess.travel);
        if (!(score > bestScore)) return false;
        best = motion;
        bestScore = score;
        bestAgreement = std::min(agreement / summedTrust.back(), 1.0);
        return true;
    }

    const std::vector<Match> &matches;
    const Motion guess;
    const double pixel, tolerance;
    const bool mayTravel;
    std::vector<double> summedTrust;
    cv::RNG random;
    Motion best;
    double bestScore = -1, bestAgreement = 0;
};

/// Expectation-maximisation over the three kinds of feature.
class Mixture {
public:
    Mixture(const std::vector<Match> &matches, const Motion &start, double pixel, bool mayTravel)
        : matches(matches), pixel(pixel), farShare(mayTravel ? 0.3 : 0.8), nearShare(mayTravel ? 0.5 : 0) {
        fit.motion = start;
        fit.belonging.resize(matches.size());
        std::vector<double> parallaxes;
        for (const Match &match : matches) parallaxes.push_back(Residual(match, start, pixel).parallax);
        if (mayTravel) typicalParallax = std::max(typicalParallax, quantile(parallaxes, 0.5));
    }

    TwoViewFit run() {
        constexpr int rounds = 8;
        for (int round = 0; round < rounds; round++) {
            // Where most features show parallax, the rest have a little too, and calling them far would bias the turn.
            if (round == rounds / 2 && nearShare > 2 * farShare) farShare = 0;
            improve();
        }
        const Mat5 covariance = information.inv(cv::DECOMP_CHOLESKY) * square(noise);
        fit.rotationVariance = std::max({covariance(0, 0), covariance(1, 1), covariance(2, 2)});
        if (nearShare > farShare && typicalParallax > 4 * noise) {
            fit.travelDeviation = std::sqrt(covariance(3, 3) + covariance(4, 4));
        }
        fit.noise = noise;
        return fit;
    }

private:
    void improve() {
        NormalEquations equations(fit.motion, pixel);
        std::vector<double> errors, parallaxes;
        const double strayLikelihood =
            std::max(1 - farShare - nearShare, 0.05) / square(straySpread + 4 * typicalParallax);
        const double variance = square(noise), scale = std::max(typicalParallax, 3 * noise);
        double farSum = 0, nearSum = 0, trustSum = 0;
        fit.support = 0;
        for (size_t i = 0; i < matches.size(); i++) {
            const Residual residual(matches[i], fit.motion, pixel);
            const double farError = residual.farError() / variance, nearError = residual.nearError() / variance;
            double far = farShare * bell(farError) / (2 * CV_PI * variance);
            double near = nearShare * bell(nearError) * 0.38 / (noise * std::sqrt(residual.stretch)) /
                          (scale * square(1 + std::max(residual.parallax, 0.0) / scale));
            const double total = far + near + strayLikelihood;
            far /= total;
            near /= total;
            const double farWeight = matches[i].trust * far / (1 + farError / 5);
            const double nearWeight = matches[i].trust * near / (1 + nearError / 5);
            const bool slidesOutward = residual.parallax > 0;
            if (slidesOutward) equations.addAcross(residual, nearWeight / residual.stretch);
            if (!slidesOutward || far > 1e-3) equations.addWhole(residual, farWeight + (slidesOutward ? 0 : nearWeight));
            fit.support += fit.belonging[i] = far + near;
            farSum += far * matches[i].trust;
            nearSum += near * matches[i].trust;
            trustSum += matches[i].trust;
            if (far + near > 0.3) errors.push_back(std::abs(residual.across) / std::sqrt(residual.stretch));
            if (near > 0.5) parallaxes.push_back(residual.parallax);
        }
        fit.motion = equations.solved();
        information = equations.information();
        farShare = farSum / trustSum;
        nearShare = nearSum / trustSum;
        noise = std::clamp(1.5 * quantile(errors, 0.5), leastNoise, mostNoise);
        typicalParallax = quantile(parallaxes, 0.5);
    }

    const std::vector<Match> &matches;
    const double pixel;
    double farShare, nearShare;
    /// In pixels.
    double noise = 0.6, typicalParallax = 4;
    Mat5 information;
    TwoViewFit fit;
};

}  // namespace

TwoViewFit fitTwoViews(std::vector<Match> matches, const Motion &guess, double pixel, double noise, bool mayTravel) {
    if (matches.empty()) return {};
    // The stretch is held while motions compete. Otherwise a wild one would win by making every tolerance wide.
    const auto stretchFor = [&](const Motion &motion) {
        for (Match &match : matches) {
            const double slide = cv::norm(motion.rotation * match.after - match.before) / pixel;
            match.stretch = std::min(1 + square(slide / distortingParallax), mostStretch);
        }
    };
    stretchFor(guess);
    const Motion start = Search(matches, guess, pixel, noise, mayTravel).run();
    stretchFor(start);
    return Mixture(matches, start, pixel, mayTravel).run();
}

Matx33d rotationFromVector(const Vec3d &vector) {
    const double angle = std::sqrt(vector.dot(vector)) + 1e-30;
    const Vec3d axis = vector * (1 / angle);
    const Matx33d cross(0, -axis[2], axis[1], axis[2], 0, -axis[0], -axis[1], axis[0], 0);
    return Matx33d::eye() + cross * std::sin(angle) + cross * cross * (1 - std::cos(angle));
}

Vec3d vectorFromRotation(const Matx33d &r) {
    const Vec3d twiceSine(r(2, 1) - r(1, 2), r(0, 2) - r(2, 0), r(1, 0) - r(0, 1));
    const double length = std::sqrt(twiceSine.dot(twiceSine)) + 1e-30;
    return twiceSine * (std::atan2(length, cv::trace(r) - 1) / length);
}
