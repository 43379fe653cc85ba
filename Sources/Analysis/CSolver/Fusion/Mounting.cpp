#include "Mounting.hpp"

namespace {

using Links = std::vector<const Link *>;

/// Estimates `Mounting::leanShare` by regressing the picture's roll about the direction of travel on the balancing
/// lean.
double findLeanShare(const Chain &chain, const Links &moving) {
    double products = 0, squares = tiny;
    std::vector<double> rolls;
    for (const Link *link : moving) {
        const double seen = chain.turn(link->first, link->last).dot(chain.direction(*link));
        const double told = (chain.balancingLean(link->last) - chain.balancingLean(link->first))
                                .dot(chain.loggedTravel(*link).normalized());
        products += seen * told;
        squares += square(told);
        rolls.push_back(square(seen));
    }
    double meanSquare = 0;
    for (const double roll : rolls) meanSquare += roll / double(rolls.size());
    const FusionOptions &options = chain.options;
    const bool leans = products / squares > options.leastLeanShare && meanSquare > square(options.leastRolling);
    return leans ? std::min(products / squares, options.greatestLeanShare) : 0;
}

/// The median of each component of the direction of travel, in the camera's axes. The vector is short if the direction
/// varies widely.
Vector3 usualDirection(const Chain &chain, const Links &moving) {
    Vector3 direction;
    for (int axis = 0; axis < 3; axis++) {
        std::vector<Weighted> parts;
        for (const Link *link : moving) parts.push_back({chain.direction(*link)[axis], link->length()});
        direction[axis] = weightedMedian(parts);
    }
    return direction;
}

/// Returns the axis, in the camera's axes, about which the camera turns when the logged course turns left. The vector's
/// length is the correlation between the picture's turns and the log's. It is zero if the log hardly turns.
Vector3 turningAxis(const Chain &chain, const Vector3 &forward) {
    const size_t window = chain.options.turnWindow;
    Vector3 products = Vector3::Zero();
    double seenSquares = tiny, toldSquares = 0;
    for (size_t first = 0; first + window < chain.links.size(); first += window) {
        Vector3 seen = Vector3::Zero();
        double told = 0;
        for (size_t index = first; index < first + window; index++) {
            const Link &link = chain.links[index], &next = chain.links[index + 1];
            if (!link.showsTravel() || !next.showsTravel() ||
                std::min(link.speed, next.speed) < chain.options.vehicleSpeed)
                continue;
            const double lean =
                chain.mounting.leanShare * chain.balancingLean(link.last).dot(chain.loggedTravel(link).normalized());
            seen += rotation(forward * lean) * chain.turn(link.middle(), next.middle());
            told += angleAbout(Vector3::UnitZ(), chain.loggedTravel(link), chain.loggedTravel(next));
        }
        seen -= forward * forward.dot(seen);
        products += told * seen;
        seenSquares += seen.squaredNorm();
        toldSquares += square(told);
    }
    return toldSquares > square(chain.options.leastTurning) ? Vector3(products / std::sqrt(seenSquares * toldSquares))
                                                            : Vector3::Zero();
}

/// The log odds that `up` points up and not down. There are usually more points on the ground than in the sky.
double groundOdds(const Chain &chain, const Vector3 &forward, const Vector3 &up) {
    double below = chain.options.pointPseudoCount, above = below;
    for (const ScenePoint *point = chain.input.points; point != chain.input.points + chain.input.point_count; point++) {
        const Vector3 position(point->x, point->y, point->z);
        const Vector3 fromPath = position - forward * forward.dot(position);
        const Link &link = chain.links[chain.linkAt(size_t(point->frame))];
        const double metres = fromPath.norm() * link.length() / chain.travel(link.first, link.last).norm();
        if (!link.showsTravel() || (!chain.input.flies && metres > chain.options.groundReach)) continue;
        const double rise = fromPath.normalized().dot(up);
        if (std::abs(rise) > std::cos(chain.options.verticalCone)) (rise > 0 ? above : below)++;
    }
    return std::log(below / above);
}

/// The up direction in the camera's axes, perpendicular to the direction of travel.
Vector3 findUp(const Chain &chain, const Vector3 &forward, const Vector3 &statedUp) {
    const FusionOptions &options = chain.options;
    // Among the perpendicular directions, choose the one nearest to the stated roll and pitch. Roll has more weight.
    const Vector3 across = statedUp.cross(Vector3::UnitZ()).normalized(), start = forward.unitOrthogonal();
    Vector3 up = start;
    const auto cost = [&](const Vector3 &trial) {
        return square(options.rollStiffness * trial.dot(across)) + (trial - statedUp).squaredNorm();
    };
    for (int step = 0; step < options.rollTrials; step++) {
        const Vector3 trial = rotation(forward * step * 2 * M_PI / options.rollTrials) * start;
        if (cost(trial) < cost(up)) up = trial;
    }
    const Vector3 axis = turningAxis(chain, forward);
    if (axis.norm() > options.leastTurnCorrelation &&
        std::abs(axis.normalized().dot(up)) < std::cos(options.askewAngle))
        up = axis.normalized();
    const double odds =
        options.uprightOdds * up.dot(statedUp) + options.turnOdds * up.dot(axis) + groundOdds(chain, forward, up);
    return odds < 0 ? Vector3(-up) : up;
}

/// Tilts the mounting so that the direction of travel in the picture has the same slope as the logged travel.
void findTilt(Chain &chain, const Links &moving) {
    const Vector3 usual = usualDirection(chain, moving), forward = usual.normalized();
    if (usual.norm() < chain.options.leastDirectionAgreement) return;
    Vector3 statedUp = Vector3::Zero();
    std::vector<Weighted> climbs;
    for (const Link *link : moving) {
        statedUp += link->length() *
                    (rotation(vector(chain.input.frames[link->middle()].attitude)).conjugate() * Vector3::UnitZ());
        climbs.push_back({chain.loggedTravel(*link).normalized().z(), link->length()});
    }
    statedUp.normalize();
    // A ground vehicle's climb is taken as zero, because roads are level on average and a phone's altitude is noisy.
    const bool isLogged = chain.input.tilt == TiltSourceVehicle;
    const double climb = chain.input.flies || isLogged ? weightedMedian(climbs) : 0;
    const Vector3 level = findUp(chain, forward, statedUp), up = level * std::sqrt(1 - square(climb)) + forward * climb;
    if (isLogged && angleBetween(up, statedUp) < chain.options.vehicleTiltAgreement) return;
    // An upside-down camera is turned over about its lens's axis, so that it still faces the same way.
    const Rotation overturn =
        rotation(Vector3::UnitZ() * (angleBetween(up, statedUp) > chain.options.overturnedAngle ? M_PI : 0));
    const Vector3 from = overturn * up;
    chain.mounting.rotation = rotation(from.cross(statedUp).normalized() * angleBetween(from, statedUp)) * overturn;
}

/// Turns the mounting about the vertical so that the travel in the picture follows the logged course, and marks the
/// mounting as rigid. Does nothing if the angle between that travel and the course varies too much.
void findYaw(Chain &chain, const Links &moving) {
    std::vector<Weighted> yaws;
    Vector2 mean = Vector2::Zero();
    Vector3 up = Vector3::Zero();
    for (const Link *link : moving) {
        const double yaw = angleAbout(Vector3::UnitZ(), chain.expected(link->middle()) * chain.direction(*link),
                                      chain.loggedTravel(*link));
        const double curvature = chain.turn(link->first, link->last).norm() / link->length();
        yaws.push_back({yaw, link->length() / (1 + square(curvature / chain.options.bendCurvature))});
        mean += yaws.back().weight * Vector2(std::cos(yaw), std::sin(yaw));
        up += chain.expectedUp(link->middle());
    }
    const double centre = std::atan2(mean.y(), mean.x());
    for (Weighted &each : yaws) each.value = std::remainder(each.value - centre, 2 * M_PI);
    const double yaw = weightedMedian(yaws);
    // Weight the spread by distance only. A weight that favours links with little turning would make a handheld camera
    // look rigid, because it pauses at the end of each pan.
    for (size_t i = 0; i < yaws.size(); i++) yaws[i] = {std::abs(yaws[i].value - yaw), moving[i]->length()};
    if (weightedMedian(yaws) > chain.options.mountedSpread) return;
    chain.mounting.isRigid = true;
    chain.mounting.rotation *= rotation((centre + yaw) * up.normalized());
}

}  // namespace

void findMounting(Chain &chain) {
    chain.mounting = {};
    Links moving;
    double distance = 0;
    for (const Link &link : chain.links) {
        if (!link.showsTravel() || link.speed < chain.options.leastSpeed) continue;
        moving.push_back(&link);
        distance += link.length();
    }
    if (distance >= chain.options.leastMountingDistance && chain.input.heading != HeadingSourceFixed) {
        if (chain.input.tilt == TiltSourceNone) chain.mounting.leanShare = findLeanShare(chain, moving);
        if (chain.input.tilt != TiltSourceCamera) findTilt(chain, moving);
        findYaw(chain, moving);
    }
    // The turns that fill the gaps depend on the mounting, so the steps are summed again.
    chain.sumSteps();
}
