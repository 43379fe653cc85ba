// The errors of a path against the picture and the logs. Each is in standard deviations.
//
// A knot's `turn` is a rotation vector in the world that leads from its first guess to its attitude. Its `place` is in
// metres, and its `scale` is the logarithm of the metres in the picture's unit. Its `wander` is the receiver's slow
// error.
#pragma once

#include <ceres/rotation.h>

#include "Algebra.hpp"

template <typename T>
using Column = Eigen::Matrix<T, 3, 1>;

template <typename T>
Eigen::Quaternion<T> turnedBy(const T *turn) {
    T q[4];
    ceres::AngleAxisToQuaternion(turn, q);
    return {q[0], q[1], q[2], q[3]};
}

/// Two knots must differ by the turn that was seen between them, times a gain that a wrong focal length leaves.
struct TurnError {
    Rotation from, to;
    Vector3 seen;
    /// For each of the world's axes.
    Vector3 deviations;
    bool hasGain;

    template <typename T>
    bool operator()(const T *fromTurn, const T *toTurn, const T *gain, T *errors) const {
        // A lens leaves the turn about its own axis as it is.
        Column<T> scaled = seen.cast<T>();
        if (hasGain) scaled.template head<2>() *= gain[0];
        const Eigen::Quaternion<T> miss = turnedBy(fromTurn) * from.cast<T>() * turnedBy(scaled.data()) *
                                          (turnedBy(toTurn) * to.cast<T>()).conjugate();
        Column<T>::Map(errors) = miss.vec().cwiseQuotient(deviations.cast<T>() / T(2));
        return true;
    }
};

/// Two knots must lie apart by the travel that was seen between them. It is measured in the picture's unit, or else a
/// smaller world would always fit better.
struct TravelError {
    /// In the world's axes, by the first knot's first guess.
    Vector3 seen;
    Matrix3 stiffness;

    template <typename T>
    bool operator()(const T *turn, const T *from, const T *to, const T *scale, T *errors) const {
        const Column<T> moved = turnedBy(turn).conjugate() * (Column<T>(to) - Column<T>(from));
        Column<T>::Map(errors) = stiffness * (moved * exp(-scale[0]) - seen.cast<T>());
        return true;
    }
};

/// The camera's pitch and roll must be near the logs', or near level. `lean` is what the mounting adds to the roll.
struct TiltError {
    Rotation guess;
    /// The way up as expected, in the camera's axes.
    Vector3 up;
    double pitchDeviation, rollDeviation;

    template <typename T>
    bool operator()(const T *turn, const T *lean, T *errors) const {
        const Column<T> found = guess.conjugate().cast<T>() * (turnedBy(turn).conjugate() * Column<T>::UnitZ());
        const Vector3 forward = up.cross(Vector3::UnitX()).normalized(), right = forward.cross(up);
        errors[0] = found.dot(forward.cast<T>()) / pitchDeviation;
        errors[1] = (found.dot(right.cast<T>()) + lean[0]) / rollDeviation;
        return true;
    }
};

/// The camera must face as the logs say. `bias` is what the mounting, or the compass's own error, adds to that.
/// `lag` is the seconds by which the logs' heading comes late, as a compass's does.
struct HeadingError {
    /// The first guess, times the inverse of what is expected.
    Rotation difference;
    /// The picture's turn to the left, in radians a second.
    double rate;
    double deviation;

    template <typename T>
    bool operator()(const T *turn, const T *bias, const T *lag, T *error) const {
        const Eigen::Quaternion<T> miss = turnedBy(turn) * difference.cast<T>();
        const T angle = T(2) * atan2(miss.z(), miss.w()) - bias[0] - lag[0] * rate;
        error[0] = atan2(sin(angle), cos(angle)) / deviation;
        return true;
    }
};
