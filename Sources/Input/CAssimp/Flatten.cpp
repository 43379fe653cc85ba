// Converts Assimp's scene graph to plain arrays.
#include <assimp/BaseImporter.h>
#include <assimp/DefaultIOSystem.h>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/commonMetaData.h>
#include <assimp/config.h>
#include <assimp/importerdesc.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <sys/stat.h>

#include <algorithm>
#include <assimp/Importer.hpp>

#include "FlatScene.h"
#include "Materials.h"

namespace {

/// Opens only regular files, so that a model cannot name a device or a pipe. It records which paths were read and which
/// were missing.
struct RecordingFiles : Assimp::DefaultIOSystem {
    std::string read, missing;
    /// When `standIn` is set, its bytes are read in place of the file named `standInName`.
    std::string standInName;
    const uint8_t *standIn = nullptr;
    size_t standInCount = 0;

    bool Exists(const char *path) const override {
        if (standIn && standInName == path) return true;
        struct stat status;
        return stat(path, &status) == 0 && S_ISREG(status.st_mode);
    }

    Assimp::IOStream *Open(const char *path, const char *) override {
        if (standIn && standInName == path) return new Assimp::MemoryIOStream(standIn, standInCount);
        Assimp::IOStream *stream = Exists(path) ? DefaultIOSystem::Open(path, "rb") : nullptr;
        (stream ? read : missing).append(path).push_back('\0');
        return stream;
    }
};

bool contains(const std::string &text, const char *part) { return text.find(part) != std::string::npos; }

/// Removes every importer except those for COLLADA, glTF, OBJ and FBX. Some of the other importers would accept almost
/// any text file as a model.
void keepKnownFormats(Assimp::Importer &importer) {
    for (size_t index = importer.GetImporterCount(); index-- > 0;) {
        const std::string suffixes = std::string(" ") + importer.GetImporterInfo(index)->mFileExtensions + " ";
        if (contains(suffixes, " dae ") || contains(suffixes, " gltf ") || contains(suffixes, " obj ") ||
            contains(suffixes, " fbx "))
            continue;
        Assimp::BaseImporter *reader = importer.GetImporter(index);
        importer.UnregisterLoader(reader);
        delete reader;
    }
}

/// Reads an FBX file's up axis and its unit, which the file states in centimetres. Newer versions of Assimp build the
/// unit and the axis into the root's transform. That transform is reset, so that the axes in a user's settings refer to
/// the file's original axes.
void describeFBX(const aiMetadata &metadata, aiMatrix4x4 &root, ImportedSummary &summary) {
    root = aiMatrix4x4();
    summary.format = ImportedFBX;
    float single = 1;
    double centimetres = 1;
    if (metadata.Get("UnitScaleFactor", single)) centimetres = single;
    metadata.Get("UnitScaleFactor", centimetres);
    summary.unit = centimetres / 100;
    int32_t axis = 1, sign = 1;
    metadata.Get("UpAxis", axis);
    metadata.Get("UpAxisSign", sign);
    summary.up = (std::clamp(axis, 0, 2) + 1) * (sign < 0 ? -1 : 1);
}

/// Reads a COLLADA file's unit and up axis from the root's transform, where Assimp puts them, and resets the transform.
void describeCollada(aiMatrix4x4 &root, ImportedSummary &summary) {
    const aiVector3D up(root.b1, root.b2, root.b3);
    summary.format = ImportedCollada;
    summary.unit = up.Length();
    summary.up = up.x > 0 ? 1 : up.z > 0 ? 3 : 2;
    root = aiMatrix4x4();
}

void describeFormat(const aiScene &scene, ImportedSummary &summary) {
    aiString name;
    if (scene.mMetaData) scene.mMetaData->Get(AI_METADATA_SOURCE_FORMAT, name);
    if (contains(name.C_Str(), "FBX")) return describeFBX(*scene.mMetaData, scene.mRootNode->mTransformation, summary);
    if (contains(name.C_Str(), "Wavefront")) {
        summary.format = ImportedOBJ;
        return;
    }
    if (!contains(name.C_Str(), "glTF")) return describeCollada(scene.mRootNode->mTransformation, summary);
    summary.format = ImportedGLTF;
    summary.unit = 1;
    summary.up = 2;
}

void addPiece(const aiScene &scene, const aiMesh &mesh, const aiMatrix4x4 &fileFromMesh, FlatScene &flat) {
    const aiMatrix3x3 turn = aiMatrix3x3(fileFromMesh).Inverse().Transpose();
    const auto mappings = mappingsOf(*scene.mMaterials[mesh.mMaterialIndex], flat.summary.format);

    ImportedPiece piece{uint32_t(flat.nodes.size() - 1), mesh.mMaterialIndex, {}, {}};
    piece.vertices = {flat.vertices.size(), mesh.mNumVertices};
    for (unsigned index = 0; index < mesh.mNumVertices; index++) {
        const aiVector3D at = fileFromMesh * mesh.mVertices[index];
        const aiVector3D normal = mesh.HasNormals() ? (turn * mesh.mNormals[index]).NormalizeSafe() : aiVector3D();
        const aiColor4D tint = mesh.HasVertexColors(0) ? mesh.mColors[0][index] : aiColor4D(1);
        ImportedVertex vertex{at.x, at.y, at.z, normal.x, normal.y, normal.z, {}, tint.r, tint.g, tint.b};
        for (size_t map = 0; map < mappings.size(); map++) mappings[map].apply(mesh, index, &vertex.uv[2 * map]);
        flat.vertices.push_back(vertex);
    }
    const bool isMirrored = fileFromMesh.Determinant() < 0;
    piece.indices.start = flat.indices.size();
    for (unsigned index = 0; index < mesh.mNumFaces; index++) {
        if (mesh.mFaces[index].mNumIndices != 3) continue;
        const unsigned *corners = mesh.mFaces[index].mIndices;
        if (*std::max_element(corners, corners + 3) >= mesh.mNumVertices) continue;
        flat.indices.insert(flat.indices.end(), {corners[0], corners[isMirrored ? 2 : 1], corners[isMirrored ? 1 : 2]});
    }
    piece.indices.count = flat.indices.size() - piece.indices.start;
    if (piece.indices.count > 0) flat.pieces.push_back(piece);
}

void addNode(const aiScene &scene, const aiNode &node, int32_t parent, aiMatrix4x4 fileFromNode, FlatScene &flat) {
    fileFromNode *= node.mTransformation;
    const auto own = int32_t(flat.nodes.size());
    flat.nodes.push_back({flat.store(node.mName.C_Str()), parent});
    for (unsigned index = 0; index < node.mNumMeshes; index++) {
        const aiMesh &mesh = *scene.mMeshes[node.mMeshes[index]];
        if (mesh.mMaterialIndex < scene.mNumMaterials) addPiece(scene, mesh, fileFromNode, flat);
    }
    for (unsigned index = 0; index < node.mNumChildren; index++)
        addNode(scene, *node.mChildren[index], own, fileFromNode, flat);
}

/// Counts the triangles in every instance of every mesh. A polygon counts as the triangles that it will be split into.
size_t triangleCount(const aiScene &scene, const aiNode &node, size_t limit) {
    size_t count = 0;
    for (unsigned index = 0; index < node.mNumMeshes && count <= limit; index++) {
        const aiMesh &mesh = *scene.mMeshes[node.mMeshes[index]];
        for (unsigned face = 0; face < mesh.mNumFaces; face++) count += std::max(mesh.mFaces[face].mNumIndices, 2u) - 2;
    }
    for (unsigned index = 0; index < node.mNumChildren && count <= limit; index++)
        count += triangleCount(scene, *node.mChildren[index], limit - count);
    return count;
}

}  // namespace

