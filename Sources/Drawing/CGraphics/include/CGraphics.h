// OpenGL, EGL and Cairo for Swift, with the shaders, the pixel loops and the text layout.
#pragma once

#define GL_GLEXT_PROTOTYPES
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <cairo/cairo.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// The text of the files in Assets/shaders.
extern const char *const lensSource, *const carVertexSource, *const carFragmentSource, *const shadowVertexSource,
                                                                                           *const shadowFragmentSource;

/// Lists the GPUs that EGL knows, leaving out software renderers. Returns how many it wrote.
int hardwareDevices(EGLDeviceEXT *devices, int capacity);

// Pixels are four bytes each, with alpha last, and premultiplied unless a comment says otherwise. Strides are in
// pixels.

/// Replaces the stair steps of aliased edges by the slopes that they stand for. `result` starts as a copy of `source`.
void smoothEdges(const uint8_t *source, uint8_t *result, int width, int height);
/// Averages each block of `across` by `down` pixels, both 1, 2 or 4. The size is the result's.
void shrinkPixels(const uint8_t *source, uint8_t *result, int width, int height, int across, int down);
void layPixelsOver(const uint8_t *source, int sourceStride, uint8_t *target, int targetStride, int width, int height);
/// Fades each pixel by `strength` / 255 times as far as the mask is bright. The mask's values lie `maskStep` bytes
/// apart.
void maskPixels(uint8_t *pixels, const uint8_t *mask, int maskStride, int maskStep, int strength, int width,
                int height);

/// One term of a blur: the pixel so far right and down, and its weight in 256ths.
typedef struct {
    int x, y, weight;
} BlurTap;

/// The weights must add up to 256. Past the edge, the edge's pixels are repeated.
void blurPixels(const uint8_t *source, uint8_t *result, int width, int height, const BlurTap *taps, size_t count);
/// Lifts black to a colour, and adds noise of a standard deviation. The noise depends on the seed and on the place in
/// the picture, where the first pixel is at `left` and `top`.
void weatherPixels(uint8_t *pixels, int width, int height, int left, int top, const uint8_t black[3], double grain,
                   uint32_t seed);
/// Between Cairo's order of channels and RGBA.
void swapRedAndBlue(uint8_t *pixels, size_t count);
/// From straight alpha.
void premultiplyPixels(uint8_t *pixels, size_t count);

typedef struct {
    double x, y;
} RibbonPoint;

/// A line across a ribbon, in pixels from the top left corner. Its opacity holds as far as the next.
typedef struct {
    RibbonPoint left, right;
    double opacity;
} RibbonRib;

/// Paints the band through the ribs on pixels that are all clear. The colour's channels run from 0 to 1.
void fillRibbon(const RibbonRib *ribs, size_t count, const double color[3], uint8_t *pixels, int width, int height);

/// Shapes text with Pango, which finds a font for each script and orders right-to-left runs.
typedef struct Typesetter Typesetter;

Typesetter *typesetterNew(void);
void typesetterFree(Typesetter *typesetter);
/// Lays out one line, with an em of `size`, and returns its width.
double typesetterSet(Typesetter *typesetter, const char *text, double size, bool isBold);
/// Adds the line's outlines to the path, with the start of its baseline at the origin.
void typesetterTrace(Typesetter *typesetter, cairo_t *cairo);
/// Draws the line likewise. Colour emoji, which have no outlines, need this.
void typesetterShow(Typesetter *typesetter, cairo_t *cairo);

/// The path of the font that draws a character, which the caller frees, and the face's index in it. Null for none.
char *fontCovering(uint32_t scalar, bool isBold, int *faceIndex);
