#pragma once

#include <assimp/types.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "CAssimp.h"

inline const float *numbersOf(const MeshView &mesh, size_t vertex) {
    return static_cast<const float *>(mesh.vertices) + vertex * (mesh.stride / sizeof(float));
}

inline aiVector3D positionOf(const MeshView &mesh, size_t vertex) {
    const float *at = numbersOf(mesh, vertex);
    return {at[0], at[1], at[2]};
}

inline aiVector3D normalOf(const MeshView &mesh, size_t vertex) {
    const float *at = numbersOf(mesh, vertex);
    return {at[3], at[4], at[5]};
}

/// The distance from the origin to the farthest vertex.
inline float radiusOf(const MeshView &mesh) {
    float most = 0;
    for (size_t vertex = 0; vertex < mesh.vertexCount; vertex++)
        most = std::max(most, positionOf(mesh, vertex).SquareLength());
    return std::sqrt(most);
}

/// Twice a triangle's area in x and y. It is negative if the triangle faces a viewer who looks along z.
inline float signedArea(aiVector3D a, aiVector3D b, aiVector3D c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// The least z that has been drawn in each cell of a grid. The cells' centres have whole coordinates.
struct DepthMap {
    int width, height;
    std::vector<float> depths;

    DepthMap(int width, int height) : width(width), height(height), depths(size_t(width) * height, INFINITY) {}

    /// The depth in the cell nearest to a point. It is infinite outside the grid.
    float at(aiVector3D point) const {
        const float x = point.x + 0.5f, y = point.y + 0.5f;
        return x >= 0 && x < width && y >= 0 && y < height ? depths[int(y) * width + int(x)] : INFINITY;
    }

    void draw(aiVector3D a, aiVector3D b, aiVector3D c) {
        const int left = firstCell(std::min({a.x, b.x, c.x}), width),
                  right = firstCell(std::max({a.x, b.x, c.x}), width);
        const int top = firstCell(std::min({a.y, b.y, c.y}), height),
                  bottom = firstCell(std::max({a.y, b.y, c.y}), height);
        const float area = signedArea(a, b, c);
        if (left == right || top == bottom || area == 0) return;
        const aiVector3D ab = (b - a) / area, ac = (c - a) / area;
        // This tolerance keeps rounding from opening a crack along an edge that two triangles share.
        const float least = -1e-4f;
        for (int y = top; y < bottom; y++) {
            float *row = &depths[size_t(y) * width];
            for (int x = left; x < right; x++) {
                const float toB = (x - a.x) * ac.y - (y - a.y) * ac.x, toC = (y - a.y) * ab.x - (x - a.x) * ab.y;
                const float depth = a.z + toB * (b.z - a.z) + toC * (c.z - a.z);
                const bool isInside = std::min(std::min(toB, toC), 1 - toB - toC) >= least;
                row[x] = std::min(row[x], isInside ? depth : INFINITY);
            }
        }
    }

    /// Draws the triangles whose indices lie from `first` up to `end`. `seen` holds the vertices' places in the grid.
    void draw(const std::vector<aiVector3D> &seen, const uint32_t *first, const uint32_t *end) {
        for (; first < end; first += 3) draw(seen[first[0]], seen[first[1]], seen[first[2]]);
    }

private:
    /// The first cell whose centre is not before `place`, from 0 to `count`.
    static int firstCell(float place, int count) {
        return count - int(count - (place > 0 ? std::min(place, float(count)) : 0));
    }
};

/// A parallel view of a ball about the origin, which fills a square grid. Depths are in cells too.
struct ParallelView {
    aiVector3D ahead, right, down;
    float scale, middle;

    /// `turn` is the bearing of the line of sight and `dip` is how far it points down, both in radians.
    ParallelView(float turn, float dip, float radius, int side)
        : ahead(std::cos(turn) * std::cos(dip), std::sin(turn) * std::cos(dip), std::sin(dip)),
          right(-std::sin(turn), std::cos(turn), 0),
          down(ahead ^ right),
          scale(side / (2 * radius)),
          middle(side / 2.0f) {}

    aiVector3D direction(aiVector3D vector) const { return {vector * right, vector * down, vector * ahead}; }
    aiVector3D operator()(aiVector3D point) const { return direction(point) * scale + aiVector3D(middle, middle, 0); }

    std::vector<aiVector3D> operator()(const MeshView &mesh) const {
        std::vector<aiVector3D> seen(mesh.vertexCount);
        for (size_t vertex = 0; vertex < mesh.vertexCount; vertex++) seen[vertex] = (*this)(positionOf(mesh, vertex));
        return seen;
    }
};
