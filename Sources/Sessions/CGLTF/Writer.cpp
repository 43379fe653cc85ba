#include <tiny_gltf.h>

#include <algorithm>
#include <sstream>

#include "CGLTF.h"

struct GLTFWriter {
    tinygltf::Model model;
    /// The index of the accessor that holds the keyframe times.
    int times = -1;
    std::string file;
};

namespace {

template <typename Element>
int append(std::vector<Element> &list, const Element &element) {
    list.push_back(element);
    return int(list.size()) - 1;
}

/// Appends bytes to the file's only buffer, aligned to four bytes, and returns the index of their buffer view.
int addView(tinygltf::Model &model, const void *bytes, size_t count, int target = 0) {
    auto &data = model.buffers[0].data;
    data.resize((data.size() + 3) / 4 * 4);
    tinygltf::BufferView view;
    view.buffer = 0;
    view.byteOffset = data.size();
    view.byteLength = count;
    view.target = target;
    data.insert(data.end(), static_cast<const uint8_t *>(bytes), static_cast<const uint8_t *>(bytes) + count);
    return append(model.bufferViews, view);
}

/// glTF requires the minimum and maximum of positions and of times, so every float accessor is given both.
int addFloats(tinygltf::Model &model, const float *values, size_t count, int type, int target = 0) {
    const size_t width = tinygltf::GetNumComponentsInType(type);
    tinygltf::Accessor accessor;
    accessor.bufferView = addView(model, values, count * width * sizeof(float), target);
    accessor.componentType = TINYGLTF_COMPONENT_TYPE_FLOAT;
    accessor.type = type;
    accessor.count = count;
    accessor.minValues = accessor.maxValues = {values, values + width};
    for (size_t index = 0; index < count * width; index++) {
        double &least = accessor.minValues[index % width], &most = accessor.maxValues[index % width];
        least = std::min<double>(least, values[index]);
        most = std::max<double>(most, values[index]);
    }
    return append(model.accessors, accessor);
}

}  // namespace

GLTFWriter *gltfNew(const char *generator, const float *times, size_t count) {
    auto *writer = new GLTFWriter;
    tinygltf::Model &model = writer->model;
    model.asset.version = "2.0";
    model.asset.generator = generator;
    model.buffers.resize(1);
    model.scenes.resize(1);
    model.defaultScene = 0;
    model.animations.resize(1);
    model.animations[0].name = "drive";
    writer->times = addFloats(model, times, count, TINYGLTF_TYPE_SCALAR);
    return writer;
}

void gltfFree(GLTFWriter *writer) { delete writer; }

int gltfAddTexture(GLTFWriter *writer, const uint8_t *png, size_t count) {
    tinygltf::Image image;
    image.bufferView = addView(writer->model, png, count);
    image.mimeType = "image/png";
    tinygltf::Texture texture;
    texture.source = append(writer->model.images, image);
    return append(writer->model.textures, texture);
}

int gltfAddMaterial(GLTFWriter *writer, const char *name, GLTFMaterial given) {
    tinygltf::Material material;
    material.name = name;
    auto &surface = material.pbrMetallicRoughness;
    surface.baseColorFactor = {given.red, given.green, given.blue, given.opacity};
    surface.baseColorTexture.index = given.texture;
    surface.metallicFactor = given.metallic;
    surface.roughnessFactor = given.roughness;
    material.emissiveFactor = {given.red * given.glow, given.green * given.glow, given.blue * given.glow};
    material.emissiveTexture.index = given.glow > 0 ? given.texture : -1;
    material.alphaMode = given.opacity < 1 ? "BLEND" : given.hasHoles ? "MASK" : "OPAQUE";
    material.doubleSided = given.isDoubleSided;
    const auto extend = [&](const std::string &extension, const char *key, double factor) {
        if (factor == 0) return;
        material.extensions[extension] = tinygltf::Value(tinygltf::Value::Object{{key, tinygltf::Value(factor)}});
        auto &used = writer->model.extensionsUsed;
        if (std::find(used.begin(), used.end(), extension) == used.end()) used.push_back(extension);
    };
    extend("KHR_materials_clearcoat", "clearcoatFactor", given.clearCoat);
    extend("KHR_materials_transmission", "transmissionFactor", given.transmission);
    return append(writer->model.materials, material);
}

int gltfAddMesh(GLTFWriter *writer, const char *name) {
    tinygltf::Mesh mesh;
    mesh.name = name;
    return append(writer->model.meshes, mesh);
}

