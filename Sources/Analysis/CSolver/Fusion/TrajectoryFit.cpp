#include "TrajectoryFit.hpp"

namespace {

using Loss = LeastSquares::Loss;

/// The mean of the fixes within one link. Consecutive fixes have similar errors, so they count as one measurement.
struct LinkFix {
    double count = 0, time = 0, errorFactor = 0;
    bool hasAltitude = true;
    /// The mean offset from the trajectory to the fixes, each at its own time.
    Vector3 misfit = Vector3::Zero();
};

LinkFix meanFix(const Trajectory &trajectory, size_t index) {
    const Chain &chain = *trajectory.chain;
    const Link &link = chain.links[index];
    // A fix at the boundary of two links belongs to the earlier link. `slack` allows for times that are accurate only
    // to a millisecond.
    const double slack = 1e-3, start = chain.time(link.first) + (index == 0 ? -slack : slack);
    const LoggedFix *end = chain.input.fixes + chain.input.fix_count;
    const LoggedFix *fix =
        std::partition_point(chain.input.fixes, end, [&](const LoggedFix &each) { return each.time <= start; });
    LinkFix mean;
    for (size_t frame = link.first; fix != end && fix->time <= chain.time(link.last) + slack; fix++) {
        while (frame + 1 < link.last && chain.time(frame + 1) < fix->time) frame++;
        const double share =
            (fix->time - chain.time(frame)) / std::max(chain.time(frame + 1) - chain.time(frame), slack);
        const Vector3 position =
            (1 - share) * trajectory.position(index, frame) + share * trajectory.position(index, frame + 1);
        mean.count++;
        mean.misfit += (vector(fix->position) - position - mean.misfit) / mean.count;
        mean.time += (fix->time - mean.time) / mean.count;
        mean.errorFactor += (fix->error_factor - mean.errorFactor) / mean.count;
        mean.hasAltitude &= fix->has_altitude;
    }
    return mean;
}

}  // namespace

TrajectoryFit::TrajectoryFit(Trajectory &trajectory, FocalPrior focal, size_t first, size_t end)
    : trajectory(trajectory), chain(*trajectory.chain), input(chain.input), options(chain.options) {
    for (size_t index = first; index < end; index++) {
        addTurn(index);
        if (!chain.links[index].showsTravel()) {
            addOtherTravel(index);
            continue;
        }
        addPictureTravel(index);
        addHeight(index);
        addSlope(index);
    }
    for (size_t index = first; index <= end; index++) {
        addTilt(index);
        addHeading(index);
        Knot &knot = trajectory.knots[index];
        problem.addLinear({{knot.scale}}, knot.guessedScale, options.scalePrior);
    }
    addFixes(first, end);

    problem.addLinear({{trajectory.focalFactor}}, focal.mean, focal.deviation,
                      input.focal_deviation > 0 ? Loss::huber : Loss::squared);
    problem.addLinear({{trajectory.heightFactor}}, 0, input.height_deviation, Loss::cauchy);
    problem.addLinear({{trajectory.lag}}, 0, options.compassLag);
    // The mounting offsets may vary only for a rigid mount, because only then can they be measured. The direction of
    // travel determines the heading and pitch offsets, and the axis of the picture's turns determines the roll offset.
    const double held = options.fixedHeading;
    const bool isRigid = chain.mounting.isRigid;
    problem.addLinear({{trajectory.headingOffset}}, 0, isRigid ? options.mountingYaw : held);
    problem.addLinear({{trajectory.rollOffset}}, 0,
                      isRigid && input.tilt != TiltSourceCamera ? options.mountingTilt : held);
    problem.addLinear({{trajectory.pitchOffset}}, 0,
                      isRigid && input.tilt == TiltSourceVehicle ? options.mountingTilt : held);
}

