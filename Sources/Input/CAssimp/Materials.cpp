// Converts Assimp's materials to `ImportedMaterial`.
#include "Materials.h"

#include <assimp/GltfMaterial.h>

#include <algorithm>
#include <cmath>

namespace {

/// The type under which Assimp files each `ImportedMap` of a glTF. Other formats are read for their colour map alone.
constexpr aiTextureType textureTypes[ImportedMapCount] = {aiTextureType_DIFFUSE, aiTextureType_NORMALS,
                                                          aiTextureType_UNKNOWN, aiTextureType_LIGHTMAP,
                                                          aiTextureType_TRANSMISSION};

/// Outside glTF, a texture that has an opacity map is cut away where its alpha is below this.
constexpr float usualAlphaCutoff = 0.4f;

float number(const aiMaterial &material, const char *key, unsigned type, unsigned index, float fallback) {
    material.Get(key, type, index, fallback);
    return fallback;
}

ImportedColor color(const aiMaterial &material, const char *key, unsigned type, unsigned index, float fallback) {
    aiColor3D value(fallback);
    material.Get(key, type, index, value);
    return {value.r, value.g, value.b};
}

float largest(ImportedColor color) { return std::max({color.red, color.green, color.blue}); }

/// Reads KHR_materials_pbrSpecularGlossiness, in which a metal has a bright specular colour and a dark diffuse one.
void readSpecularGlossiness(const aiMaterial &source, ImportedMaterial &material) {
    const ImportedColor specular = color(source, AI_MATKEY_COLOR_SPECULAR, 0);
    // With a specular texture the factors are only its upper limits, so the surface gets an ordinary gloss.
    const bool isMapped = source.GetTextureCount(aiTextureType_SPECULAR) > 0;
    material.roughness = std::max(1 - number(source, AI_MATKEY_GLOSSINESS_FACTOR, 1), isMapped ? 0.35f : 0);
    material.metallic =
        !isMapped && largest(specular) > 0.3f && largest(material.diffuse) < 0.1f && material.opacity == 1;
    if (material.metallic > 0) material.diffuse = specular;
}

void readGLTF(const aiMaterial &source, ImportedMaterial &material) {
    aiString text;
    const std::string mode = source.Get(AI_MATKEY_GLTF_ALPHAMODE, text) == AI_SUCCESS ? text.C_Str() : "OPAQUE";
    // The diffuse colour has the right alpha in both of glTF's workflows, and Assimp's opacity in only one.
    aiColor4D diffuse(1);
    source.Get(AI_MATKEY_COLOR_DIFFUSE, diffuse);
    material.blendsAlpha = mode == "BLEND";
    material.opacity = material.blendsAlpha ? diffuse.a : 1;
    material.alphaCutoff = mode == "MASK" ? number(source, AI_MATKEY_GLTF_ALPHACUTOFF, 0.5f) : 0;

    material.roughness = number(source, AI_MATKEY_ROUGHNESS_FACTOR, 1);
    material.metallic = number(source, AI_MATKEY_METALLIC_FACTOR, 1);
    if (number(source, AI_MATKEY_GLOSSINESS_FACTOR, -1) >= 0) readSpecularGlossiness(source, material);
    material.coat = number(source, AI_MATKEY_CLEARCOAT_FACTOR, 0);
    material.coatRoughness = number(source, AI_MATKEY_CLEARCOAT_ROUGHNESS_FACTOR, 0);
    material.transmission = number(source, AI_MATKEY_TRANSMISSION_FACTOR, 0);
    material.normalScale = number(source, AI_MATKEY_GLTF_TEXTURE_SCALE(aiTextureType_NORMALS, 0), 1);
    material.occlusionStrength = number(source, AI_MATKEY_GLTF_TEXTURE_STRENGTH(aiTextureType_LIGHTMAP, 0), 1);
}

Mapping mappingOf(const aiMaterial &material, aiTextureType type, ImportedFormat format) {
    Mapping mapping;
    int channel = 0;
    material.Get(AI_MATKEY_UVWSRC(type, 0), channel);
    mapping.channel = unsigned(channel);
    aiUVTransform given;
    if (format != ImportedGLTF || material.Get(AI_MATKEY_UVTRANSFORM(type, 0), given) != AI_SUCCESS) return mapping;
    // Assimp negates the rotation of KHR_texture_transform, and moves its offset to suit a rotation about the texture's
    // middle with v pointing up. Both changes are undone here.
    const float cosine = std::cos(given.mRotation), sine = -std::sin(given.mRotation);
    const aiVector2D scale = given.mScaling;
    const aiVector2D offset(given.mTranslation.x - scale.x * (1 + sine - cosine) / 2,
                            1 - given.mTranslation.y + scale.y * (sine + cosine - 3) / 2);
    return {mapping.channel, offset, scale, cosine, sine};
}

}  // namespace

