// Declarations that are shared by CWindow's source files. Dear ImGui is given lengths in pixels, not points, so that
// edges are sharp at any screen density.
#pragma once

#define GLFW_INCLUDE_NONE
#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>
#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_internal.h>

#include <cmath>

#include "CWindow.h"

namespace cw {

inline GLFWwindow *window = nullptr;
/// The number of pixels in one point.
inline float density = 1;
/// The number of frames that must still be drawn. Dear ImGui needs a second frame to show the effect of some input.
inline int staleFrames = 0;

inline void markStale() { staleFrames = 2; }

inline float pixels(double points) { return static_cast<float>(points * density); }
inline ImVec2 pixels(CWPoint point) { return {pixels(point.x), pixels(point.y)}; }
inline CWPoint points(ImVec2 pixel) { return {pixel.x / density, pixel.y / density}; }

/// Converts a rectangle from points to pixels, with its edges rounded to whole pixels.
inline ImRect pixels(CWRect rect) {
    return {std::round(pixels(rect.x)), std::round(pixels(rect.y)), std::round(pixels(rect.x + rect.width)),
            std::round(pixels(rect.y + rect.height))};
}

void listenForInput();
bool hasQueuedInput();
void feedInput();

/// Builds the fonts again if the density has changed or a character was missing.
void prepareFonts();
/// Records the characters of `text` that are not in the font atlas yet, so that `prepareFonts` adds them.
void requireGlyphs(const char *text);
ImFont *font(CWFont style);

void applyStyle();

}  // namespace cw
