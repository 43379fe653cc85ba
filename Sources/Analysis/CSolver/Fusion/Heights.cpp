#include "Heights.hpp"

#include <optional>

namespace {

/// Finds the band of width `surfaceThickness` that contains the most weight. Returns the weighted mean of the values in
/// that band, and the band's share of the total weight.
Weighted densestBand(std::vector<Weighted> values, const FusionOptions &options) {
    std::sort(values.begin(), values.end(), [](Weighted a, Weighted b) { return a.value < b.value; });
    Weighted best{0, 0};
    double inBand = 0, sum = 0, total = 0;
    for (size_t low = 0, high = 0; high < values.size(); high++) {
        total += values[high].weight;
        inBand += values[high].weight;
        sum += values[high].weight * values[high].value;
        for (; values[high].value - values[low].value > options.surfaceThickness; low++) {
            inBand -= values[low].weight;
            sum -= values[low].weight * values[low].value;
        }
        if (inBand > best.weight && high - low + 1 >= options.fewestSurfacePoints) best = {sum / inBand, inBand};
    }
    return {best.value, total > 0 ? best.weight / total : 0};
}

/// How far a point is below the camera's position in `frame`, and how far to the side, in the chain's unit of length.
struct Drop {
    size_t frame;
    double height, aside;
};

/// Measures a point's drop below the path at the place where the vehicle passes it. `ups` holds each link's up
/// direction in the chain's axes.
std::optional<Drop> dropUnderPath(const Chain &chain, const std::vector<Vector3> &ups, size_t seen,
                                  const Vector3 &offset) {
    const Polyline &path = chain.path;
    const Vector3 point = path.points[seen] + offset;
    const double reach = chain.options.tangentReach * offset.norm(),
                 length = path.passing(point, path.lengths[seen], reach);
    if (!(length > 0 && length < path.lengths.back())) return std::nullopt;
    const size_t frame = path.frameAt(length);
    const Vector3 forward = path.tangent(length, reach), fromPath = point - path.at(length);
    const Vector3 side = forward.cross(ups[chain.linkAt(frame)]).normalized();
    return Drop{frame, fromPath.dot(forward.cross(side)), std::abs(fromPath.dot(side))};
}

}  // namespace

void measureHeights(Trajectory &trajectory) {
    const Chain &chain = *trajectory.chain;
    const FusionOptions &options = chain.options;
    const std::vector<Link> &links = chain.links;
    // The chain's unit of length changes at each gap. Number the runs of links between gaps, so that a point is used
    // only within the run in which it was seen.
    std::vector<int> runs(links.size());
    std::vector<Vector3> ups;
    for (size_t index = 0; index < links.size(); index++) {
        const Vector3 up = trajectory.knots[index].attitude().conjugate() * Vector3::UnitZ();
        trajectory.heights[index] = {0, INFINITY, up.z()};
        ups.push_back(chain.attitudes[links[index].first] * up);
        if (index > 0)
            runs[index] = runs[index - 1] +
                          (links[index].travel == Link::Travel::logs || links[index - 1].travel == Link::Travel::logs);
    }

    const std::vector<double> leans = trajectory.leans();
    std::vector<std::vector<Weighted>> samples(links.size());
    for (const ScenePoint *point = chain.input.points; point != chain.input.points + chain.input.point_count; point++) {
        const size_t seen = size_t(point->frame), seenIn = chain.linkAt(seen);
        const Vector3 offset = chain.attitudes[seen] * Vector3(point->x, point->y, point->z);
        // A drone need not pass over a point, so the ground is assumed flat and the drop is measured from the frame
        // that saw it.
        const std::optional<Drop> drop =
            chain.input.flies ? Drop{seen, -offset.dot(ups[seenIn]), 0} : dropUnderPath(chain, ups, seen, offset);
        if (!drop || !(drop->aside < options.roadReach * drop->height)) continue;
        const size_t link = chain.linkAt(drop->frame);
        const double logged = chain.input.frames[drop->frame].height * std::cos(leans[drop->frame]);
        if (runs[link] != runs[seenIn] || !(logged > 0)) continue;
        const double variance = square(point->deviation) + square(options.roadRoughness) +
                                square(options.camber * drop->aside / drop->height);
        samples[link].push_back({std::log(drop->height / logged), 1 / variance});
    }

    for (size_t index = 0; index < links.size(); index++) {
        std::vector<Weighted> near;
        const size_t end = std::min(index + options.heightNeighbours + 1, links.size());
        for (size_t other = index - std::min(index, options.heightNeighbours); other < end; other++) {
            if (runs[other] == runs[index]) near.insert(near.end(), samples[other].begin(), samples[other].end());
        }
        const Weighted ground = densestBand(near, options);
        double weights = 0, sum = 0;
        for (const Weighted &each : samples[index]) {
            const double weight = each.weight * robustWeight(each.value - ground.value, options.surfaceThickness);
            weights += weight;
            sum += weight * each.value;
        }
        if (ground.weight < options.leastSurfaceShare || !(weights > 1) || !links[index].showsTravel()) continue;
        trajectory.heights[index].value = sum / weights;
        trajectory.heights[index].deviation = std::sqrt(1 / weights + square(options.bounce));
    }
}
