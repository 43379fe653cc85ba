// A trajectory is the odometry's chain after it has been bent and scaled to fit the logs. The unknowns of that fit are
// stored in knots, which are the frames where one link ends and the next begins.
#pragma once

#include "Chain.hpp"
#include "Receiver.h"

struct Knot {
    size_t frame;
    /// The first guess at worldFromCamera.
    Rotation guess;
    /// The fitted correction to `guess`, as a rotation vector in the world's axes.
    Vector3 turn = Vector3::Zero();
    /// The camera's position and the GPS receiver's slowly changing error, both in metres.
    Vector3 position = Vector3::Zero(), wander = Vector3::Zero();
    /// The logarithm of the number of metres in one chain unit, and the first guess at that logarithm.
    double scale = 0, guessedScale = 0;

    Rotation attitude() const { return rotation(turn) * guess; }
};

/// How large the errors of the logs and of the picture are.
struct Noise {
    /// The standard deviations of the receiver's slow and fast errors, in metres. See Receiver.h.
    double wander = PhoneWander, jitter = PhoneJitter;
    /// Whether the wander may jump suddenly, as it does when the receiver gains or loses a satellite or a reflected
    /// signal. Allowing for such jumps keeps them from rotating the whole path.
    bool jumps = false;
    /// The factor on the picture's standard deviations.
    double picture = 1;
    /// The factor on the standard deviations of a vehicle's logged attitude. The initial value matches a phone's
    /// compass.
    double attitude = 1;

    /// The standard deviation of the random part that is added to the wander during `seconds`.
    double renewal(double seconds) const { return wander * std::sqrt(1 - std::exp(-2 * seconds / WanderTime)); }
};

/// The camera's height above the ground in one link, as measured in the picture.
struct HeightReading {
    /// `value` is the logarithm of (measured height in chain units / logged height in metres). `deviation` is its
    /// standard deviation, which is infinite if the link has no measurement.
    double value = 0, deviation = INFINITY;
    /// The part of the ground's unit normal that lies along the lens's axis.
    double alongAxis = 0;
};

struct Trajectory {
    const Chain *chain;
    /// Link `i` runs from knot `i` to knot `i + 1`.
    std::vector<Knot> knots;
    /// The height reading of each link.
    std::vector<HeightReading> heights;
    Noise noise;
    /// `heightFactor` is log(true height / logged height). `focalFactor` is log(true focal length / odometry's focal
    /// length).
    double heightFactor = 0, focalFactor = 0;
    /// Constant corrections to the expected pitch, roll and heading, in radians. They absorb errors in the mounting and
    /// a sensor's bias.
    double pitchOffset = 0, rollOffset = 0, headingOffset = 0;
    /// The delay of the logged heading, in seconds. A compass usually lags.
    double lag = 0;

    /// Builds the first guess at the trajectory.
    explicit Trajectory(const Chain &chain);

    /// Corrects a turn from the chain for `focalFactor`. With a longer lens, the same image motion means a smaller
    /// turn, except about the optical axis.
    Vector3 corrected(const Link &link, Vector3 turn) const {
        if (link.isSolved()) turn.head<2>() *= std::exp(-focalFactor);
        return turn;
    }

    /// Corrects travel from the chain for `focalFactor`. A longer lens stretches the scene along the optical axis. A
    /// lens that the user has stated is not corrected.
    Vector3 stretched(Vector3 travel) const {
        if (chain->input.focal_deviation > 0) travel.z() *= std::exp(focalFactor);
        return travel;
    }

    /// The camera's position and attitude in one frame of a link. Between knots, the motion follows the picture.
    Vector3 position(size_t link, size_t frame) const;
    Rotation attitude(size_t link, size_t frame) const;

    /// Returns the angle by which a two-wheeler leans to the right in each frame, in radians. The angles are zero for
    /// any other vehicle.
    std::vector<double> leans() const;
};
