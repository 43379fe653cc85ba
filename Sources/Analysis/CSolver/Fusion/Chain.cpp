#include "Chain.hpp"

namespace {

/// The acceleration of gravity, in metres a second squared.
constexpr double gravity = 9.81;
/// The lower limit on the duration of a link or a step, in seconds.
constexpr double shortestTime = 1e-3;

}  // namespace

Chain::Chain(const FusionInput &input, const FusionOptions &options) : input(input), options(options) {
    cutIntoLinks();
    findLeans();
    sumSteps();
}

size_t Chain::linkAt(size_t frame) const {
    const auto endsBefore = [&](const Link &link) { return link.last < frame; };
    return size_t(std::partition_point(links.begin(), links.end() - 1, endsBefore) - links.begin());
}

void Chain::cutIntoLinks() {
    const CameraStep *steps = input.steps;
    const auto isFilmed = [&](size_t into) { return input.frames[into - 1].is_filmed && input.frames[into].is_filmed; };
    for (size_t first = 0, count = size_t(input.frame_count); first + 1 < count;) {
        Link link{first, first, 0, steps[first + 1].verdict, Link::Travel::logs, 0};
        double parallax = 0;
        do {
            const CameraStep &step = steps[++link.last];
            parallax += step.parallax;
            link.turnVariance += step.turn_variance;
            link.directionVariance += step.direction_variance;
            link.scaleVariance += step.scale_variance;
        } while (link.last + 1 < count && steps[link.last + 1].verdict == link.verdict &&
                 isFilmed(link.last + 1) == isFilmed(first + 1) &&
                 time(link.last + 1) - time(first) < options.linkDuration);
        const double frames = double(link.last - first);
        link.directionVariance /= frames;
        link.duration = std::max(time(link.last) - time(first), shortestTime);
        if (input.frames[first].has_position && input.frames[link.last].has_position) {
            link.speed = loggedTravel(link).head<2>().norm() / link.duration;
        }
        if (link.isSolved() && input.fix_count > 0) {
            const bool isSure =
                parallax > LeastParallax * frames && link.directionVariance < square(options.worstDirectionDeviation);
            const bool climbs = input.flies && std::abs(loggedTravel(link).z()) > options.leastSpeed * link.duration;
            const bool stands = link.speed < options.standingSpeed && !climbs;
            link.travel = isSure ? Link::Travel::picture : stands ? Link::Travel::none : Link::Travel::logs;
        }
        links.push_back(link);
        first = link.last;
    }
}

void Chain::findLeans() {
    const size_t count = size_t(input.frame_count);
    for (size_t frame = 0, before = 0, after = 0; frame < count; frame++) {
        while (before + 1 < frame && time(frame) - time(before + 1) >= options.accelerationReach) before++;
        while (after + 1 < count && time(after) - time(frame) < options.accelerationReach) after++;
        const double earlier = time(frame) - time(before), later = time(after) - time(frame);
        leans.push_back(Vector3::Zero());
        if (std::min(earlier, later) < options.accelerationReach / 2) continue;
        const Vector3 arriving = (logged(frame) - logged(before)) / earlier,
                      leaving = (logged(after) - logged(frame)) / later;
        const Vector3 forward = Vector3(arriving.x() + leaving.x(), arriving.y() + leaving.y(), 0).normalized();
        const double toTheRight = (leaving - arriving).dot(forward.cross(Vector3::UnitZ())) / ((earlier + later) / 2);
        leans.back() = forward * std::atan(toTheRight / gravity);
    }
}

bool Chain::coast(size_t index, size_t frame, Rotation &turn) const {
    if (!mounting.isRigid || input.gyroscope_turns) return false;
    const auto isNear = [&](size_t link) {
        return std::abs(time(links[link].first) - time(frame)) < options.coastReach;
    };
    size_t before = index, after = index;
    while (before > 0 && !links[before].isSolved() && isNear(before)) before--;
    while (after + 1 < links.size() && !links[after].isSolved() && isNear(after)) after++;
    const size_t from = links[before].last, to = links[after].first + 1;
    if (!links[before].isSolved() || !links[after].isSolved() || time(to - 1) - time(from) > options.longestCoast)
        return false;
    const Vector3 up = expectedUp(frame);
    const auto rate = [&](size_t into) {
        return vector(input.steps[into].turn).dot(up) / std::max(time(into) - time(into - 1), shortestTime);
    };
    const double share = double(frame - from) / double(to - from);
    turn = rotation(up * ((1 - share) * rate(from) + share * rate(to)) * (time(frame) - time(frame - 1)));
    return true;
}

void Chain::sumSteps() {
    attitudes = {Rotation::Identity()};
    path = {};
    path.add(Vector3::Zero());
    for (size_t index = 0; index < links.size(); index++) {
        const Link &link = links[index];
        for (size_t frame = link.first + 1; frame <= link.last; frame++) {
            const CameraStep &step = input.steps[frame];
            Rotation turn = rotation(vector(step.turn));
            if (!link.isSolved() && !coast(index, frame, turn)) turn = loggedTurn(frame);
            path.add(path.points.back() +
                     attitudes.back() * (link.showsTravel() ? vector(step.travel) : Vector3::Zero()));
            attitudes.push_back((attitudes.back() * turn).normalized());
        }
    }
}
