// Builds a binary glTF 2.0 file through tinygltf. Each `gltfAdd…` returns the new thing's number, and -1 means none.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct GLTFWriter GLTFWriter;

/// Colours are linear.
typedef struct {
    double red, green, blue, opacity;
    double metallic, roughness;
    /// The share of its colour that it gives off.
    double glow;
    int texture;
    /// The texture's alpha cuts holes.
    bool hasHoles;
    bool isDoubleSided;
} GLTFMaterial;

typedef enum { GLTFTranslation, GLTFRotation, GLTFScale } GLTFPath;

/// `times` are the seconds of the keys that every animated property has. They must rise.
GLTFWriter *gltfNew(const char *generator, const float *times, size_t count);
void gltfFree(GLTFWriter *writer);

int gltfAddTexture(GLTFWriter *writer, const uint8_t *png, size_t count);
int gltfAddMaterial(GLTFWriter *writer, const char *name, GLTFMaterial material);
int gltfAddMesh(GLTFWriter *writer, const char *name);

/// Adds triangles to a mesh. A vertex has three floats in each array, but two in `uvs`. Only `positions` is required.
void gltfAddTriangles(GLTFWriter *writer, int mesh, int material, const float *positions, const float *normals,
                      const float *uvs, const float *colors, size_t vertexCount, const uint32_t *indices, size_t count);

/// A node with no parent stands at the top of the scene.
int gltfAddNode(GLTFWriter *writer, const char *name, int parent, int mesh, double x, double y, double z);

/// Makes a node a camera. Its field of view is from top to bottom, in radians, and its ratio is width over height.
void gltfSetCamera(GLTFWriter *writer, int node, double fieldOfView, double ratio);

/// `values` has three floats for each key, or a rotation's x, y, z and w. At rest, a node stands as in the first.
void gltfAnimate(GLTFWriter *writer, int node, GLTFPath path, const float *values);

/// Gives the camera of a node a field of view for each key, through the extension KHR_animation_pointer.
void gltfAnimateFieldOfView(GLTFWriter *writer, int node, const float *values);

/// The file's bytes, which the writer owns. Null on failure.
const uint8_t *gltfEncode(GLTFWriter *writer, size_t *count);

#ifdef __cplusplus
}
#endif
