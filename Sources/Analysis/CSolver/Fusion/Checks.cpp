#include "Checks.hpp"

namespace {

/// For each link, the verdict that the checks have reached so far.
using Verdicts = std::vector<Verdict>;

void reject(Verdicts &verdicts, size_t first, size_t end, Verdict reason) {
    std::replace(verdicts.begin() + ptrdiff_t(first), verdicts.begin() + ptrdiff_t(end), VerdictSolved, reason);
}

/// Calls `visit(first, end)` for each maximal run of consecutive links that pass the test.
template <typename Test, typename Visit>
void forEachRun(size_t count, Test passes, Visit visit) {
    for (size_t first = 0, end; first < count; first = end + 1) {
        for (end = first; end < count && passes(end);) end++;
        if (end > first) visit(first, end);
    }
}

/// Rejects stretches with no parallax while the rider moves. The picture is then frozen, or filled by a vehicle that
/// travels alongside.
void checkParallax(const Chain &chain, Verdicts &verdicts) {
    // A drone is exempt, because the ground shows little parallax from high up.
    if (chain.input.fix_count == 0 || chain.input.flies) return;
    const auto lacksParallax = [&](size_t index) {
        return chain.links[index].isSolved() && chain.links[index].travel == Link::Travel::logs;
    };
    forEachRun(verdicts.size(), lacksParallax, [&](size_t first, size_t end) {
        double distance = 0;
        for (size_t index = first; index < end; index++) distance += chain.links[index].length();
        if (distance >= chain.options.frozenDistance) reject(verdicts, first, end, VerdictNoParallax);
    });
}

/// The directions of travel of a link and the next, both in the axes of the frame between them.
std::pair<Vector3, Vector3> directionsAround(const Chain &chain, size_t index) {
    const Link &link = chain.links[index], &next = chain.links[index + 1];
    return {-chain.travel(link.last, link.first).normalized(), chain.travel(next.first, next.last).normalized()};
}

bool bothTravel(const Chain &chain, size_t index, double leastSpeed) {
    const Link &link = chain.links[index], &next = chain.links[index + 1];
    return link.showsTravel() && next.showsTravel() && std::min(link.speed, next.speed) > leastSpeed;
}

/// Rejects sharp kinks in the path, which no vehicle can drive. The test works whichever way the camera faces.
void checkKinks(const Chain &chain, Verdicts &verdicts) {
    const FusionOptions &options = chain.options;
    for (size_t index = 0; index + 1 < verdicts.size(); index++) {
        if (!bothTravel(chain, index, options.vehicleSpeed)) continue;
        const Link &link = chain.links[index], &next = chain.links[index + 1];
        const auto [before, after] = directionsAround(chain, index);
        const double allowed = options.kinkAllowance + options.greatestAcceleration * (link.duration + next.duration) /
                                                           (link.speed + next.speed);
        if (angleBetween(before, after) > allowed) reject(verdicts, index, index + 2, VerdictImplausible);
    }
}

/// The turn to the left over one link, in radians. `seen` is from the picture, and `told` is from the logs.
struct TurnPair {
    bool isKnown;
    double seen, told;
    /// The possible error of the logged direction in this link, in radians.
    double loggedError;
};

/// Rejects stretches of a few seconds in which the picture and the logs turn differently, by more than a wrong lens, a
/// wrong clock or a poor log could explain.
void compareTurns(const std::vector<TurnPair> &pairs, const FusionOptions &options, Verdicts &verdicts) {
    forEachRun(
        pairs.size(), [&](size_t index) { return pairs[index].isKnown; },
        [&](size_t start, size_t stop) {
            const size_t window = std::min(options.comparisonWindow, stop - start);
            for (size_t first = start; first + window <= stop; first++) {
                double difference = 0, seen = 0, told = 0, loggedError = 0;
                for (size_t index = first; index < first + window; index++) {
                    difference += pairs[index].seen - pairs[index].told;
                    seen += std::abs(pairs[index].seen);
                    told += std::abs(pairs[index].told);
                    loggedError = std::max(loggedError, pairs[index].loggedError);
                }
                const double allowed =
                    options.turnAllowance + loggedError + options.turnAllowanceShare * std::max(seen, told);
                if (std::abs(difference) > allowed) reject(verdicts, first, first + window, VerdictContradictsLogs);
            }
        });
}

/// Compares changes in the direction of travel with changes in the logged course. This also works for a camera that
/// pans.
void checkCourse(const Chain &chain, Verdicts &verdicts) {
    std::vector<TurnPair> pairs(verdicts.size());
    for (size_t index = 0; index + 1 < pairs.size(); index++) {
        if (!bothTravel(chain, index, chain.options.leastSpeed)) continue;
        const Link &link = chain.links[index], &next = chain.links[index + 1];
        const auto [before, after] = directionsAround(chain, index);
        pairs[index] = {true, angleAbout(chain.expectedUp(link.last), before, after),
                        angleAbout(Vector3::UnitZ(), chain.loggedTravel(link), chain.loggedTravel(next)),
                        chain.options.sidewaysAllowance / std::min(link.speed, next.speed)};
    }
    compareTurns(pairs, chain.options, verdicts);
}

/// Compares the camera's turns with a gyroscope's, or with a navigation system's.
void checkSensors(const Chain &chain, Verdicts &verdicts) {
    const bool turnsWithLog = chain.input.tilt == TiltSourceVehicle && chain.mounting.isRigid;
    if (!chain.input.gyroscope_turns && !turnsWithLog) return;
    std::vector<TurnPair> pairs;
    for (const Link &link : chain.links) {
        const Vector3 up = chain.expectedUp(link.first);
        Rotation told = Rotation::Identity();
        for (size_t frame = link.first + 1; frame <= link.last; frame++) told *= chain.loggedTurn(frame);
        // A gyroscope's axes may differ from the camera's, so compare only the sizes of the two turns.
        const Vector3 seen = chain.turn(link.first, link.last), logged = rotationVector(told);
        pairs.push_back(chain.input.gyroscope_turns ? TurnPair{link.isSolved(), seen.norm(), logged.norm(), 0}
                                                    : TurnPair{link.isSolved(), seen.dot(up), logged.dot(up), 0});
    }
    compareTurns(pairs, chain.options, verdicts);
}

/// Rejects links in which a mounted camera seems to move sideways. With only distant things in view, a turn looks like
/// sideways travel, and the error can be much larger than the covariance suggests.
void checkSidesteps(const Chain &chain, Verdicts &verdicts) {
    const FusionOptions &options = chain.options;
    double driven = 0, trusted = 0;
    for (const Link &link : chain.links) {
        if (!link.showsTravel() || link.speed < options.vehicleSpeed) continue;
        driven += link.duration;
        if (link.directionVariance < square(options.trustedDirection)) trusted += link.duration;
    }
    // Reject all links if the direction of travel is precise for too short a time. The estimated mounting would then be
    // unreliable, and an error in it would rotate the whole video's path.
    if (!chain.input.flies && trusted < std::min(options.trustedTime, driven / 2)) {
        reject(verdicts, 0, verdicts.size(), VerdictDegenerate);
    }
    for (size_t index = 0; chain.mounting.isRigid && index < verdicts.size(); index++) {
        const Link &link = chain.links[index];
        if (!link.showsTravel() || link.speed < options.vehicleSpeed ||
            link.directionVariance < square(options.unsureDirection))
            continue;
        const double stray =
            angleBetween(chain.expected(link.middle()) * chain.direction(link), chain.loggedTravel(link));
        if (stray > options.unsureStray) reject(verdicts, index, index + 1, VerdictDegenerate);
    }
}

/// Rejects a stretch between gaps that travels steadily in a very different direction from the rest. This happens when
/// a lorry fills the view, and the odometry measures the camera's motion relative to the lorry.
void checkDirections(const Chain &chain, Verdicts &verdicts) {
    const FusionOptions &options = chain.options;
    if (chain.input.gyroscope_turns || chain.input.heading == HeadingSourceFixed) return;
    struct Run {
        size_t first, end;
        double length;
        /// The median angles between the run's travel and the logged travel, using the stated mounting and the
        /// estimated one.
        double fromStated, fromFound;
        bool isSteady;
    };
    std::vector<Run> runs;
    const Verdicts before = verdicts;
    forEachRun(
        before.size(), [&](size_t index) { return before[index] == VerdictSolved; },
        [&](size_t first, size_t end) {
            std::vector<double> stated, found;
            double length = 0;
            for (size_t index = first; index < end; index++) {
                const Link &link = chain.links[index];
                if (!link.showsTravel() || link.speed < options.vehicleSpeed) continue;
                const Rotation logged = rotation(vector(chain.input.frames[link.middle()].attitude));
                stated.push_back(angleBetween(logged * chain.direction(link), chain.loggedTravel(link)));
                found.push_back(
                    angleBetween(chain.expected(link.middle()) * chain.direction(link), chain.loggedTravel(link)));
                length += link.length();
            }
            const bool isSteady = quantile(stated, 1 - options.steadyTrim) - quantile(stated, options.steadyTrim) <
                                  options.strayDirection;
            runs.push_back({first, end, length, median(stated), median(found), isSteady});
        });
    double total = 0, asStated = 0;
    for (const Run &run : runs) {
        total += run.length;
        if (run.fromStated < options.statedAgreement) asStated += run.length;
    }
    const bool isAsStated = asStated > options.statedShare * total;
    for (const Run &run : runs) {
        const double angle = isAsStated ? run.fromStated : chain.mounting.isRigid ? run.fromFound : 0;
        if (run.isSteady && angle > options.strayDirection) reject(verdicts, run.first, run.end, VerdictImplausible);
    }
}

/// Tests each solved stretch that lies between two gaps and is too short for the other checks. Such a stretch may have
/// been solved by chance, or may have been filmed elsewhere.
void checkIslands(const Chain &chain, Verdicts &verdicts) {
    const FusionOptions &options = chain.options;
    const Verdicts before = verdicts;
    const auto isFilmedGap = [&](size_t index) {
        return index < before.size() && chain.input.frames[chain.links[index].first].is_filmed &&
               chain.input.frames[chain.links[index].last].is_filmed;
    };
    forEachRun(
        before.size(), [&](size_t index) { return before[index] == VerdictSolved; },
        [&](size_t first, size_t end) {
            const size_t from = chain.links[first].first, to = chain.links[end - 1].last;
            if (chain.time(to) - chain.time(from) > options.longestCoast) return;
            double variance = 0;
            for (size_t index = first; index < end; index++) variance += chain.links[index].turnVariance;
            const Vector3 miss =
                chain.turn(from, to) - rotationVector(chain.expected(from).conjugate() * chain.expected(to));
            const bool turnsOtherwise = chain.mounting.isRigid && isFilmedGap(first - 1) && isFilmedGap(end) &&
                                        miss.norm() > options.islandAllowance;
            if (turnsOtherwise || variance > square(options.islandDeviation) * (chain.time(to) - chain.time(from)))
                reject(verdicts, first, end, VerdictTooShort);
        });
}

}  // namespace

bool rejectFailingLinks(Chain &chain) {
    Verdicts verdicts;
    for (const Link &link : chain.links) verdicts.push_back(link.verdict);
    for (const auto check :
         {checkParallax, checkKinks, checkCourse, checkSensors, checkSidesteps, checkDirections, checkIslands})
        check(chain, verdicts);
    bool anyFailed = false;
    for (size_t index = 0; index < verdicts.size(); index++) {
        if (verdicts[index] == chain.links[index].verdict) continue;
        chain.links[index].reject(verdicts[index]);
        anyFailed = true;
    }
    if (anyFailed) chain.sumSteps();
    return anyFailed;
}
