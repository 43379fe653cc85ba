#include <algorithm>
#include <vector>

#include "Shared.h"

using namespace cw;

namespace {

bool drawsOnTop = false;

ImDrawList &list() { return drawsOnTop ? *ImGui::GetForegroundDrawList() : *ImGui::GetWindowDrawList(); }

std::vector<ImVec2> path(const CWPoint *points, int count) {
    std::vector<ImVec2> result(count);
    std::transform(points, points + count, result.begin(), [](CWPoint point) { return pixels(point); });
    return result;
}

}  // namespace

CWPoint cw_text_size(const char *text, CWFont style, double wrap) {
    requireGlyphs(text);
    return points(font(style)->CalcTextSizeA(font(style)->FontSize, FLT_MAX, pixels(wrap), text));
}

void cw_text(const char *text, CWPoint at, CWFont style, uint32_t color, double wrap) {
    requireGlyphs(text);
    const ImVec2 corner(std::round(pixels(at.x)), std::round(pixels(at.y)));
    list().AddText(font(style), font(style)->FontSize, corner, color, text, nullptr, pixels(wrap));
}

void cw_fill_rect(CWRect rect, uint32_t color, double radius) {
    const ImRect box = pixels(rect);
    if (box.GetWidth() > 0 && box.GetHeight() > 0) list().AddRectFilled(box.Min, box.Max, color, pixels(radius));
}

void cw_stroke_rect(CWRect rect, uint32_t color, double radius) {
    const ImRect box = pixels(rect);
    list().AddRect(box.Min, box.Max, color, pixels(radius), 0, std::floor(density));
}

void cw_circle(CWPoint centre, double radius, uint32_t color, double width) {
    const int segments = std::clamp(pixels(radius) * 3, 12.0f, 96.0f);
    if (width > 0) {
        list().AddCircle(pixels(centre), pixels(radius), color, segments, pixels(width));
    } else {
        list().AddCircleFilled(pixels(centre), pixels(radius), color, segments);
    }
}

void cw_line(const CWPoint *points, int count, uint32_t color, double width) {
    // Dear ImGui's vertex indices have 16 bits, which limits the number of points that one call can draw.
    constexpr int mostAtOnce = 8000;
    const std::vector<ImVec2> corners = path(points, count);
    for (int first = 0; first < count - 1; first += mostAtOnce - 1) {
        list().AddPolyline(&corners[first], std::min(count - first, mostAtOnce), color, 0, pixels(width));
    }
}

void cw_fill_convex(const CWPoint *points, int count, uint32_t color) {
    std::vector<ImVec2> corners = path(points, count);
    // Dear ImGui puts the antialiased edge outside a polygon only if its corners run clockwise.
    float area = 0;
    for (int index = 0; index < count; index++) {
        const ImVec2 from = corners[index], to = corners[(index + 1) % count];
        area += from.x * to.y - from.y * to.x;
    }
    if (area < 0) std::reverse(corners.begin(), corners.end());
    list().AddConvexPolyFilled(corners.data(), count, color);
}

void cw_push_clip(CWRect rect) { ImGui::PushClipRect(pixels(rect).Min, pixels(rect).Max, true); }
void cw_pop_clip(void) { ImGui::PopClipRect(); }
void cw_draw_on_top(bool on_top) { drawsOnTop = on_top; }

uint32_t cw_make_texture(void) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}

void cw_fill_texture(uint32_t texture, const uint8_t *rgba, int width, int height) {
    GLint oldWidth, oldHeight;
    glBindTexture(GL_TEXTURE_2D, texture);
    glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &oldWidth);
    glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_HEIGHT, &oldHeight);
    if (oldWidth == width && oldHeight == height) {
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    } else {
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    }
}

void cw_free_texture(uint32_t texture) {
    if (window) glDeleteTextures(1, &texture);
}

void cw_image(uint32_t texture, CWRect rect) {
    list().AddImage(reinterpret_cast<ImTextureID>(uintptr_t{texture}), pixels(rect).Min, pixels(rect).Max);
}
