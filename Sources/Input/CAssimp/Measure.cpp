// Measurements that visit every triangle many times.
#include <algorithm>
#include <assimp/types.h>
#include <cmath>
#include <vector>

#include "CAssimp.h"

namespace {

constexpr int side = 96;

aiVector3D position(const void *vertices, size_t stride, size_t index) {
    const auto *at = static_cast<const float *>(vertices) + index * (stride / sizeof(float));
    return {at[0], at[1], at[2]};
}

/// For each cell of a grid, the depth of the nearest front-facing triangle and of the nearest back-facing triangle.
struct DepthMaps {
    std::vector<float> front = std::vector<float>(side * side, INFINITY), back = front;

    void draw(aiVector3D a, aiVector3D b, aiVector3D c) {
        const float area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
        if (area == 0) return;
        std::vector<float> &map = area < 0 ? front : back;
        const auto [left, right] = std::minmax({a.x, b.x, c.x});
        const auto [top, bottom] = std::minmax({a.y, b.y, c.y});
        for (int y = std::max(int(std::ceil(top)), 0); y <= bottom && y < side; y++) {
            for (int x = std::max(int(std::ceil(left)), 0); x <= right && x < side; x++) {
                const float toB = ((x - a.x) * (c.y - a.y) - (y - a.y) * (c.x - a.x)) / area;
                const float toC = ((b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x)) / area;
                if (toB < 0 || toC < 0 || toB + toC > 1) continue;
                map[y * side + x] = std::min(map[y * side + x], a.z + toB * (b.z - a.z) + toC * (c.z - a.z));
            }
        }
    }
};

}  // namespace

// Back-face culling halves a software renderer's work, but is only safe if no back face of the mesh is ever visible.
// This function checks that by drawing coarse depth maps of the mesh from ten directions.
double meshBackShare(const void *vertices, size_t stride, size_t vertexCount, const uint32_t *indices, size_t count) {
    std::vector<aiVector3D> points(vertexCount), seen(vertexCount);
    float reach = 0;
    for (size_t index = 0; index < vertexCount; index++) {
        points[index] = position(vertices, stride, index);
        reach = std::max(reach, points[index].Length());
    }
    if (!(reach > 0)) return 0;

    size_t covered = 0, backs = 0;
    for (int view = 0; view < 10; view++) {
        const float turn = 0.2f + view * 2 * float(M_PI) / 10, dip = view % 3 == 0 ? 0.7f : 0.1f;
        const aiVector3D ahead(std::cos(turn) * std::cos(dip), std::sin(turn) * std::cos(dip), std::sin(dip));
        const aiVector3D right(-std::sin(turn), std::cos(turn), 0), down = ahead ^ right;
        for (size_t index = 0; index < vertexCount; index++) {
            const aiVector3D at = points[index] / reach;
            seen[index] = aiVector3D(at * right + 1, at * down + 1, at * ahead) * (side / 2.0f);
        }
        DepthMaps maps;
        for (size_t at = 0; at + 2 < count; at += 3)
            maps.draw(seen[indices[at]], seen[indices[at + 1]], seen[indices[at + 2]]);
        for (int cell = 0; cell < side * side; cell++) {
            covered += std::isfinite(std::min(maps.front[cell], maps.back[cell]));
            backs += maps.back[cell] < maps.front[cell] - 0.05f;
        }
    }
    return covered ? double(backs) / covered : 0;
}

size_t meshFarthest(const void *vertices, size_t stride, const uint32_t *indices, size_t count, double x, double y,
                    double z) {
    const aiVector3D direction(x, y, z);
    size_t farthest = 0;
    float most = -INFINITY;
    for (size_t at = 0; at < count; at++) {
        const float reach = position(vertices, stride, indices[at]) * direction;
        if (reach > most) most = reach, farthest = indices[at];
    }
    return farthest;
}
