#pragma once

#include "../Shared/LeastSquares.hpp"
#include "Trajectory.hpp"

/// The least-squares problem that fits a trajectory to the picture, the camera's height, the fixes and the logged
/// attitude, all at once. Each kind of measurement is one `add` method.
class TrajectoryFit {
public:
    /// The prior on `Trajectory::focalFactor`.
    struct FocalPrior {
        double mean, deviation;
    };

    /// Builds the problem for the links from `first` up to `end`. Solving the problem modifies `trajectory`.
    TrajectoryFit(Trajectory &trajectory, FocalPrior focal, size_t first, size_t end);

    LeastSquares problem;

private:
    void addTurn(size_t index);
    void addPictureTravel(size_t index);
    void addOtherTravel(size_t index);
    void addHeight(size_t index);
    void addSlope(size_t index);
    void addTilt(size_t knot);
    void addHeading(size_t knot);
    void addFixes(size_t first, size_t end);

    /// The links before and after a knot. At either end of the chain, both functions return the same link.
    const Link &linkBefore(size_t knot) const { return chain.links[knot > 0 ? knot - 1 : 0]; }
    const Link &linkAfter(size_t knot) const { return chain.links[std::min(knot, chain.links.size() - 1)]; }
    bool isInGap(size_t knot) const { return !linkBefore(knot).isSolved() && !linkAfter(knot).isSolved(); }
    /// Whether the knot is in a gap that no gyroscope covers.
    bool isAdrift(size_t knot) const { return isInGap(knot) && !chain.hasGyroscope(linkAfter(knot).last); }
    /// The factor that converts the deviation of a one-second average to that of an average over the knot's duration.
    double perKnot(size_t knot) const {
        return 1 / std::sqrt((linkBefore(knot).duration + linkAfter(knot).duration) / 2);
    }

    Trajectory &trajectory;
    const Chain &chain;
    const FusionInput &input;
    const FusionOptions &options;
};
