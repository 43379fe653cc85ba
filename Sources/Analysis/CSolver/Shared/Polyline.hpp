// A path with one point for each frame, parameterised by arc length.
#pragma once

#include "Algebra.hpp"

struct Polyline {
    std::vector<Vector3> points;
    std::vector<double> lengths;

    void add(const Vector3 &point) {
        lengths.push_back(points.empty() ? 0 : lengths.back() + (point - points.back()).norm());
        points.push_back(point);
    }

    /// The first frame whose arc length is at least `length`, or the last frame if there is none.
    size_t frameAt(double length) const {
        return size_t(std::lower_bound(lengths.begin(), lengths.end() - 1, length) - lengths.begin());
    }

    /// Returns the point at an arc length. A length outside the path is clamped to the nearer end.
    Vector3 at(double length) const {
        const size_t next = frameAt(length), before = next == 0 ? 0 : next - 1;
        const double step = lengths[next] - lengths[before];
        const double share = step > 0 ? std::clamp((length - lengths[before]) / step, 0.0, 1.0) : 0;
        return points[before] + share * (points[next] - points[before]);
    }

    /// Returns the path's unit direction at `length`, measured from `reach` behind that point to `reach` ahead of it.
    /// If the vehicle reverses within that range, only the half that covers more distance is used.
    Vector3 tangent(double length, double reach) const {
        const double middle = std::clamp(length, 0.0, lengths.back());
        const Vector3 behind = at(middle) - at(middle - reach), ahead = at(middle + reach) - at(middle);
        if (behind.dot(ahead) >= 0) return (behind + ahead).normalized();
        return (behind.norm() > ahead.norm() ? behind : ahead).normalized();
    }

    /// The arc length at which the path passes closest to a point. The search starts at `length`. The path is extended
    /// in a straight line past its ends.
    double passing(const Vector3 &point, double length, double reach) const {
        // Each step projects the point onto the tangent, which converges in a few steps even in a bend.
        for (int step = 0; step < 4; step++) {
            length = std::clamp(length, 0.0, lengths.back());
            length += (point - at(length)).dot(tangent(length, reach));
        }
        return length;
    }
};