FlatScene flatten(const char *path, const uint8_t *bytes, size_t count, size_t triangleLimit) {
    Assimp::Importer importer;
    auto *files = new RecordingFiles;  // The importer owns it.
    files->standInName = path;
    files->standIn = bytes;
    files->standInCount = count;
    importer.SetIOHandler(files);
    keepKnownFormats(importer);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, false);
    importer.SetPropertyFloat(AI_CONFIG_PP_GSN_MAX_SMOOTHING_ANGLE, 40);

    FlatScene flat;
    const aiScene *scene = importer.ReadFile(path, 0);
    if (scene && scene->mRootNode && triangleCount(*scene, *scene->mRootNode, triangleLimit) > triangleLimit) {
        flat.summary.status = ImportTooManyTriangles;
        return flat;
    }
    if (scene && scene->mRootNode) {
        describeFormat(*scene, flat.summary);
        // Assimp's own step misplaces glTF's texture transforms, so `Mapping` applies those.
        const unsigned transforms = flat.summary.format == ImportedGLTF ? 0 : unsigned(aiProcess_TransformUVCoords);
        scene = importer.ApplyPostProcessing(aiProcess_Triangulate | aiProcess_GenSmoothNormals |
                                             aiProcess_JoinIdenticalVertices | transforms);
    }
    if (!scene || !scene->mRootNode) {
        flat.summary.status = ImportUnreadable;
        flat.summary.error = flat.store(importer.GetErrorString());
        return flat;
    }
    for (unsigned index = 0; index < scene->mNumMaterials; index++) addMaterial(*scene, *scene->mMaterials[index], flat);
    addNode(*scene, *scene->mRootNode, -1, aiMatrix4x4(), flat);
    flat.summary.filesRead = flat.store(files->read);
    flat.summary.filesMissing = flat.store(files->missing);
    return flat;
}
