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

/// A vertex in the file's own axes, with every node's transform applied. The texture's top row is v = 0.
typedef struct {
    float x, y, z;
    float nx, ny, nz;
    float u, v;
    float red, green, blue;
} ImportedVertex;

/// A node of the scene graph. Each node is listed after its parent. The root's `parent` is -1.
typedef struct {
    ImportedSpan name;
    int32_t parent;
} ImportedNode;

/// One instance of a mesh, attached to a node. Its indices are relative to the piece's first vertex.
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
    /// The parameters of a Phong or a physically based material. Each is negative if the file does not give it.
    float specular, shininess, roughness, metallic;
    float opacity;
    /// The colour texture's path as written in the file, and its encoded bytes if the texture is embedded.
    ImportedSpan texturePath, textureBytes;
    bool textureHasHoles;
} ImportedMaterial;

typedef enum { ImportedCollada, ImportedGLTF, ImportedOBJ, ImportedFBX } ImportedFormat;

typedef enum { ImportDone, ImportUnreadable, ImportTooManyTriangles, ImportCrashed } ImportStatus;

typedef struct {
    ImportStatus status;
    /// Assimp's error message, when the status is `ImportUnreadable`.
    ImportedSpan error;
    ImportedFormat format;
    /// The length of the vertices' unit in metres, or 0 when the format has no unit.
    double unit;
    /// The up axis: 1, 2 or 3 for +x, +y or +z, and negative for the opposite direction. 0 when the format has none.
    int32_t up;
    /// The paths that were read, and the paths that could not be opened. Each path ends with a zero byte.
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

/// Reads the model at `path`. If `bytes` is not null, it is used in place of the file's contents. The result is never
/// null, and must be freed with `importFree`. If `isTrusted` is true, the model is read in this process, which is
/// quicker than starting a child process.
const ImportedScene *importScene(const char *path, const uint8_t *bytes, size_t count, size_t triangleLimit,
                                 bool isTrusted);
void importFree(const ImportedScene *scene);

/// Reads an encoded image's width and height without decoding it. Returns false if the format is not recognised.
bool textureMeasure(const uint8_t *bytes, size_t count, int *width, int *height);
/// Decodes to RGBA of the given size, top row first.
bool textureDecode(const uint8_t *bytes, size_t count, uint8_t *rgba, int width, int height);

/// The fraction of a mesh's visible area that consists of back faces, in views from around and above the mesh. Each
/// vertex starts with its forward, right and down coordinates. `stride` is in bytes.
double meshBackShare(const void *vertices, size_t stride, size_t vertexCount, const uint32_t *indices, size_t count);

/// The index of the vertex that lies farthest along a direction, among the vertices that triangles use.
size_t meshFarthest(const void *vertices, size_t stride, const uint32_t *indices, size_t count, double x, double y,
                    double z);

/// Merges triangles until `wanted` indices are left, or until a surface would move by more than `error`. `error` is a
/// fraction of the mesh's longest side. `wanted` must not exceed `count`. Returns how many indices are left.
size_t meshSimplify(const void *vertices, size_t stride, size_t vertexCount, uint32_t *indices, size_t count,
                    size_t wanted, double error);

/// Moves the vertices that triangles use to the front of the array, and returns their number.
size_t meshCompact(void *vertices, size_t stride, size_t vertexCount, uint32_t *indices, size_t count);

#ifdef __cplusplus
}
#endif
