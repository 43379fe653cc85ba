// Builds a binary glTF 2.0 file with tinygltf. Each `gltfAdd…` function that returns an int returns the index of the
// new object. An index of -1 means no object.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct GLTFWriter GLTFWriter;

/// A glTF material. Its colour is in linear RGB.
typedef struct {
    double red, green, blue, opacity;
    double metallic, roughness, clearCoat, transmission;
    /// The fraction of its base colour that the material emits as light.
    double glow;
    int texture;
    /// Whether the texture's alpha channel cuts holes in the surface.
    bool hasHoles;
    bool isDoubleSided;
} GLTFMaterial;

typedef enum { GLTFTranslation, GLTFRotation, GLTFScale } GLTFPath;

/// Creates a writer. `times` are the keyframe times in seconds, which all animated properties share. They must
/// increase.
GLTFWriter *gltfNew(const char *generator, const float *times, size_t count);
void gltfFree(GLTFWriter *writer);

int gltfAddTexture(GLTFWriter *writer, const uint8_t *png, size_t count);
int gltfAddMaterial(GLTFWriter *writer, const char *name, GLTFMaterial material);
int gltfAddMesh(GLTFWriter *writer, const char *name);

/// Adds triangles to a mesh. Each vertex has two floats in `uvs`, and three in each of the other vertex arrays.
/// `normals`, `uvs` and `colors` may be null.
void gltfAddTriangles(GLTFWriter *writer, int mesh, int material, const float *positions, const float *normals,
                      const float *uvs, const float *colors, size_t vertexCount, const uint32_t *indices, size_t count);

/// Adds a node. A node whose `parent` is -1 becomes a root of the scene.
int gltfAddNode(GLTFWriter *writer, const char *name, int parent, int mesh, double x, double y, double z);

/// Attaches a camera to a node. `fieldOfView` is vertical and in radians. `ratio` is the width divided by the height.
void gltfSetCamera(GLTFWriter *writer, int node, double fieldOfView, double ratio);

/// Attaches a directional light to a node, with the KHR_lights_punctual extension. It shines along the node's negative
/// z. Its colour is in linear RGB, and its strength is in lux.
void gltfSetSun(GLTFWriter *writer, int node, double red, double green, double blue, double lux);

/// Animates one property of a node. `values` has three floats for each keyframe, or four (x, y, z, w) for a rotation.
/// The first keyframe's translation or rotation also becomes the node's rest pose.
void gltfAnimate(GLTFWriter *writer, int node, GLTFPath path, const float *values);

/// Animates the field of view of a node's camera, with one value for each keyframe. This uses the KHR_animation_pointer
/// extension.
void gltfAnimateFieldOfView(GLTFWriter *writer, int node, const float *values);

/// Returns the file's bytes, or null on failure. The writer owns the bytes.
const uint8_t *gltfEncode(GLTFWriter *writer, size_t *count);

#ifdef __cplusplus
}
#endif
