// The chain, bent and scaled onto the logs. Its unknowns lie at the knots between the links.
#pragma once

#include "Chain.hpp"
#include "Receiver.hpp"

struct Knot {
    size_t frame;
    /// The first guess at worldFromCamera.
    Rotation guess;
    /// As `PathResiduals.hpp` describes them.
    Vector3 turn = Vector3::Zero(), place = Vector3::Zero(), wander = Vector3::Zero();
    double scale = 0;
    double guessedScale = 0;

    Rotation attitude() const { return rotation(turn) * guess; }
};

struct Path {
    const Chain &chain;
    /// Link `i` runs from knot `i` to knot `i + 1`.
    std::vector<Knot> knots;
    /// The logarithm of the camera's height in metres, and the rest as `PathResiduals.hpp` describes them.
    double logHeight, gain = 1, lean = 0, bias = 0, lag = 0;
    Receiver receiver;

    /// A first guess.
    explicit Path(const Chain &chain);

    /// Where the camera is in a frame of a link, and how it is turned. It keeps the picture's own shape between the
    /// knots.
    Vector3 place(size_t link, size_t frame) const;
    Rotation attitude(size_t link, size_t frame) const;
};
