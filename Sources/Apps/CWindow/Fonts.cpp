// The font atlas starts with the Latin characters. Any other character is added when it is first needed.
#include <backends/imgui_impl_opengl3.h>
#include <stb_truetype.h>

#include <algorithm>
#include <fstream>
#include <list>
#include <set>
#include <vector>

#include "Shared.h"

using namespace cw;

namespace {

struct Face {
    std::vector<unsigned char> bytes;
    int index;
    bool isBold;
    stbtt_fontinfo info;
    /// The characters to take from this face, in Dear ImGui's format: pairs of a first and a last code point, then 0.
    std::vector<ImWchar> ranges;
};

struct Style {
    /// The size of an em, in points.
    float size;
    bool isBold;
    ImFont *font;
};

Style styles[] = {{13, false, nullptr}, {11, false, nullptr}, {13, true, nullptr}, {16, true, nullptr}};
std::list<Face> faces;
std::set<ImWchar> asked, missing;
CWFontFinder finder = nullptr;
float builtDensity = 0;

bool assign(ImWchar character, bool isBold) {
    for (Face &face : faces) {
        if (face.isBold != isBold || !stbtt_FindGlyphIndex(&face.info, character)) continue;
        face.ranges.insert(face.ranges.end() - 1, {character, character});
        return true;
    }
    return false;
}

void require(unsigned character) {
    if (character <= IM_UNICODE_CODEPOINT_MAX && asked.insert(character).second) missing.insert(character);
}

/// Makes all digits the same width, so that the text of a running clock does not shift as its digits change.
void alignDigits(ImFont &font) {
    const float width = font.GetCharAdvance('0');
    for (ImFontGlyph &glyph : font.Glyphs) {
        if (glyph.Codepoint < '0' || glyph.Codepoint > '9') continue;
        const float shift = std::round((width - glyph.AdvanceX) / 2);
        glyph.X0 += shift;
        glyph.X1 += shift;
        glyph.AdvanceX = width;
    }
    font.BuildLookupTable();
}

ImFont *addToAtlas(const Style &style, ImFontAtlas &atlas) {
    ImFont *font = nullptr;
    for (Face &face : faces) {
        if (face.isBold != style.isBold || face.ranges.size() < 2) continue;
        ImFontConfig config;
        config.FontDataOwnedByAtlas = false;
        config.FontNo = face.index;
        config.MergeMode = font != nullptr;
        config.RasterizerMultiply = 1.15f;  // Light text on a dark ground looks thin when blended in sRGB.
        const float height =
            stbtt_ScaleForMappingEmToPixels(&face.info, pixels(style.size)) / stbtt_ScaleForPixelHeight(&face.info, 1);
        font = atlas.AddFontFromMemoryTTF(face.bytes.data(), face.bytes.size(), height, &config, face.ranges.data());
    }
    if (font) return font;
    ImFontConfig builtIn;
    builtIn.SizePixels = std::round(pixels(13));
    return atlas.AddFontDefault(&builtIn);
}

}  // namespace

void cw_set_font_finder(CWFontFinder newFinder) { finder = newFinder; }

void cw_add_font(const char *path, int index, bool bold) {
    std::ifstream file(path, std::ios::binary | std::ios::ate);
    if (!file || file.tellg() < 100) return;
    Face &face = faces.emplace_back(Face{std::vector<unsigned char>(file.tellg()), index, bold, {}, {0}});
    file.seekg(0).read(reinterpret_cast<char *>(face.bytes.data()), face.bytes.size());
    const int offset = file ? stbtt_GetFontOffsetForIndex(face.bytes.data(), index) : -1;
    if (offset < 0 || !stbtt_InitFont(&face.info, face.bytes.data(), offset)) faces.pop_back();
}

void cw::requireGlyphs(const char *text) {
    while (*text) {
        unsigned character = static_cast<unsigned char>(*text);
        text += character < 0x80 ? 1 : std::max(ImTextCharFromUtf8(&character, text, nullptr), 1);
        if (character >= 0x80) require(character);
    }
    if (!missing.empty()) markStale();
}

void cw::prepareFonts() {
    if (asked.empty()) {
        for (unsigned character = ' '; character <= '~'; character++) require(character);
        requireGlyphs("°×·…–−±");
    }
    if (missing.empty() && builtDensity == density) return;
    for (const ImWchar character : missing) {
        for (const bool isBold : {false, true}) {
            if (assign(character, isBold) || !finder) continue;
            const size_t count = faces.size();
            finder(character, isBold);
            if (!assign(character, isBold)) faces.resize(count);
        }
    }
    missing.clear();
    builtDensity = density;

    ImFontAtlas &atlas = *ImGui::GetIO().Fonts;
    atlas.Clear();
    for (Style &style : styles) style.font = addToAtlas(style, atlas);
    atlas.Build();
    for (Style &style : styles) alignDigits(*style.font);
    ImGui_ImplOpenGL3_DestroyFontsTexture();
    ImGui_ImplOpenGL3_CreateFontsTexture();
}

ImFont *cw::font(CWFont style) { return styles[style].font; }
