// The chain, bent and scaled onto the logs. Its unknowns lie at the knots between the links.
#pragma once

#include "Chain.hpp"
#include "Receiver.h"

struct Knot {
    size_t frame;
    /// The first guess at worldFromCamera.
    Rotation guess;
    /// The rotation vector, in the world, that leads from the first guess to the attitude.
    Vector3 turn = Vector3::Zero();
    /// In metres: the camera's position, and the receiver's slow error.
    Vector3 position = Vector3::Zero(), wander = Vector3::Zero();
    /// The logarithm of the number of metres in one chain unit, and the first guess at that logarithm.
    double scale = 0, guessedScale = 0;

    Rotation attitude() const { return rotation(turn) * guess; }
};

/// How large the errors of the logs and of the picture are.
struct Noise {
    /// The standard deviations of the receiver's slow and fast errors, in metres. See Receiver.h.
    double wander = PhoneWander, jitter = PhoneJitter;
    /// Whether the wander also jumps now and then, as it does when a satellite or a reflection comes or goes. Such a
    /// jump must not turn the whole path.
    bool jumps = false;
    /// The factor on the picture's standard deviations.
    double picture = 1;
    /// The factor on the standard deviations of a vehicle's logged attitude. The initial value matches a phone's
    /// compass.
    double attitude = 1;

    /// The standard deviation of the random part that is added to the wander during `seconds`.
    double renewal(double seconds) const { return wander * std::sqrt(1 - std::exp(-2 * seconds / WanderTime)); }
};

/// The camera's height over the ground in one link, as the picture shows it.
struct HeightReading {
    /// The logarithm of a ratio: the measured height in chain units, divided by the logged height in metres.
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
    /// The logarithms of the true height over the logged one, and of the true focal length over the odometry's.
    double heightFactor = 0, focalFactor = 0;
    /// What the mounting, or a sensor's own error, adds to the expected pitch, roll and heading.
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

    /// For each frame, the radians by which a two-wheeler leans to the right. They are zero for any other vehicle.
    std::vector<double> leans() const;
};
