#include "Trajectory.hpp"

namespace {

/// For each link, a weighted sum of all links' values. The weights decay exponentially with distance in time.
template <typename Value>
std::vector<Value> nearbySums(const Chain &chain, const std::vector<Value> &values, double seconds) {
    const std::vector<Link> &links = chain.links;
    const auto kept = [&](const Link &link) {
        return std::exp(-link.duration / seconds) * (link.isSolved() ? 1 : chain.options.gapCarry);
    };
    std::vector<Value> sums = values, later = values;
    for (size_t i = 1; i < links.size(); i++) sums[i] += kept(links[i]) * sums[i - 1];
    for (size_t i = links.size() - 1; i-- > 0;) {
        sums[i] += kept(links[i]) * later[i + 1];
        later[i] += kept(links[i]) * later[i + 1];
    }
    return sums;
}

/// The rotation about the vertical that aligns a link's levelled axes with north, as a weighted (cosine, sine) vector.
Vector2 northOf(const Chain &chain, const Link &link, const Rotation &levelFromChain) {
    const FusionOptions &options = chain.options;
    const HeadingSource source = chain.input.heading;
    double angle = 0, weight = 0;
    // Find north from the direction of travel, unless the camera is handheld and has a compass. The compass is better
    // in that case, because GPS drift makes the direction of a short walk unreliable.
    if (link.showsTravel() && link.speed > 0 && (chain.mounting.isRigid || source == HeadingSourceCourse)) {
        angle = angleAbout(Vector3::UnitZ(),
                           levelFromChain * (chain.path.points[link.last] - chain.path.points[link.first]),
                           chain.loggedTravel(link));
        weight = link.length();
    } else if (source != HeadingSourceFixed) {
        const Rotation miss = chain.expected(link.first) * (levelFromChain * chain.attitudes[link.first]).conjugate();
        angle = 2 * std::atan2(miss.z(), miss.w());
        weight = link.duration * (source == HeadingSourceMeasured
                                      ? options.compassWeight
                                      : tiny + options.courseWeight * std::max(link.speed - options.leastSpeed, 0.0));
    }
    return weight * Vector2(std::cos(angle), std::sin(angle));
}

}  // namespace

Trajectory::Trajectory(const Chain &chain) : chain(&chain), heights(chain.links.size()) {
    const std::vector<Link> &links = chain.links;
    // First find the up direction in the chain's axes. Then find north in the levelled axes.
    std::vector<Vector3> ups;
    for (const Link &link : links)
        ups.push_back(link.duration * (chain.attitudes[link.first] * chain.expectedUp(link.first)));
    ups = nearbySums(chain, ups, chain.options.upTime);
    std::vector<Rotation> levelFromChain;
    std::vector<Vector2> norths, lengths;
    for (size_t i = 0; i < links.size(); i++) {
        const Link &link = links[i];
        const Rotation before = i > 0 ? levelFromChain.back() : chain.expected(0);
        const Vector3 up = before * ups[i];
        levelFromChain.push_back(
            rotation(up.cross(Vector3::UnitZ()).normalized() * angleBetween(up, Vector3::UnitZ())) * before);
        norths.push_back(northOf(chain, link, levelFromChain[i]));
        const double logged = chain.input.flies ? chain.loggedTravel(link).norm() : link.length();
        lengths.push_back(link.showsTravel() && logged > 0 ? Vector2(logged, chain.travel(link.first, link.last).norm())
                                                           : Vector2::Zero());
    }
    norths = nearbySums(chain, norths, chain.options.northTime);
    lengths = nearbySums(chain, lengths, chain.options.scaleTime);

    for (size_t i = 0; i <= links.size(); i++) {
        const size_t link = std::min(i, links.size() - 1), frame = i == link ? links[i].first : links[link].last;
        const Rotation toNorth = rotation(Vector3::UnitZ() * std::atan2(norths[link].y(), norths[link].x()));
        Knot knot{frame, toNorth * levelFromChain[link] * chain.attitudes[frame]};
        // A knot at the start of a gap takes its attitude and scale from the solved link before it.
        const bool endsPicture = i > 0 && !links[link].isSolved() && links[i - 1].isSolved();
        if (endsPicture) knot.guess = knots.back().guess * rotation(chain.turn(knots.back().frame, frame));
        knot.position = chain.logged(frame);
        const Vector2 &length = lengths[endsPicture ? i - 1 : link];
        knot.scale = knot.guessedScale = length.minCoeff() > 0 ? std::log(length[0] / length[1]) : 0;
        knots.push_back(knot);
    }
}

Vector3 Trajectory::position(size_t index, size_t frame) const {
    const Link &link = chain->links[index];
    const Knot &from = knots[index], &to = knots[index + 1];
    // The more uncertain the picture's travel is, the more the path's shape is taken from the smoothed log.
    const double weight = link.travel == Link::Travel::logs ? 0
                          : link.travel == Link::Travel::none
                              ? 1
                              : 1 / (1 + link.directionVariance / square(chain->options.shapeDeviation));
    const auto moved = [&](size_t until) -> Vector3 {
        return weight * (from.attitude() * stretched(chain->travel(link.first, until))) * std::exp(from.scale) +
               (1 - weight) * chain->gapTravel(link.first, until);
    };
    const double share = (chain->time(frame) - chain->time(link.first)) / link.duration;
    return from.position + moved(frame) + share * (to.position - from.position - moved(link.last));
}

Rotation Trajectory::attitude(size_t index, size_t frame) const {
    const Link &link = chain->links[index];
    const auto turned = [&](size_t until) {
        return knots[index].attitude() * rotation(corrected(link, chain->turn(link.first, until)));
    };
    const double share = (chain->time(frame) - chain->time(link.first)) / link.duration;
    return rotation(share * rotationVector(knots[index + 1].attitude() * turned(link.last).conjugate())) *
           turned(frame);
}

std::vector<double> Trajectory::leans() const {
    std::vector<double> result(chain->attitudes.size());
    for (size_t frame = 0; chain->mounting.leanShare > 0 && frame < result.size(); frame++) {
        const size_t link = chain->linkAt(frame);
        const Rotation upright = rotation(vector(chain->input.frames[frame].attitude)) * chain->mounting.rotation;
        const Vector3 vehicleUp = attitude(link, frame) * (upright.conjugate() * Vector3::UnitZ());
        const Vector3 right = chain->loggedTravel(chain->links[link]).cross(Vector3::UnitZ()).normalized();
        result[frame] = std::atan2(vehicleUp.dot(right), vehicleUp.z());
    }
    return result;
}
