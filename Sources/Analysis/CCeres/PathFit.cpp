// Fits a path to the picture's steps, the camera's height, the receiver's fixes and the logged attitude, all at once.
#include "LinearError.hpp"
#include "Path.hpp"
#include "PathResiduals.hpp"

namespace {

using Term = LinearError::Term;
Term axis(Vector3 &block, int index, double factor = 1) { return {block.data(), 3, index, factor}; }
Term single(double &block, double factor = 1) { return {&block, 1, 0, factor}; }

/// The mean of the fixes within one link. A quick receiver's errors are alike from fix to fix, so more tell no more.
struct LinkFix {
    size_t link;
    double time = 0, badness = 0;
    bool hasAltitude = true;
    /// The fixes, less where the path is at their times.
    Vector3 misfit = Vector3::Zero();
};

std::vector<LinkFix> linkFixes(const Path &path) {
    const Chain &chain = path.chain;
    const LoggedFix *fix = chain.evidence.fixes, *end = fix + chain.evidence.fix_count;
    std::vector<LinkFix> means;
    for (size_t index = 0; index < chain.links.size(); index++) {
        const Link &link = chain.links[index];
        LinkFix mean{index};
        double count = 0;
        for (size_t frame = link.first; fix != end && fix->time <= chain.time(link.last) + 1e-3; fix++) {
            if (fix->time < chain.time(0) - 1e-3) continue;
            while (frame + 1 < link.last && chain.time(frame + 1) < fix->time) frame++;
            const double share =
                (fix->time - chain.time(frame)) / std::max(chain.time(frame + 1) - chain.time(frame), 1e-3);
            mean.misfit +=
                vector(fix->position) - (1 - share) * path.place(index, frame) - share * path.place(index, frame + 1);
            mean.time += fix->time;
            mean.badness += fix->badness;
            mean.hasAltitude &= fix->has_altitude;
            count++;
        }
        if (count > 0)
            means.push_back({index, mean.time / count, mean.badness / count, mean.hasAltitude, mean.misfit / count});
    }
    return means;
}

class Fit {
public:
    Fit(Path &path, double gainDeviation)
        : path(path), chain(path.chain), evidence(chain.evidence), problem(borrowingLosses()) {
        for (size_t index = 0; index < chain.links.size(); index++) {
            addTurn(chain.links[index], path.knots[index], path.knots[index + 1]);
            addTravel(chain.links[index], path.knots[index], path.knots[index + 1]);
        }
        for (size_t index = 0; index < path.knots.size(); index++) addAttitude(index);
        addFixes();
        LinearError::add(problem, {single(path.gain)}, 1, gainDeviation);
        LinearError::add(problem, {single(path.logHeight)}, std::log(evidence.height), evidence.height_deviation,
                         &robust);
        // The picture shows a mounted camera's roll by the axis that it turns about.
        LinearError::add(problem, {single(path.lean)}, 0, (chain.isMounted && !evidence.has_tilt ? 3 : 1e-3) * degree);
        LinearError::add(problem, {single(path.lag)}, 0, 0.5);
        LinearError::add(problem, {single(path.bias)}, 0, (chain.isMounted ? 10 : 1e-3) * degree);
    }

    /// A long drive has a good first guess, and must be quick enough for a slider.
    double solve() { return solveChain(problem, path.knots.size() > 400 ? 8 : 25); }

private:
    static ceres::Problem::Options borrowingLosses() {
        ceres::Problem::Options options;
        options.loss_function_ownership = ceres::DO_NOT_TAKE_OWNERSHIP;
        return options;
    }

    void addTurn(const Link &link, Knot &from, Knot &to) {
        const Vector3 seen = chain.turn(link.first, link.last);
        double variance = square((evidence.has_gyroscope ? 0.3 : 1.5) * degree) * link.duration;
        if (link.turn == Link::Turn::disputed) variance = square(5 * degree) * link.duration;
        if (link.turn == Link::Turn::picture) {
            // The adjustment's own variance takes the corners' errors as independent, and they creep together.
            const double creep = (link.travel == Link::Travel::picture ? 0.02 : 0.003) * degree;
            variance =
                4 * link.turnVariance + square(creep) * link.duration + square(0.03 * degree) * seen.norm() / degree;
        }
        // A road's slope changes by about this much over 10 m.
        const double bend = evidence.levels_to_road ? square(0.3 * degree) * link.speed * link.duration / 10 : 0;
        const Vector3 deviations = Vector3(variance + bend, variance + bend, variance).cwiseSqrt();
        const bool isSeen = link.turn != Link::Turn::logs;
        // A gap may be a cut, across which anything can have happened.
        problem.AddResidualBlock(new ceres::AutoDiffCostFunction<TurnError, 3, 3, 3, 1>(
                                     new TurnError{from.guess, to.guess, seen, deviations, isSeen}),
                                 isSeen ? nullptr : &robust, from.turn.data(), to.turn.data(), &path.gain);
    }