void Mapping::apply(const aiMesh &mesh, unsigned vertex, float *uv) const {
    const unsigned used = mesh.HasTextureCoords(channel) ? channel : 0;
    const aiVector3D given = mesh.HasTextureCoords(used) ? mesh.mTextureCoords[used][vertex] : aiVector3D();
    const float u = given.x * scale.x, v = (1 - given.y) * scale.y;
    uv[0] = offset.x + cosine * u + sine * v;
    uv[1] = offset.y - sine * u + cosine * v;
}

std::array<Mapping, 4> mappingsOf(const aiMaterial &material, ImportedFormat format) {
    std::array<Mapping, 4> mappings;
    for (size_t map = 0; map < mappings.size(); map++) mappings[map] = mappingOf(material, textureTypes[map], format);
    if (material.GetTextureCount(aiTextureType_DIFFUSE) == 0)
        mappings[ImportedColorMap] = mappingOf(material, aiTextureType_TRANSMISSION, format);
    return mappings;
}

void addMaterial(const aiScene &scene, const aiMaterial &source, FlatScene &flat) {
    ImportedMaterial material{};
    material.name = flat.store(source.GetName().C_Str());
    material.diffuse = color(source, AI_MATKEY_COLOR_DIFFUSE, 0.6f);
    // An emissive texture marks which parts of a material glow, but such textures are not supported. If a material has
    // one, its emissive colour is ignored too, because otherwise the whole material would glow.
    if (source.GetTextureCount(aiTextureType_EMISSIVE) == 0)
        material.emission = color(source, AI_MATKEY_COLOR_EMISSIVE, 0);
    material.specular = color(source, AI_MATKEY_COLOR_SPECULAR, -1).green;
    material.shininess = number(source, AI_MATKEY_SHININESS, -1);
    material.opacity = number(source, AI_MATKEY_OPACITY, 1);
    material.alphaCutoff = source.GetTextureCount(aiTextureType_OPACITY) > 0 ? usualAlphaCutoff : 0;
    material.roughness = -1;
    const bool isGLTF = flat.summary.format == ImportedGLTF;
    if (isGLTF) readGLTF(source, material);

    for (int map = 0; map < (isGLTF ? ImportedMapCount : 1); map++) {
        aiString path;
        if (source.GetTexture(textureTypes[map], 0, &path) != AI_SUCCESS &&
            (map != ImportedColorMap || source.GetTexture(aiTextureType_BASE_COLOR, 0, &path) != AI_SUCCESS))
            continue;
        material.maps[map].path = flat.store(path.C_Str());
        const aiTexture *inside = scene.GetEmbeddedTexture(path.C_Str());
        if (!inside || inside->mHeight != 0) continue;
        // Many materials may share one texture, so its bytes are stored once.
        const auto [stored, isNew] = flat.storedTextures.try_emplace(inside);
        if (isNew) stored->second = flat.store(inside->pcData, inside->mWidth);
        material.maps[map].bytes = stored->second;
    }
    flat.materials.push_back(material);
}
