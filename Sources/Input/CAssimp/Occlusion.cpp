// The light that a mesh keeps from itself and from the road. Both are read from depth maps, which is much quicker than
// tracing rays.
#include "DepthMap.h"

namespace {

/// Ambient occlusion is summed over this many directions, each with a depth map of this many cells a side.
constexpr int directionCount = 64, side = 128;
/// A point is tested this many cells above its surface, and is hidden only by something this many cells nearer. Without
/// these margins a surface would hide itself.
constexpr float lift = 1.2f, leastGap = 0.5f;
/// The sum of the cosines of all the directions on one side of a surface.
constexpr float hemisphere = directionCount / 4.0f;

/// One of the directions of a Fibonacci spiral, which covers the sphere evenly.
ParallelView viewNumber(int number, float radius) {
    const float goldenAngle = 2.399963f;
    return ParallelView(number * goldenAngle, std::asin(1 - (2 * number + 1.0f) / directionCount), radius, side);
}

/// Adds the light that one view loses to `lost`, which has a front and a back value for each corner of each triangle.
/// A corner is sampled inside its triangle, because the vertex itself is often buried in another part.
void addCornerLosses(const MeshView &mesh, const ParallelView &view, const std::vector<aiVector3D> &seen,
                     const DepthMap &map, std::vector<float> &lost) {
    std::vector<aiVector3D> normals(mesh.vertexCount);
    for (size_t vertex = 0; vertex < mesh.vertexCount; vertex++)
        normals[vertex] = view.direction(normalOf(mesh, vertex));
    for (size_t at = 0; at < mesh.indexCount; at += 3) {
        const uint32_t *corners = mesh.indices + at;
        const aiVector3D sum = (seen[corners[0]] + seen[corners[1]] + seen[corners[2]]) * (1 / 12.0f);
        for (int corner = 0; corner < 3; corner++) {
            const aiVector3D normal = normals[corners[corner]];
            const bool isBack = normal.z > 0;
            const aiVector3D point = sum + seen[corners[corner]] * 0.75f + normal * (isBack ? -lift : lift);
            lost[2 * (at + corner) + isBack] += map.at(point) < point.z - leastGap ? std::abs(normal.z) : 0;
        }
    }
}

/// Gives each side of each vertex the mean of its corners. Large and open corners count most, since they are seen most.
void averageCorners(const MeshView &mesh, const std::vector<float> &lost, uint8_t *openness) {
    std::vector<float> sums(2 * mesh.vertexCount), weights(2 * mesh.vertexCount);
    for (size_t at = 0; at < mesh.indexCount; at++) {
        const uint32_t *corners = mesh.indices + at / 3 * 3;
        const aiVector3D first = positionOf(mesh, corners[0]);
        const float area = ((positionOf(mesh, corners[1]) - first) ^ (positionOf(mesh, corners[2]) - first)).Length();
        for (int face = 0; face < 2; face++) {
            const float open = std::max(1 - lost[2 * at + face] / hemisphere, 0.0f), weight = area * (open + 0.05f);
            sums[2 * size_t(mesh.indices[at]) + face] += open * weight;
            weights[2 * size_t(mesh.indices[at]) + face] += weight;
        }
    }
    for (size_t at = 0; at < sums.size(); at++) {
        const float open = sums[at] / weights[at];
        openness[at] = open >= 0 && open < 1 ? uint8_t(255 * open + 0.5f) : 255;
    }
}

/// Smooths away the separate outlines that the directions leave on the road.
void storeBlurred(const std::vector<float> &lost, RoadGrid road, uint8_t *result) {
    for (int y = 0; y < road.rows; y++) {
        for (int x = 0; x < road.columns; x++) {
            float sum = 0;
            for (int down = -1; down <= 1; down++)
                for (int across = -1; across <= 1; across++)
                    sum += lost[std::clamp(y + down, 0, road.rows - 1) * road.columns +
                                std::clamp(x + across, 0, road.columns - 1)] *
                           (2 - std::abs(down)) * (2 - std::abs(across));
            result[y * road.columns + x] = uint8_t(255 * std::min(sum / 16 / hemisphere, 1.0f) + 0.5f);
        }
    }
}

}  // namespace

void meshOcclusion(MeshView mesh, RoadGrid road, uint8_t *openness, uint8_t *skyBlocked) {
    const float radius = radiusOf(mesh);
    std::vector<float> lostAtCorners(2 * mesh.indexCount), lostOnRoad(size_t(road.columns) * road.rows);
    for (int number = 0; number < directionCount; number++) {
        const ParallelView view = viewNumber(number, radius);
        const std::vector<aiVector3D> seen = view(mesh);
        DepthMap map(side, side);
        map.draw(seen, mesh.indices, mesh.indices + mesh.opaqueCount);
        addCornerLosses(mesh, view, seen, map, lostAtCorners);
        if (view.ahead.z <= 0) continue;
        // Little light gets through two windows to the road, so there glass counts as opaque.
        map.draw(seen, mesh.indices + mesh.opaqueCount, mesh.indices + mesh.indexCount);
        for (int y = 0; y < road.rows; y++) {
            for (int x = 0; x < road.columns; x++) {
                const aiVector3D point(road.x + (x + 0.5f) * road.cell, road.y + (y + 0.5f) * road.cell, road.z);
                if (std::isfinite(map.at(view(point)))) lostOnRoad[y * road.columns + x] += view.ahead.z;
            }
        }
    }
    averageCorners(mesh, lostAtCorners, openness);
    storeBlurred(lostOnRoad, road, skyBlocked);
}

void meshHeights(MeshView mesh, RoadGrid road, float slopeX, float slopeY, float top, uint8_t *opaque, uint8_t *whole) {
    std::vector<aiVector3D> seen(mesh.vertexCount);
    for (size_t vertex = 0; vertex < mesh.vertexCount; vertex++) {
        const aiVector3D at = positionOf(mesh, vertex);
        const float height = road.z - at.z;
        seen[vertex] = aiVector3D((at.x + slopeX * height - road.x) / road.cell - 0.5f,
                                  (at.y + slopeY * height - road.y) / road.cell - 0.5f, -255 * height / top - 1);
    }
    DepthMap map(road.columns, road.rows);
    const auto store = [&](uint8_t *__restrict heights) {
        const float *depths = map.depths.data();
        for (size_t cell = 0, count = map.depths.size(); cell < count; cell++)
            heights[cell] = uint8_t(std::min(255.0f, std::max(0.0f, -depths[cell])));
    };
    map.draw(seen, mesh.indices, mesh.indices + mesh.opaqueCount);
    store(opaque);
    map.draw(seen, mesh.indices + mesh.opaqueCount, mesh.indices + mesh.indexCount);
    store(whole);
}
