#include "Chain.hpp"

namespace {

/// Seconds.
constexpr double linkDuration = 0.5;
/// Metres a second. Below it, a log's motion may be only its receiver's wander.
constexpr double leastSpeed = 1;
/// Seconds. For up to this long, the turning before and after a gap tells more than a course does.
constexpr double longestCoast = 1.5;

double bearing(const Vector3 &direction) { return std::atan2(direction.x(), direction.y()); }

}  // namespace

Chain::Chain(const PathEvidence &evidence) : evidence(evidence) {
    cutIntoLinks();
    sumSteps();
    findMounting();
    dropInserts();
    // Again, since the turns that stand in for the picture's depend on the mounting.
    sumSteps();
    disputeLinks();
}

void Chain::cutIntoLinks() {
    const CameraStep *steps = evidence.steps;
    for (size_t first = 0, count = size_t(evidence.frame_count); first + 1 < count;) {
        const bool isKnown = steps[first + 1].is_known;
        Link link{first, first, 0, isKnown ? Link::Turn::picture : Link::Turn::logs, Link::Travel::logs, 0};
        double parallax = 0;
        do {
            const CameraStep &step = steps[++link.last];
            parallax += step.parallax;
            link.turnVariance += step.turn_variance;
            link.scaleVariance += step.scale_variance;
        } while (link.last + 1 < count && steps[link.last + 1].is_known == isKnown &&
                 time(link.last + 1) - time(first) < 1.1 * linkDuration);
        link.duration = std::max(time(link.last) - time(first), 1e-3);
        if (evidence.frames[first].has_position && evidence.frames[link.last].has_position) {
            link.speed = (logged(link.last) - logged(first)).head<2>().norm() / link.duration;
        }
        if (isKnown && evidence.fix_count > 0) {
            const bool hasParallax = parallax > LeastParallax * double(link.last - first);
            link.travel = hasParallax                   ? Link::Travel::picture
                          : link.speed < 2 * leastSpeed ? Link::Travel::none
                                                        : Link::Travel::logs;
        }
        links.push_back(link);
        first = link.last;
    }
}

void Chain::sumSteps() {
    attitudes = {Rotation::Identity()};
    way = {};
    way.add(Vector3::Zero());
    for (size_t index = 0; index < links.size(); index++) {
        const Link &link = links[index];
        // The picture's links on either side of a short gap, in which a vehicle goes on turning as it was.
        size_t before = index, after = index;
        while (before > 0 && index - before < 6 && links[before].turn == Link::Turn::logs) before--;
        while (after + 1 < links.size() && after - index < 6 && links[after].turn == Link::Turn::logs) after++;
        const bool coasts = link.turn == Link::Turn::logs && isMounted && !evidence.has_gyroscope &&
                            links[before].turn != Link::Turn::logs && links[after].turn != Link::Turn::logs &&
                            time(links[after].first) - time(links[before].last) <= longestCoast;
        for (size_t frame = link.first + 1; frame <= link.last; frame++) {
            const CameraStep &step = evidence.steps[frame];
            Rotation turn = link.turn != Link::Turn::logs ? rotation(vector(step.turn))
                                                          : expected(frame - 1).conjugate() * expected(frame);
            if (coasts) {
                const Vector3 up = expected(frame).conjugate() * Vector3::UnitZ();
                const auto rate = [&](size_t into) {
                    return vector(evidence.steps[into].turn).dot(up) / std::max(time(into) - time(into - 1), 1e-3);
                };
                const size_t from = links[before].last, to = links[after].first + 1;
                const double share = double(frame - from) / double(to - from);
                turn = rotation(up * ((1 - share) * rate(from) + share * rate(to)) * (time(frame) - time(frame - 1)));
            }
            const bool travels = link.travel == Link::Travel::picture;
            way.add(way.places.back() + attitudes.back() * (travels ? vector(step.travel) : Vector3::Zero()));
            attitudes.push_back((attitudes.back() * turn).normalized());
        }
    }
}