/// Constrains the rotation between a link's two knots to match the measured turn.
void TrajectoryFit::addTurn(size_t index) {
    const Link &link = chain.links[index];
    Knot &from = trajectory.knots[index], &to = trajectory.knots[index + 1];
    const Vector3 turn = chain.turn(link.first, link.last);
    double variance =
        square(chain.hasGyroscope(link.last) ? options.gyroscopeDrift : options.courseDrift) * link.duration;
    if (link.isSolved()) {
        const double drift = link.showsTravel() ? options.travellingTurnDrift : options.standingTurnDrift;
        variance = square(trajectory.noise.picture) * (link.turnVariance / 3 + square(drift) * link.duration +
                                                       square(options.turningDrift) * turn.norm() / degree);
    }
    const double slopeVariance =
        input.levels_to_road ? square(options.slopeChange) * link.length() / options.flatLength : 0;
    // A gap gets a robust loss, because it may be a cut across which the camera turned by any amount.
    problem.add({from.turn, to.turn, trajectory.focalFactor},
                Vector3(variance + slopeVariance, variance + slopeVariance, variance).cwiseSqrt(),
                link.isSolved() ? Loss::squared : Loss::cauchy, [this, &link, &from, &to, turn] {
                    return rotationVector(from.attitude() * rotation(trajectory.corrected(link, turn)) *
                                          to.attitude().conjugate());
                });
}

/// Constrains the offset between a link's two knots to match the travel seen in the picture. The error is measured in
/// chain units, because in metres a smaller scale would always fit better.
void TrajectoryFit::addPictureTravel(size_t index) {
    const Link &link = chain.links[index];
    Knot &from = trajectory.knots[index], &to = trajectory.knots[index + 1];
    const Vector3 seen = chain.travel(link.first, link.last);
    const Vector3 along = seen.norm() > 0 ? seen.normalized() : Vector3(Vector3::UnitZ()),
                  across = along.unitOrthogonal();
    const Matrix3 axes = (Matrix3() << along, across, along.cross(across)).finished();
    // Divide `directionVariance` by 4: by 2 because it is the sum over two sideways axes, and by 2 again because a link
    // averages a few keyframes.
    const double sideways = std::sqrt(square(options.sidewaysError) + link.directionVariance / 4);
    const Vector3 deviations =
        (Vector3(std::max(options.lengthwiseError, sideways), sideways, sideways) * seen.norm()).array() +
        options.travelFloor / std::exp(from.guessedScale);
    problem.add({from.turn, from.position, to.position, from.scale, trajectory.focalFactor},
                deviations * trajectory.noise.picture, Loss::huber, [this, &from, &to, seen, axes]() -> Vector3 {
                    Vector3 moved = from.attitude().conjugate() * (to.position - from.position) * std::exp(-from.scale);
                    moved.z() /= trajectory.stretched(Vector3::UnitZ()).z();
                    return axes.transpose() * (moved - seen);
                });
    problem.addLinear(
        {{to.scale}, {from.scale, -1}}, 0,
        trajectory.noise.picture * std::sqrt(link.scaleVariance + square(options.scaleDrift) * link.duration),
        Loss::cauchy);
}

/// Constrains a link with no travel measured in the picture. The camera either stays still or follows the log.
void TrajectoryFit::addOtherTravel(size_t index) {
    const Link &link = chain.links[index];
    Knot &from = trajectory.knots[index], &to = trajectory.knots[index + 1];
    const bool stands = link.travel == Link::Travel::none;
    const bool isCovered = input.frames[link.first].has_position && input.frames[link.last].has_position;
    const double drift = isCovered ? options.loggedTravelDrift : options.unloggedTravelDrift;
    for (int axis = 0; axis < 3; axis++) {
        problem.addLinear({{to.position, 1, axis}, {from.position, -1, axis}},
                          stands ? 0 : chain.gapTravel(link.first, link.last)[axis],
                          stands ? options.standingError : drift * std::sqrt(link.duration));
    }
    problem.addLinear({{to.scale}, {from.scale, -1}}, 0,
                      stands ? std::sqrt(square(options.stopScaleError) + link.scaleVariance) : options.gapScaleError,
                      Loss::cauchy);
}