void gltfAddTriangles(GLTFWriter *writer, int mesh, int material, const float *positions, const float *normals,
                      const float *uvs, const float *colors, size_t vertexCount, const uint32_t *indices,
                      size_t count) {
    tinygltf::Model &model = writer->model;
    tinygltf::Primitive primitive;
    primitive.mode = TINYGLTF_MODE_TRIANGLES;
    primitive.material = material;
    auto add = [&](const char *name, const float *values, int type) {
        if (values)
            primitive.attributes[name] = addFloats(model, values, vertexCount, type, TINYGLTF_TARGET_ARRAY_BUFFER);
    };
    add("POSITION", positions, TINYGLTF_TYPE_VEC3);
    add("NORMAL", normals, TINYGLTF_TYPE_VEC3);
    add("TEXCOORD_0", uvs, TINYGLTF_TYPE_VEC2);
    add("COLOR_0", colors, TINYGLTF_TYPE_VEC3);

    tinygltf::Accessor corners;
    corners.bufferView = addView(model, indices, count * sizeof *indices, TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER);
    corners.componentType = TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
    corners.type = TINYGLTF_TYPE_SCALAR;
    corners.count = count;
    primitive.indices = append(model.accessors, corners);
    model.meshes[mesh].primitives.push_back(primitive);
}

int gltfAddNode(GLTFWriter *writer, const char *name, int parent, int mesh, double x, double y, double z) {
    tinygltf::Model &model = writer->model;
    tinygltf::Node node;
    node.name = name;
    node.mesh = mesh;
    node.translation = {x, y, z};
    const int number = append(model.nodes, node);
    (parent < 0 ? model.scenes[0].nodes : model.nodes[parent].children).push_back(number);
    return number;
}

void gltfSetCamera(GLTFWriter *writer, int node, double fieldOfView, double ratio) {
    tinygltf::Camera camera;
    camera.name = writer->model.nodes[node].name;
    camera.type = "perspective";
    camera.perspective.yfov = fieldOfView;
    camera.perspective.aspectRatio = ratio;
    camera.perspective.znear = 0.1;
    camera.perspective.zfar = 50000;
    writer->model.nodes[node].camera = append(writer->model.cameras, camera);
}

void gltfSetSun(GLTFWriter *writer, int node, double red, double green, double blue, double lux) {
    const std::string extension = "KHR_lights_punctual";
    tinygltf::Light light;
    light.name = writer->model.nodes[node].name;
    light.type = "directional";
    light.color = {red, green, blue};
    light.intensity = lux;
    const tinygltf::Value index(append(writer->model.lights, light));
    writer->model.nodes[node].extensions[extension] = tinygltf::Value(tinygltf::Value::Object{{"light", index}});
    writer->model.extensionsUsed.push_back(extension);
}

void gltfAnimate(GLTFWriter *writer, int node, GLTFPath path, const float *values) {
    tinygltf::Model &model = writer->model;
    const bool turns = path == GLTFRotation, scales = path == GLTFScale;
    tinygltf::AnimationSampler sampler;
    sampler.input = writer->times;
    sampler.output =
        addFloats(model, values, model.accessors[writer->times].count, turns ? TINYGLTF_TYPE_VEC4 : TINYGLTF_TYPE_VEC3);
    tinygltf::AnimationChannel channel;
    channel.sampler = append(model.animations[0].samplers, sampler);
    channel.target_node = node;
    channel.target_path = turns ? "rotation" : scales ? "scale" : "translation";
    model.animations[0].channels.push_back(channel);

    // The first keyframe becomes the node's rest pose, except for the scale. Importers divide by the rest scale, so it
    // stays 1 even for a car that starts hidden with a scale of 0.
    tinygltf::Node &rest = model.nodes[node];
    if (!scales) (turns ? rest.rotation : rest.translation).assign(values, values + (turns ? 4 : 3));
}

void gltfAnimateFieldOfView(GLTFWriter *writer, int node, const float *values) {
    tinygltf::Model &model = writer->model;
    const std::string extension = "KHR_animation_pointer";
    const std::string pointer = "/cameras/" + std::to_string(model.nodes[node].camera) + "/perspective/yfov";
    tinygltf::AnimationSampler sampler;
    sampler.input = writer->times;
    sampler.output = addFloats(model, values, model.accessors[writer->times].count, TINYGLTF_TYPE_SCALAR);
    tinygltf::AnimationChannel channel;
    channel.sampler = append(model.animations[0].samplers, sampler);
    channel.target_path = "pointer";
    channel.target_extensions[extension] = tinygltf::Value(tinygltf::Value::Object{{"pointer", tinygltf::Value(pointer)}});
    model.animations[0].channels.push_back(channel);
    model.extensionsUsed.push_back(extension);
}

const uint8_t *gltfEncode(GLTFWriter *writer, size_t *count) {
    try {
        std::ostringstream stream;
        if (!tinygltf::TinyGLTF().WriteGltfSceneToStream(&writer->model, stream, false, true)) return nullptr;
        writer->file = stream.str();
        // A channel that uses KHR_animation_pointer must not name a node, but older releases of tinygltf write one
        // anyway. Overwrite it with spaces, so that the file's length does not change.
        const std::string noNode = "\"node\":-1,";
        const size_t place = writer->file.find(noNode);
        if (place != std::string::npos) writer->file.replace(place, noNode.size(), noNode.size(), ' ');
    } catch (...) {
        return nullptr;
    }
    *count = writer->file.size();
    return reinterpret_cast<const uint8_t *>(writer->file.data());
}
