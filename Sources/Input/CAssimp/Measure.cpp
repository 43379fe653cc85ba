// Measurements that visit every triangle many times.
#include "DepthMap.h"

// Back-face culling halves a software renderer's work, but is only safe if no back face of the mesh is ever visible.
// This function checks that by drawing coarse depth maps of the mesh from ten directions.
double meshBackShare(MeshView mesh) {
    constexpr int side = 96;
    const float radius = radiusOf(mesh);
    if (!(radius > 0)) return 0;

    // Culling a back face that is seen only through a window leaves a gap that is far harder to notice.
    constexpr double weightBehindGlass = 0.1;
    double covered = 0, backs = 0;
    for (int view = 0; view < 10; view++) {
        const float turn = 0.2f + view * 2 * float(M_PI) / 10, dip = view % 3 == 0 ? 0.7f : 0.1f;
        const std::vector<aiVector3D> seen = ParallelView(turn, dip, radius, side)(mesh);
        DepthMap front(side, side), back(side, side), glass(side, side);
        glass.draw(seen, mesh.indices + mesh.opaqueCount, mesh.indices + mesh.indexCount);
        for (size_t at = 0; at < mesh.opaqueCount; at += 3) {
            const aiVector3D a = seen[mesh.indices[at]], b = seen[mesh.indices[at + 1]], c = seen[mesh.indices[at + 2]];
            (signedArea(a, b, c) < 0 ? front : back).draw(a, b, c);
        }
        for (int cell = 0; cell < side * side; cell++) {
            covered += std::isfinite(std::min(front.depths[cell], back.depths[cell]));
            if (back.depths[cell] < front.depths[cell] - 0.05f)
                backs += glass.depths[cell] < back.depths[cell] ? weightBehindGlass : 1;
        }
    }
    return covered > 0 ? backs / covered : 0;
}

size_t meshFarthest(MeshView mesh, double x, double y, double z) {
    const aiVector3D direction(x, y, z);
    size_t farthest = 0;
    float most = -INFINITY;
    for (size_t at = 0; at < mesh.indexCount; at++) {
        const float reach = positionOf(mesh, mesh.indices[at]) * direction;
        if (reach > most) most = reach, farthest = mesh.indices[at];
    }
    return farthest;
}
