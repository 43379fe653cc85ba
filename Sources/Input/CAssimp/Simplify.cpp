#include <meshoptimizer.h>

#include <algorithm>
#include <vector>

#include "CAssimp.h"

namespace {

/// Moves the triangles of separate quads and triangles to the end, and returns the number of indices before them. Such
/// a triangle shares each of its vertices with at most one other.
size_t setDecalsAside(uint32_t *indices, size_t count, size_t vertexCount, size_t mostDecals) {
    std::vector<uint32_t> uses(vertexCount), joined, decals;
    for (size_t at = 0; at < count; at++) uses[indices[at]]++;
    for (const uint32_t *corners = indices; corners < indices + count; corners += 3) {
        std::vector<uint32_t> &kind =
            std::max({uses[corners[0]], uses[corners[1]], uses[corners[2]]}) <= 2 ? decals : joined;
        kind.insert(kind.end(), corners, corners + 3);
    }
    if (decals.size() > 3 * mostDecals) return count;
    std::copy(decals.begin(), decals.end(), std::copy(joined.begin(), joined.end(), indices));
    return joined.size();
}

}  // namespace

size_t meshSimplify(const void *vertices, size_t stride, size_t vertexCount, uint32_t *indices, size_t count,
                    size_t wanted, double error, size_t mostDecals) {
    const size_t joined = setDecalsAside(indices, count, vertexCount, mostDecals);
    size_t kept = meshopt_simplify(indices, indices, joined, static_cast<const float *>(vertices), vertexCount, stride,
                                   std::min(wanted, joined), float(error), 0, nullptr);
    for (size_t at = joined; at < count; at++) indices[kept++] = indices[at];
    meshopt_optimizeVertexCache(indices, indices, kept, vertexCount);
    // Outer surfaces go first, so that what they hide is never shaded.
    meshopt_optimizeOverdraw(indices, indices, kept, static_cast<const float *>(vertices), vertexCount, stride, 1.2f);
    return kept;
}

size_t meshCompact(void *vertices, size_t stride, size_t vertexCount, uint32_t *indices, size_t count) {
    return meshopt_optimizeVertexFetch(vertices, indices, count, vertices, vertexCount, stride);
}
