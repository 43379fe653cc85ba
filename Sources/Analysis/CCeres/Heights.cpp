// The camera's height over the road is constant, so measuring it in the picture's unit shows how that unit drifts.
#include "Chain.hpp"

namespace {

/// Heights within this share of each other are taken as of one surface.
constexpr double thickness = 0.1;
/// The links on either side whose points help to tell the road from what stands on it.
constexpr size_t neighbours = 3;

/// The middle of the band of `thickness` that holds the most weight, and the share of all weight that it holds.
Weighted densestBand(std::vector<Weighted> values) {
    std::sort(values.begin(), values.end(), [](Weighted a, Weighted b) { return a.value < b.value; });
    Weighted best{0, 0};
    double inBand = 0, sum = 0, total = 0;
    for (size_t low = 0, high = 0; high < values.size(); high++) {
        total += values[high].weight;
        inBand += values[high].weight;
        sum += values[high].weight * values[high].value;
        for (; values[high].value - values[low].value > thickness; low++) {
            inBand -= values[low].weight;
            sum -= values[low].weight * values[low].value;
        }
        if (inBand > best.weight && high - low >= 3) best = {sum / inBand, inBand};
    }
    return {best.value, total > 0 ? best.weight / total : 0};
}

}  // namespace

void measureHeights(Chain &chain) {
    std::vector<Link> &links = chain.links;
    const auto linkAt = [&](size_t frame) {
        const auto endsBefore = [](const Link &link, size_t frame) { return link.last < frame; };
        return size_t(std::lower_bound(links.begin(), links.end() - 1, frame, endsBefore) - links.begin());
    };
    // The chain's unit is new after each gap, so a point is measured only against the run of links that saw it.
    std::vector<int> runs(links.size());
    for (size_t index = 1; index < links.size(); index++) {
        runs[index] = runs[index - 1] +
                      (links[index].travel == Link::Travel::logs || links[index - 1].travel == Link::Travel::logs);
    }

    std::vector<std::vector<Weighted>> heights(links.size());
    const Way &way = chain.way;
    for (ptrdiff_t i = 0; i < chain.evidence.point_count; i++) {
        const GroundPoint &point = chain.evidence.points[i];
        const size_t seen = size_t(point.frame);
        const Vector3 place = way.places[seen] + chain.attitudes[seen] * vector(point.place);
        const double reach = 0.2 * vector(point.place).norm(), length = way.passing(place, way.lengths[seen], reach);
        const size_t frame = way.frameAt(length), link = linkAt(frame);
        if (!(length > 0 && length < way.lengths.back()) || runs[link] != runs[linkAt(seen)]) continue;

        const Vector3 forward = way.tangent(length, reach), offset = place - way.at(length);
        const Vector3 side =
            forward.cross(chain.attitudes[frame] * (chain.expected(frame).conjugate() * Vector3::UnitZ())).normalized();
        const double height = offset.dot(forward.cross(side)), aside = std::abs(offset.dot(side));
        if (!(aside < 1.5 * height)) continue;
        // Beside the wheels' tracks the road falls away or rises to a kerb.
        heights[link].push_back(
            {std::log(height), 1 / (square(point.deviation) + square(0.015) + square(0.04 * aside / height))});
    }

    for (size_t index = 0; index < links.size(); index++) {
        std::vector<Weighted> near;
        for (size_t other = index - std::min(index, neighbours); other < std::min(index + neighbours + 1, links.size());
             other++) {
            if (runs[other] == runs[index]) near.insert(near.end(), heights[other].begin(), heights[other].end());
        }
        const Weighted road = densestBand(near);
        double weights = 0, sum = 0;
        for (const Weighted &each : heights[index]) {
            const double weight = each.weight * robustWeight(each.value - road.value, thickness);
            weights += weight;
            sum += weight * each.value;
        }
        if (road.weight < 0.3 || !(weights > 1) || links[index].travel != Link::Travel::picture) continue;
        links[index].logHeight = sum / weights;
        links[index].heightDeviation = std::sqrt(1 / weights + square(0.02));
    }
}