/// Turns the stated mounting until the travel in the picture runs along the logged course.
void Chain::findMounting() {
    std::vector<Weighted> yaws, climbs;
    Vector2 meanYaw = Vector2::Zero();
    Vector3 up = Vector3::Zero(), ahead = Vector3::Zero();
    double distance = 0;
    for (const Link &link : links) {
        if (link.travel != Link::Travel::picture || link.speed < leastSpeed) continue;
        const size_t middle = (link.first + link.last) / 2;
        const Vector3 inCamera =
            attitudes[middle].conjugate() * (way.places[link.last] - way.places[link.first]).normalized();
        const Vector3 direction = expected(middle) * inCamera;
        const double yaw = bearing(logged(link.last) - logged(link.first)) - bearing(direction);
        // In a bend a camera ahead of the rear axle moves sideways too, so the straights tell more.
        const double length = link.speed * link.duration;
        const double weight = length / (1 + square(turn(link.first, link.last).norm() / length / 0.01));
        yaws.push_back({yaw, weight});
        climbs.push_back({std::asin(std::clamp(direction.z(), -1.0, 1.0)), length});
        meanYaw += weight * Vector2(std::cos(yaw), std::sin(yaw));
        up += expected(middle).conjugate() * Vector3::UnitZ();
        ahead += length * inCamera;
        distance += length;
    }
    // A standing receiver wanders this far.
    if (distance < 8 || evidence.heading == HeadingFixed) return;
    const double centre = std::atan2(meanYaw.y(), meanYaw.x());
    for (Weighted &each : yaws) each.value = std::remainder(each.value - centre, 2 * M_PI);
    const double yaw = weightedMedian(yaws);
    // Steadiness is judged over the whole way, since a hand that looks about also rests at the end of each swing.
    for (size_t i = 0; i < yaws.size(); i++) yaws[i] = {std::abs(yaws[i].value - yaw), climbs[i].weight};
    if (weightedMedian(yaws) > 15 * degree) return;
    isMounted = true;
    up.normalize();
    // Sensors tell the camera's own tilt. Without them, the road is level on the whole.
    const double climb = evidence.has_tilt ? 0 : weightedMedian(climbs);
    mounting = rotation(-(centre + yaw) * up) * rotation(climb * up.cross(ahead).normalized());
}

/// A moment between two cuts that does not turn as the logs do was filmed elsewhere.
void Chain::dropInserts() {
    for (size_t first = 1, end; isMounted && first < links.size(); first = std::max(end, first + 1)) {
        for (end = first; end < links.size() && links[end].turn == Link::Turn::picture;) end++;
        if (end == first || end == links.size() || links[first - 1].turn == Link::Turn::picture) continue;
        const size_t from = links[first].first, to = links[end].first;
        const Vector3 miss = turn(from, to) - rotationVector(expected(from).conjugate() * expected(to));
        if (time(to) - time(from) > longestCoast || miss.norm() < 6 * degree) continue;
        for (size_t index = first; index < end; index++) {
            links[index].turn = Link::Turn::logs;
            links[index].travel = Link::Travel::logs;
        }
    }
}

void Chain::disputeLinks() {
    // A picture with no parallax, while the rider covers ground, is frozen or filled by something that drives along.
    for (size_t first = 0, end; first < links.size(); first = std::max(end, first + 1)) {
        double distance = 0;
        for (end = first;
             end < links.size() && links[end].turn == Link::Turn::picture && links[end].travel == Link::Travel::logs;
             end++) {
            distance += links[end].speed * links[end].duration;
        }
        if (distance < 10 || evidence.fix_count == 0) continue;
        for (size_t index = first; index < end; index++) links[index].turn = Link::Turn::disputed;
    }
    if (!isMounted) return;
    // Over a few seconds, the two must turn alike, but for what a wrong lens and a wandering course explain.
    constexpr size_t span = 8;
    for (size_t first = 0; first + span <= links.size(); first++) {
        double seen = 0, told = 0, slowest = INFINITY;
        for (size_t index = first; index < first + span; index++) {
            const Link &link = links[index];
            const Vector3 up = expected(link.first).conjugate() * Vector3::UnitZ();
            seen += turn(link.first, link.last).dot(up);
            told += rotationVector(expected(link.first).conjugate() * expected(link.last)).dot(up);
            slowest = std::min(slowest, link.turn == Link::Turn::logs ? 0 : link.speed);
        }
        const double allowance =
            15 * degree + 2.5 / std::max(slowest, 1e-3) + 0.5 * std::max(std::abs(seen), std::abs(told));
        if (std::abs(seen - told) < allowance) continue;
        for (size_t index = first; index < first + span; index++) {
            links[index].turn = Link::Turn::disputed;
            links[index].travel = Link::Travel::logs;
        }
    }
}
