#include <meshoptimizer.h>

#include "CAssimp.h"

size_t meshSimplify(const void *vertices, size_t stride, size_t vertexCount, uint32_t *indices, size_t count,
                    size_t wanted, double error, bool keepsBorders) {
    const size_t kept = meshopt_simplify(indices, indices, count, static_cast<const float *>(vertices), vertexCount,
                                         stride, wanted, float(error),
                                         keepsBorders ? meshopt_SimplifyLockBorder : 0, nullptr);
    meshopt_optimizeVertexCache(indices, indices, kept, vertexCount);
    return kept;
}

size_t meshCompact(void *vertices, size_t stride, size_t vertexCount, uint32_t *indices, size_t count) {
    return meshopt_optimizeVertexFetch(vertices, indices, count, vertices, vertexCount, stride);
}
