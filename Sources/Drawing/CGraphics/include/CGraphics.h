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
extern const char *const lensSource, *const lightSource, *const materialSource;
extern const char *const carVertexSource, *const carFragmentSource;
extern const char *const shadowVertexSource, *const shadowFragmentSource;

/// Lists the GPUs that EGL knows, leaving out software renderers. Returns how many it wrote.
int hardwareDevices(EGLDeviceEXT *devices, int capacity);

// Pixels are four bytes each, with alpha last, and premultiplied unless a comment says otherwise. Strides are in
// pixels.

/// Antialiases a picture by turning stair-stepped edges into smooth slopes. `result` must start as a copy of `source`.
void smoothEdges(const uint8_t *source, uint8_t *result, int width, int height);
/// Shrinks a picture by averaging each block of `across` by `down` pixels. Each factor must be a power of two up to
/// 16. `width` and `height` are the size of the result.
void shrinkPixels(const uint8_t *source, uint8_t *result, int width, int height, int across, int down);
void layPixelsOver(const uint8_t *source, int sourceStride, uint8_t *target, int targetStride, int width, int height);
/// Fades each pixel by `strength` / 255 times the mask's brightness. The mask's values are `maskStep` bytes apart.
void maskPixels(uint8_t *pixels, const uint8_t *mask, int maskStride, int maskStep, int strength, int width,
                int height);

/// One term of a blur: a pixel's offset to the right and down, and its weight in 256ths.
typedef struct {
    int x, y, weight;
} BlurTap;

/// Blurs a picture. The taps' weights must add up to 256. A tap that falls outside the picture reads the nearest border
/// pixel.
void blurPixels(const uint8_t *source, uint8_t *result, int width, int height, const BlurTap *taps, size_t count);
/// Adds noise with the standard deviation `grain`. The noise depends on the seed and on the position in the picture.
/// `left` and `top` give the position of the first pixel.
void weatherPixels(uint8_t *pixels, int width, int height, int left, int top, double grain, uint32_t seed);
/// Converts between Cairo's channel order and RGBA.
void swapRedAndBlue(uint8_t *pixels, size_t count);
/// Converts straight alpha to premultiplied alpha.
void premultiplyPixels(uint8_t *pixels, size_t count);

/// A grey map that is laid over a shadow map. The shadow map's first cell is at `x` and `y` in this map's cells, and
/// each further column or row moves that place by a fixed step.
typedef struct {
    const uint8_t *cells;
    int width, height;
    float x, y, xByColumn, yByColumn, xByRow, yByRow;
} PlacedMap;

/// What a shadow map is made from. Lengths and places are in its cells.
typedef struct {
    int width, height;
    /// Half the width of the soft edge that the car's highest point casts.
    float penumbra;
    /// The rectangle that the car stands on, and the distance from it at which the road has all of the sky's light
    /// again.
    float centreX, centreY, halfLength, halfWidth, skyReach;
    /// The share of the sun that reaches the road without the car, and the share of the sky that the car blocks.
    PlacedMap sun, sky;
} ShadowSources;

/// Fills a picture of the road under a car. The heights are those of `meshHeights` in CAssimp. Red is `opaqueHeights`.
/// Green is the share of the sun that would reach the road without the car. Blue and alpha are the shares of the sun
/// and of the sky that the car blocks.
void fillShadowMap(ShadowSources from, const uint8_t *opaqueHeights, const uint8_t *wholeHeights, uint8_t *pixels);

/// The largest of the numbers. It is never zero.
float brightestRadiance(const float *radiance, size_t count);
/// Turns each square of `block` cells a side into a pixel, which holds the square root of the square's mean over
/// `brightest`. A cell is three numbers. `width` and `height` are the size of the result.
void encodeRadiance(const float *radiance, float brightest, uint8_t *pixels, int width, int height, int block);

typedef struct {
    double x, y;
} RibbonPoint;

/// A line across a ribbon, in pixels from the top left corner. Its opacity applies up to the next rib.
typedef struct {
    RibbonPoint left, right;
    double opacity;
} RibbonRib;

/// Paints the band that joins the ribs. All pixels must start transparent. The colour's channels run from 0 to 1.
void fillRibbon(const RibbonRib *ribs, size_t count, const double color[3], uint8_t *pixels, int width, int height);

/// Shapes text with Pango, which finds a font for each script and orders right-to-left runs.
typedef struct Typesetter Typesetter;

Typesetter *typesetterNew(void);
void typesetterFree(Typesetter *typesetter);
/// Lays out one line of text at the font size `size`, and returns the line's width.
double typesetterSet(Typesetter *typesetter, const char *text, double size, bool isBold);
/// Adds the line's outlines to the path, with the start of its baseline at the origin.
void typesetterTrace(Typesetter *typesetter, cairo_t *cairo);
/// Draws the line with the start of its baseline at the origin. Colour emoji need this, because they have no outlines.
void typesetterShow(Typesetter *typesetter, cairo_t *cairo);

/// Returns the path of a font that has the character, or null if none has it. The caller frees the path. `faceIndex`
/// receives the index of the face within the font file.
char *fontCovering(uint32_t scalar, bool isBold, int *faceIndex);