    void addTravel(const Link &link, Knot &from, Knot &to) {
        const Vector3 seen = from.guess * chain.travel(link.first, link.last);
        const bool isSeen = link.travel == Link::Travel::picture && seen.norm() > 0;
        double scaleDeviation = link.travel == Link::Travel::none ? std::sqrt(0.01 + link.scaleVariance) : 3;
        if (isSeen) {
            const Vector3 along = seen.normalized();
            const double floor = 0.003 / std::exp(from.guessedScale);
            const Matrix3 lengthwise = along * along.transpose();
            const Matrix3 stiffness = lengthwise / (0.01 * seen.norm() + floor) +
                                      (Matrix3::Identity() - lengthwise) / (0.002 * seen.norm() + floor);
            problem.AddResidualBlock(
                new ceres::AutoDiffCostFunction<TravelError, 3, 3, 3, 3, 1>(new TravelError{seen, stiffness}), nullptr,
                from.turn.data(), from.place.data(), to.place.data(), &from.scale);
            scaleDeviation = std::sqrt(link.scaleVariance + square(0.015) * link.duration);
        } else {
            const bool isLogged = link.travel == Link::Travel::logs;
            const bool isCovered = evidence.frames[link.first].has_position && evidence.frames[link.last].has_position;
            const Vector3 logged =
                isLogged ? Vector3(chain.logged(link.last) - chain.logged(link.first)) : Vector3::Zero();
            const double deviation = !isLogged ? 0.01 : (isCovered ? 0.3 : 30) * std::sqrt(link.duration);
            for (int i = 0; i < 3; i++)
                LinearError::add(problem, {axis(to.place, i), axis(from.place, i, -1)}, logged[i], deviation);
        }
        LinearError::add(problem, {single(to.scale), single(from.scale, -1)}, 0, scaleDeviation, &robust);
        if (!isSeen) return;
        if (std::isfinite(link.heightDeviation)) {
            LinearError::add(problem, {single(path.logHeight), single(from.scale, -1)}, link.logHeight,
                             link.heightDeviation, &robust);
        }
        if (evidence.has_tilt && !evidence.levels_to_road) return;
        // A road is level on the whole: its slope is a few degrees, and lasts for some hundred metres.
        const double length = std::max(seen.norm() * std::exp(from.guessedScale), 0.1);
        const double slope =
            evidence.levels_to_road ? 0.4 * degree * std::sqrt(10 / length) : 3 * degree * std::sqrt(200 / length);
        LinearError::add(problem, {axis(to.place, 2), axis(from.place, 2, -1)}, 0, slope * length, &robust);
    }

    /// Each deviation here is that of one second's average.
    void addAttitude(size_t index) {
        Knot &knot = path.knots[index];
        const Link &before = chain.links[index > 0 ? index - 1 : 0],
                   &after = chain.links[std::min(index, chain.links.size() - 1)];
        const bool isAdrift = before.turn != Link::Turn::picture && after.turn != Link::Turn::picture;
        const double perSecond = degree / std::sqrt((before.duration + after.duration) / 2);
        const Rotation expected = chain.expected(knot.frame);

        // With no sensor, people hold the horizon level far more surely than they aim at it.
        Vector2 tilt = evidence.has_tilt && !evidence.levels_to_road ? Vector2(2, 1) : Vector2(15, 3);
        if (isAdrift) tilt = {1, 1};
        const Vector3 up = expected.conjugate() * Vector3::UnitZ();
        problem.AddResidualBlock(new ceres::AutoDiffCostFunction<TiltError, 2, 3, 1>(
                                     new TiltError{knot.guess, up, tilt[0] * perSecond, tilt[1] * perSecond}),
                                 &mild, knot.turn.data(), &path.lean);

        // Where the picture shows the travel, the fixes tell north far better than a compass or a course does.
        const bool showsTravel = after.travel == Link::Travel::picture && after.speed > 1;
        double heading = 1000;
        if (evidence.heading == HeadingMeasured) heading = isAdrift ? 0.5 : showsTravel && chain.isMounted ? 10 : 3;
        if (evidence.heading == HeadingOfCourse && !showsTravel && after.speed > 1) {
            heading = std::hypot(isAdrift || chain.isMounted ? 1 : 5, path.receiver.renewal(1) / after.speed / degree);
        }
        if (evidence.heading == HeadingFixed && index == 0) heading = 0.01;
        if (evidence.heading != HeadingFixed || index == 0) {
            // Beside a cut, the logs may still be on the other side of it.
            ceres::LossFunction *loss = before.turn == after.turn ? static_cast<ceres::LossFunction *>(&mild) : &robust;
            const bool showsRate = evidence.heading != HeadingFixed && before.turn == Link::Turn::picture &&
                                   after.turn == Link::Turn::picture;
            const double rate = showsRate ? chain.turn(before.first, after.last).dot(up) /
                                                std::max(chain.time(after.last) - chain.time(before.first), 1e-3)
                                          : 0;
            problem.AddResidualBlock(new ceres::AutoDiffCostFunction<HeadingError, 1, 3, 1, 1>(new HeadingError{
                                         knot.guess * expected.conjugate(), rate, heading * perSecond}),
                                     loss, knot.turn.data(), &path.bias, &path.lag);
        }
        LinearError::add(problem, {single(knot.scale)}, knot.guessedScale, 10);
    }

