// The line that the camera took, measured by its own length.
#pragma once

#include "Algebra.hpp"

struct Way {
    /// One for each frame.
    std::vector<Vector3> places;
    std::vector<double> lengths;

    void add(const Vector3 &place) {
        lengths.push_back(places.empty() ? 0 : lengths.back() + (place - places.back()).norm());
        places.push_back(place);
    }

    /// The first frame that has come this far, or else the last.
    size_t frameAt(double length) const {
        return size_t(std::lower_bound(lengths.begin(), lengths.end() - 1, length) - lengths.begin());
    }

    /// It stays at either end beyond that end.
    Vector3 at(double length) const {
        const size_t next = frameAt(length), before = next == 0 ? 0 : next - 1;
        const double step = lengths[next] - lengths[before];
        const double share = step > 0 ? std::min((length - lengths[before]) / step, 1.0) : 0;
        return places[before] + share * (places[next] - places[before]);
    }

    /// The unit direction of the chord from `reach` behind to `reach` ahead, kept within the way.
    Vector3 tangent(double length, double reach) const {
        const double middle = std::clamp(length, 0.0, lengths.back());
        return (at(middle + reach) - at(middle - reach)).normalized();
    }

    /// The length at which the way passes a point, sought from `length`. Past its ends the way runs straight on.
    double passing(const Vector3 &point, double length, double reach) const {
        for (int step = 0; step < 4; step++) {
            length = std::clamp(length, 0.0, lengths.back());
            length += (point - at(length)).dot(tangent(length, reach));
        }
        return length;
    }
};
