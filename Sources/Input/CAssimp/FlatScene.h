#pragma once

#include <map>
#include <string>
#include <vector>

#include "CAssimp.h"

/// A model as plain arrays, which can be sent through a socket.
struct FlatScene {
    ImportedSummary summary{};
    std::vector<ImportedVertex> vertices;
    std::vector<uint32_t> indices;
    std::vector<ImportedNode> nodes;
    std::vector<ImportedPiece> pieces;
    std::vector<ImportedMaterial> materials;
    std::vector<uint8_t> bytes;
    /// Where in `bytes` each embedded texture is. This is needed only while the model is read, and is not sent.
    std::map<const void *, ImportedSpan> storedTextures;

    ImportedSpan store(const void *data, size_t count) {
        const auto *first = static_cast<const uint8_t *>(data);
        bytes.insert(bytes.end(), first, first + count);
        return {bytes.size() - count, count};
    }

    ImportedSpan store(const std::string &text) { return store(text.data(), text.size()); }

    /// Calls `visit` on each array in a fixed order, and stops when a call returns false.
    template <typename Visit> bool eachArray(Visit visit) {
        return visit(vertices) && visit(indices) && visit(nodes) && visit(pieces) && visit(materials) && visit(bytes);
    }
};

/// Runs Assimp in this process. See `importScene` for the arguments.
FlatScene flatten(const char *path, const uint8_t *bytes, size_t count, size_t triangleLimit);