    void addFixes() {
        Knot *previous = nullptr;
        bool hasAltitude = false;
        // A receiver's altitude is far worse than its position.
        const Vector3 worse(1, 1, 3);
        for (const LinkFix &fix : linkFixes(path)) {
            const Link &link = chain.links[fix.link];
            Knot &from = path.knots[fix.link], &to = path.knots[fix.link + 1];
            const double share = (fix.time - chain.time(link.first)) / link.duration;
            const Vector3 target = from.place + share * (to.place - from.place) + fix.misfit;
            const bool usesAltitude = fix.hasAltitude && !evidence.levels_to_road;
            hasAltitude |= usesAltitude;
            for (int i = 0; i < 3; i++) {
                if (i < 2 || usesAltitude) {
                    LinearError::add(problem,
                                     {axis(from.place, i, 1 - share), axis(to.place, i, share), axis(from.wander, i)},
                                     target[i], worse[i] * path.receiver.jitter * fix.badness, &mild);
                }
                std::vector<Term> terms{axis(from.wander, i)};
                const double elapsed =
                    previous ? chain.time(from.frame) - chain.time(previous->frame) + 1e-3 : INFINITY;
                if (previous) terms.push_back(axis(previous->wander, i, -Receiver::memory(elapsed)));
                LinearError::add(problem, terms, 0, worse[i] * path.receiver.renewal(elapsed), &mild);
            }
            previous = &from;
        }
        for (int i = previous ? 2 : 0; i < (hasAltitude ? 2 : 3); i++) {
            LinearError::add(problem, {axis(path.knots[0].place, i)}, chain.logged(0)[i], 1);
        }
    }

    Path &path;
    const Chain &chain;
    const PathEvidence &evidence;
    /// Under the first, an error that is far out ceases to pull. Under the second it pulls no harder.
    ceres::CauchyLoss robust{2};
    ceres::HuberLoss mild{2.5};
    ceres::Problem problem;
};

/// A lens is either about right or far out. Only when the logs insist on the second may they stretch the turns freely.
double settleGain(Path &path) {
    const double loose = 0.3, tight = 0.007;
    const double looseCost = Fit(path, loose).solve();
    if (std::abs(path.gain - 1) < 0.06) return tight;
    return Fit(path, tight).solve() - looseCost > 12 ? loose : tight;
}

}  // namespace

PathSummary solve_path(PathEvidence evidence, SolvedFrame *solved) {
    Chain chain(evidence);
    measureHeights(chain);
    Path path(chain);
    const double gainDeviation = settleGain(path);
    std::vector<Receiver::Misfit> misfits;
    for (const LinkFix &fix : linkFixes(path)) misfits.push_back({fix.time, fix.misfit.head<2>()});
    path.receiver = Receiver::likeliest(misfits);
    Fit(path, gainDeviation).solve();

    double heightWeight = 0, distance = 0;
    for (size_t index = 0; index < chain.links.size(); index++) {
        const Link &link = chain.links[index];
        const double scale = link.travel == Link::Travel::picture ? std::exp(path.knots[index].scale) : 0;
        for (size_t frame = link.first + (index > 0); frame <= link.last; frame++) {
            solved[frame] = {triple(path.place(index, frame)), triple(rotationVector(path.attitude(index, frame))),
                             scale, link.turn == Link::Turn::picture};
        }
        const double miss = link.logHeight + path.knots[index].scale - path.logHeight;
        heightWeight += robustWeight(miss, 3 * link.heightDeviation) / square(link.heightDeviation);
        if (scale > 0) distance += link.speed * link.duration;
    }
    // The height is only as sure as the metre is, which comes from the receiver.
    const double heightDeviation = std::sqrt(4 / heightWeight + square(path.receiver.wander / distance));

    // The usual difference from the logged attitude, which the fit knows better than the chain's first look did.
    std::vector<Weighted> parts[3];
    for (size_t index = 0; index < chain.links.size(); index++) {
        const Link &link = chain.links[index];
        if (link.turn == Link::Turn::logs) continue;
        const Vector3 rest = rotationVector(chain.expected(link.first).conjugate() * path.knots[index].attitude());
        for (int i = 0; i < 3; i++) parts[i].push_back({rest[i], link.speed * link.duration});
    }
    const Vector3 forward = chain.mounting.conjugate() * Vector3::UnitZ();
    const Vector3 rest(weightedMedian(parts[0]), weightedMedian(parts[1]), weightedMedian(parts[2]));
    const Rotation mounting =
        chain.mounting * rotation(evidence.has_tilt ? Vector3::Zero() : Vector3(forward * forward.dot(rest)));
    const Triple turn = triple(rotationVector(mounting));
    return {chain.isMounted, turn, std::exp(path.logHeight), heightDeviation, path.gain, path.receiver.wander};
}
