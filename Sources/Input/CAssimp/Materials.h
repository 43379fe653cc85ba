#pragma once

#include <assimp/scene.h>

#include <array>

#include "FlatScene.h"

/// Which of a mesh's texture coordinates a map uses, and how they are transformed.
struct Mapping {
    unsigned channel = 0;
    aiVector2D offset{0, 0}, scale{1, 1};
    float cosine = 1, sine = 0;

    /// Writes a vertex's u and v, with v = 0 at the texture's top.
    void apply(const aiMesh &mesh, unsigned vertex, float *uv) const;
};

/// The mappings that fill `ImportedVertex.uv`.
std::array<Mapping, 4> mappingsOf(const aiMaterial &material, ImportedFormat format);

void addMaterial(const aiScene &scene, const aiMaterial &source, FlatScene &flat);