/// Constrains the scale so that the height measured in the picture equals the camera's height in metres.
void TrajectoryFit::addHeight(size_t index) {
    const HeightReading reading = trajectory.heights[index];
    if (!std::isfinite(reading.deviation)) return;
    Knot &knot = trajectory.knots[index];
    problem.add({knot.scale, trajectory.heightFactor, trajectory.focalFactor}, std::vector{reading.deviation},
                Loss::cauchy, [this, &knot, reading](double *error) {
                    // Stretching the scene along the optical axis increases the distance to the ground. The effect is
                    // larger when the camera looks farther down.
                    const double stretch = trajectory.stretched(Vector3::UnitZ()).z();
                    const double normalLength = std::sqrt(1 + square(reading.alongAxis) * (1 / square(stretch) - 1));
                    *error = reading.value + knot.scale - std::log(normalLength) - trajectory.heightFactor;
                });
}

/// Adds the prior that a road is level on average.
void TrajectoryFit::addSlope(size_t index) {
    if (input.tilt == TiltSourceCamera && !input.levels_to_road) return;
    const Link &link = chain.links[index];
    Knot &from = trajectory.knots[index], &to = trajectory.knots[index + 1];
    const double length =
        std::max(chain.travel(link.first, link.last).norm() * std::exp(from.guessedScale), options.shortestLink);
    const double rise = input.levels_to_road ? options.flatSlope * std::sqrt(options.flatLength * length)
                                             : options.roadSlope * std::sqrt(options.roadSlopeLength * length);
    problem.addLinear({{to.position, 1, 2}, {from.position, -1, 2}}, input.flies ? chain.loggedTravel(link).z() : 0,
                      rise, Loss::cauchy);
}

/// Constrains the camera's pitch and roll to be near the logged values, or near level if they were not logged.
void TrajectoryFit::addTilt(size_t index) {
    Knot &knot = trajectory.knots[index];
    const double lean = chain.mounting.leanShare * chain.balancingLean(knot.frame).norm();
    Vector2 deviations(options.unmeasuredPitch, options.unmeasuredRoll + options.leanError * lean);
    if (input.tilt != TiltSourceNone && !input.levels_to_road)
        deviations = {options.measuredPitch, options.measuredRoll};
    if (input.tilt == TiltSourceVehicle && !input.levels_to_road) deviations *= trajectory.noise.attitude;
    if (isAdrift(index) || (isInGap(index) && input.tilt != TiltSourceNone))
        deviations = deviations.cwiseMin(options.gapTilt);
    deviations *= perKnot(index);

    // The horizontal forward and right directions. For a camera that looks straight down, forward is the picture's top.
    const Vector3 up = chain.expectedUp(knot.frame);
    // A camera that looks within about 25° of straight up or down needs another axis to define its right.
    const Vector3 right = std::abs(up.z()) < 0.9 ? Vector3::UnitZ().cross(up).normalized()
                                                 : Vector3(up.cross(Vector3::UnitX()).cross(up).normalized());
    const Vector3 forward = up.cross(right);
    problem.add({knot.turn, trajectory.pitchOffset, trajectory.rollOffset}, std::vector{deviations[0], deviations[1]},
                Loss::huber, [this, &knot, forward, right](double *errors) {
                    const Vector3 found = knot.attitude().conjugate() * Vector3::UnitZ();
                    errors[0] = found.dot(forward) - trajectory.pitchOffset;
                    errors[1] = found.dot(right) + trajectory.rollOffset;
                });
}

