// Reads 3D models through Assimp and their textures through stb_image.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// A run of bytes within `ImportedScene.bytes`.
typedef struct {
    size_t start, count;
} ImportedSpan;

/// In the file's own axes, with every node's transform applied. The texture's top row is v = 0.
typedef struct {
    float x, y, z;
    float nx, ny, nz;
    float u, v;
    float red, green, blue;
} ImportedVertex;

/// Nodes come after their parents. The root's parent is -1.
typedef struct {
    ImportedSpan name;
    int32_t parent;
} ImportedNode;

/// One use of a mesh by a node. Its indices count from its own first vertex.
typedef struct {
    uint32_t node, material;
    ImportedSpan vertices, indices;
} ImportedPiece;

typedef struct {
    float red, green, blue;
} ImportedColor;

typedef struct {
    ImportedSpan name;
    ImportedColor diffuse, emission;
    /// Phong's terms, or those of a physical material. Negative where the file gives none.
    float specular, shininess, roughness, metallic;
    float opacity;
    /// The colour texture's path as the file spells it, and its encoded bytes when the file holds them.
    ImportedSpan texturePath, textureBytes;
    bool textureHasHoles;
} ImportedMaterial;

typedef enum { ImportedCollada, ImportedGLTF, ImportedOBJ, ImportedFBX } ImportedFormat;

typedef enum { ImportDone, ImportUnreadable, ImportTooManyTriangles, ImportCrashed } ImportStatus;

typedef struct {
    ImportStatus status;
    /// Assimp's words, for `ImportUnreadable`.
    ImportedSpan error;
    ImportedFormat format;
    /// Metres in one of the vertices' units, or 0 when the format has no unit.
    double unit;
    /// 1, 2 or 3 for x, y or z, with its sign; 0 when the format has no up axis.
    int32_t up;
    /// The paths that were read, and those that were wanted in vain, each ended by a zero byte.
    ImportedSpan filesRead, filesMissing;
} ImportedSummary;

typedef struct {
    ImportedSummary summary;
    const ImportedVertex *vertices;
    const uint32_t *indices;
    const ImportedNode *nodes;
    const ImportedPiece *pieces;
    const ImportedMaterial *materials;
    const uint8_t *bytes;
    size_t nodeCount, pieceCount, materialCount;
} ImportedScene;

/// Reads the file at `path`, or `bytes` under that name when they are given. Never null; free it with `importFree`.
/// A model that `isTrusted` is read in this process, which is quicker.
const ImportedScene *importScene(const char *path, const uint8_t *bytes, size_t count, size_t triangleLimit,
                                 bool isTrusted);
void importFree(const ImportedScene *scene);

/// The size of an encoded image, without decoding it. False for a format that is not understood.
bool textureMeasure(const uint8_t *bytes, size_t count, int *width, int *height);
/// Decodes to RGBA of the given size, top row first.
bool textureDecode(const uint8_t *bytes, size_t count, uint8_t *rgba, int width, int height);

/// The share of a mesh's visible area, from around and above, that is the back of a triangle.
/// Each vertex starts with its forward, right and down coordinates; `stride` is in bytes.
double meshBackShare(const void *vertices, size_t stride, size_t vertexCount, const uint32_t *indices, size_t count);

/// The vertex of any triangle that lies farthest along a direction.
size_t meshFarthest(const void *vertices, size_t stride, const uint32_t *indices, size_t count, double x, double y,
                    double z);

/// Merges triangles until `wanted` indices are left, or a surface would move by `error`, as a share of the mesh's
/// longest side. `wanted` must not exceed `count`. Returns how many indices are left.
size_t meshSimplify(const void *vertices, size_t stride, size_t vertexCount, uint32_t *indices, size_t count,
                    size_t wanted, double error);

/// Moves the vertices that triangles use to the front, and returns how many they are.
size_t meshCompact(void *vertices, size_t stride, size_t vertexCount, uint32_t *indices, size_t count);

#ifdef __cplusplus
}
#endif
