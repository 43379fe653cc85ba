#include "Path.hpp"

namespace {

/// For each link, the sum of all links' values, each weighed down by how long before or after it lies. Little is
/// carried across a gap, where the chain's axes and unit may have jumped.
template <typename Value>
std::vector<Value> nearbySums(const std::vector<Link> &links, const std::vector<Value> &values, double seconds) {
    const auto kept = [&](const Link &link) {
        return std::exp(-link.duration / seconds) * (link.turn == Link::Turn::picture ? 1 : 0.02);
    };
    std::vector<Value> sums = values, later = values;
    for (size_t i = 1; i < links.size(); i++) sums[i] += kept(links[i]) * sums[i - 1];
    for (size_t i = links.size() - 1; i-- > 0;) {
        sums[i] += kept(links[i]) * later[i + 1];
        later[i] += kept(links[i]) * later[i + 1];
    }
    return sums;
}

}  // namespace

Path::Path(const Chain &chain) : chain(chain), logHeight(std::log(chain.evidence.height)) {
    const std::vector<Link> &links = chain.links;
    // First which way is up in the chain's axes, and then which way is north in the levelled ones.
    std::vector<Vector3> ups;
    for (const Link &link : links) {
        ups.push_back(link.duration *
                      (chain.attitudes[link.first] * (chain.expected(link.first).conjugate() * Vector3::UnitZ())));
    }
    ups = nearbySums(links, ups, 20);
    std::vector<Rotation> levelFromChain;
    std::vector<Vector2> norths, lengths;
    for (size_t i = 0; i < links.size(); i++) {
        const Link &link = links[i];
        const Rotation before = i > 0 ? levelFromChain.back() : chain.expected(0);
        levelFromChain.push_back(Rotation::FromTwoVectors(before * ups[i], Vector3::UnitZ()) * before);
        const Vector2 seen =
            (levelFromChain[i] * (chain.way.places[link.last] - chain.way.places[link.first])).head<2>();
        const Vector2 logged = (chain.logged(link.last) - chain.logged(link.first)).head<2>();
        const bool travels = link.travel == Link::Travel::picture && link.speed > 0;
        // Each is the cosine and sine of the turn to north, times its weight.
        Vector2 north = Vector2::Zero();
        // A few steps, against a wandering receiver, tell north far worse than a compass does.
        if (travels && (chain.isMounted || chain.evidence.heading == HeadingOfCourse)) {
            const Vector2 way = seen.normalized();
            north = Vector2(way.dot(logged), way.x() * logged.y() - way.y() * logged.x());
        } else if (chain.evidence.heading != HeadingFixed) {
            const Rotation miss =
                chain.expected(link.first) * (levelFromChain[i] * chain.attitudes[link.first]).conjugate();
            const double angle = 2 * std::atan2(miss.z(), miss.w());
            const double weight =
                chain.evidence.heading == HeadingMeasured ? 0.3 : 1e-6 + 0.1 * std::max(link.speed - 1, 0.0);
            north = weight * link.duration * Vector2(std::cos(angle), std::sin(angle));
        }
        norths.push_back(north);
        lengths.push_back(travels ? Vector2(logged.norm(), seen.norm()) : Vector2::Zero());
    }
    norths = nearbySums(links, norths, 15);
    lengths = nearbySums(links, lengths, 4);

    for (size_t i = 0; i <= links.size(); i++) {
        const size_t link = std::min(i, links.size() - 1), frame = i == link ? links[i].first : links[link].last;
        const Rotation toNorth = rotation(Vector3::UnitZ() * std::atan2(norths[link].y(), norths[link].x()));
        // A knot where a gap begins belongs to the picture before it.
        const bool endsPicture =
            i > 0 && links[link].turn != Link::Turn::picture && links[i - 1].turn == Link::Turn::picture;
        Knot knot{frame, toNorth * levelFromChain[link] * chain.attitudes[frame]};
        if (endsPicture) knot.guess = knots.back().guess * rotation(chain.turn(knots.back().frame, frame));
        knot.place = chain.logged(frame);
        const Vector2 &length = lengths[endsPicture ? i - 1 : link];
        knot.scale = knot.guessedScale = length.minCoeff() > 0 ? std::log(length[0] / length[1]) : 0;
        knots.push_back(knot);
    }
}

Vector3 Path::place(size_t index, size_t frame) const {
    const Link &link = chain.links[index];
    const Knot &from = knots[index], &to = knots[index + 1];
    const auto moved = [&](size_t until) -> Vector3 {
        if (link.travel == Link::Travel::logs) return chain.logged(until) - chain.logged(link.first);
        return from.attitude() * chain.travel(link.first, until) * std::exp(from.scale);
    };
    const double share = (chain.time(frame) - chain.time(link.first)) / link.duration;
    return from.place + moved(frame) + share * (to.place - from.place - moved(link.last));
}

Rotation Path::attitude(size_t index, size_t frame) const {
    const Link &link = chain.links[index];
    const auto turned = [&](size_t until) {
        Vector3 turn = chain.turn(link.first, until);
        if (link.turn != Link::Turn::logs) turn.head<2>() *= gain;
        return knots[index].attitude() * rotation(turn);
    };
    const double share = (chain.time(frame) - chain.time(link.first)) / link.duration;
    return rotation(share * rotationVector(knots[index + 1].attitude() * turned(link.last).conjugate())) *
           turned(frame);
}