/// Constrains the camera's heading to the logged one. The constraint is weak where the picture shows travel, because
/// the fixes then give north much more accurately.
void TrajectoryFit::addHeading(size_t index) {
    if (input.heading == HeadingSourceFixed && index > 0) return;
    Knot &knot = trajectory.knots[index];
    const Link &before = linkBefore(index), &after = linkAfter(index);
    const bool moves = after.speed > options.leastSpeed, isRigid = chain.mounting.isRigid;
    const bool showsTravel = moves && (after.showsTravel() || before.showsTravel());
    double deviation = input.heading == HeadingSourceFixed ? options.fixedHeading : options.unknownHeading;
    if (input.heading == HeadingSourceMeasured) {
        deviation = isInGap(index)           ? options.gapCompass
                    : showsTravel && isRigid ? options.compassWhileTravelling
                                             : options.compass;
        if (input.tilt == TiltSourceVehicle && !isInGap(index) && isRigid)
            deviation = options.compass * trajectory.noise.attitude;
    } else if (input.heading == HeadingSourceCourse && moves && !showsTravel) {
        deviation =
            std::hypot(isAdrift(index) || (isRigid && !isInGap(index)) ? options.gapCourse : options.looseCourse,
                       trajectory.noise.renewal(1) / after.speed);
    }
    // The picture's turn to the left, in radians a second.
    const bool showsRate = input.heading != HeadingSourceFixed && before.isSolved() && after.isSolved();
    const double rate = showsRate ? chain.turn(before.first, after.last).dot(chain.expectedUp(knot.frame)) /
                                        std::max(chain.time(after.last) - chain.time(before.first), after.duration)
                                  : 0;
    // The edge of a gap gets a more robust loss, because the logged heading may belong to the other side of a cut.
    problem.add({knot.turn, trajectory.headingOffset, trajectory.lag}, std::vector{deviation * perKnot(index)},
                before.isSolved() == after.isSolved() ? Loss::huber : Loss::cauchy,
                [this, &knot, expected = chain.expected(knot.frame), rate](double *error) {
                    const Rotation miss = knot.attitude() * expected.conjugate();
                    *error = std::remainder(
                        2 * std::atan2(miss.z(), miss.w()) - trajectory.headingOffset - trajectory.lag * rate,
                        2 * M_PI);
                });
}

/// Adds the GPS fixes. Each fix is modelled as the camera's position plus the receiver's wander and jitter.
void TrajectoryFit::addFixes(size_t first, size_t end) {
    Knot *previous = nullptr;
    for (size_t index = first; index < end; index++) {
        const LinkFix fix = meanFix(trajectory, index);
        if (fix.count == 0) continue;
        const Link &link = chain.links[index];
        Knot &from = trajectory.knots[index], &to = trajectory.knots[index + 1];
        const double share = (fix.time - chain.time(link.first)) / link.duration;
        const Vector3 target = from.position + share * (to.position - from.position) + fix.misfit;
        const bool isLevelGap = link.travel == Link::Travel::logs && !chain.trustsAltitude();
        const bool usesAltitude = fix.hasAltitude && !input.levels_to_road && !isLevelGap;
        const double elapsed = previous ? chain.time(from.frame) - chain.time(previous->frame) + tiny : INFINITY;
        for (int axis = 0; axis < 3; axis++) {
            const double factor = axis == 2 ? options.altitudeFactor : 1;
            if (axis < 2 || usesAltitude) {
                problem.addLinear(
                    {{from.position, 1 - share, axis}, {to.position, share, axis}, {from.wander, 1, axis}},
                    target[axis], factor * trajectory.noise.jitter * fix.errorFactor, Loss::huber);
            }
            // The vertical wander also includes the offset between GPS altitude and the solve's heights. Where the
            // solve keeps a gap level, that offset changes by the height that the real road gains in the gap.
            const double memory = axis == 2 ? 1 : std::exp(-elapsed / WanderTime);
            const double climb = axis < 2     ? 0
                                 : !previous  ? options.datumError
                                 : isLevelGap ? options.roadSlope * link.speed * elapsed
                                              : 0;
            std::vector<LeastSquares::Term> terms{{from.wander, 1, axis}};
            if (previous) terms.push_back({previous->wander, -memory, axis});
            problem.addLinear(terms, 0, factor * trajectory.noise.renewal(elapsed) + climb,
                              trajectory.noise.jumps ? Loss::cauchy : Loss::huber);
        }
        previous = &from;
    }
    Knot &anchor = trajectory.knots[first];
    for (int axis = previous ? 2 : 0; axis < 3; axis++) {
        problem.addLinear({{anchor.position, 1, axis}}, chain.logged(anchor.frame)[axis], options.anchorError);
    }
}
