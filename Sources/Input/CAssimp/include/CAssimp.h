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

/// The textures that a material may have.
typedef enum {
    ImportedColorMap,
    ImportedNormalMap,
    ImportedRoughnessMap,
    ImportedOcclusionMap,
    ImportedTransmissionMap,
    ImportedMapCount
} ImportedMap;

/// A vertex in the file's own axes, with every node's transform applied. A texture's top row is v = 0.
typedef struct {
    float x, y, z;
    float nx, ny, nz;
    /// u and v for each of the first four maps, after the map's own transform. The transmission map shares the
    /// colour's.
    float uv[8];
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

/// A texture's path as written in the file, and its encoded bytes if the texture is embedded.
typedef struct {
    ImportedSpan path, bytes;
} ImportedTexture;

typedef struct {
    ImportedSpan name;
    ImportedColor diffuse, emission;
    /// The parameters of a Phong material. Each is negative if the file does not give it.
    float specular, shininess;
    /// The parameters of a physically based material. `roughness` is negative if the material is not one.
    float roughness, metallic, coat, coatRoughness, transmission;
    float opacity;
    /// Where the colour texture's alpha is below this, the surface has a hole. It is 0 if there are no holes.
    float alphaCutoff;
    /// Whether the colour texture's alpha is an opacity.
    bool blendsAlpha;
    float normalScale, occlusionStrength;
    ImportedTexture maps[ImportedMapCount];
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

/// A mesh's triangles. Each vertex starts with its position and its normal, each as three floats: forward, right and
/// down. `stride` is in bytes. The first `opaqueCount` indices are those of the triangles that let no light through.
typedef struct {
    const void *vertices;
    size_t stride, vertexCount;
    const uint32_t *indices;
    size_t opaqueCount, indexCount;
} MeshView;

/// A grid of square cells on the road, in the mesh's axes. x, y and z are its corner. Columns run along x, and rows
/// along y.
typedef struct {
    float x, y, z, cell;
    int columns, rows;
} RoadGrid;

/// The fraction of the opaque triangles' visible area that consists of back faces, in views from around and above.
double meshBackShare(MeshView mesh);

/// The index of the vertex that lies farthest along a direction, among the vertices that triangles use.
size_t meshFarthest(MeshView mesh, double x, double y, double z);

/// Computes ambient occlusion, as shares from 0 to 255. `openness` receives, for the front and then the back of each
/// vertex, the share of an even light that reaches it. `skyBlocked` receives the share that each cell of road loses.
void meshOcclusion(MeshView mesh, RoadGrid road, uint8_t *openness, uint8_t *skyBlocked);

/// For each cell of road, finds the height at which the sun's ray to that cell first meets the mesh. The ray moves by
/// `slopeX` and `slopeY` for each metre that it falls. Heights run from 1 at the road to 255 at `top`, and 0 means that
/// the ray meets nothing. `opaque` receives them for the opaque triangles, and `whole` for all.
void meshHeights(MeshView mesh, RoadGrid road, float slopeX, float slopeY, float top, uint8_t *opaque, uint8_t *whole);

/// Merges triangles until `wanted` indices are left, or until a surface would move by more than `error`. `error` is a
/// fraction of the mesh's longest side. Separate quads and triangles are left as they are, unless they come to more
/// than `mostDecals` triangles. Returns how many indices are left.
size_t meshSimplify(const void *vertices, size_t stride, size_t vertexCount, uint32_t *indices, size_t count,
                    size_t wanted, double error, size_t mostDecals);

/// Moves the vertices that triangles use to the front of the array, and returns their number.
size_t meshCompact(void *vertices, size_t stride, size_t vertexCount, uint32_t *indices, size_t count);

#ifdef __cplusplus
}
#endif
