// Prepares the textures that the shaders light a car and its shadow from.
#include <math.h>
#include <stdlib.h>

#include "CGraphics.h"

static inline int clamped(int value, int low, int high) { return value < low ? low : value > high ? high : value; }

/// Interpolates a map at a cell of the shadow map. Beyond the map's edge, its nearest cell holds.
static inline float sampled(const PlacedMap *map, int column, int row) {
    const float x = map->x + map->xByColumn * column + map->xByRow * row;
    const float y = map->y + map->yByColumn * column + map->yByRow * row;
    const float right = map->width - 1, bottom = map->height - 1;
    const float across = x > 0 ? (x < right ? x : right) : 0, down = y > 0 ? (y < bottom ? y : bottom) : 0;
    const int left = (int)across, top = (int)down, step = across < right;
    const uint8_t *upper = map->cells + top * map->width + left, *lower = upper + (down < bottom ? map->width : 0);
    const float above = upper[0] + (upper[step] - upper[0]) * (across - left);
    const float below = lower[0] + (lower[step] - lower[0]) * (across - left);
    return above + (below - above) * (down - top);
}

/// The number of shaded cells in a rectangle, and the sum of the heights of what shades them.
typedef struct {
    int count, heights;
} Tally;

/// Fills a summed-area table, which has one more row and column than the map.
static void accumulate(const ShadowSources *from, const uint8_t *heights, Tally *table) {
    const int stride = from->width + 1;
    for (int y = 0; y < from->height; y++) {
        Tally row = {0, 0};
        for (int x = 0; x < from->width; x++) {
            const int height = heights[y * from->width + x];
            row.count += height > 0;
            row.heights += height;
            const Tally above = table[y * stride + x + 1];
            table[(y + 1) * stride + x + 1] = (Tally){above.count + row.count, above.heights + row.heights};
        }
    }
}

static inline Tally tallyAround(const ShadowSources *from, const Tally *table, int x, int y, int radius) {
    const int left = clamped(x - radius, 0, from->width), right = clamped(x + radius + 1, 0, from->width);
    const Tally *top = table + clamped(y - radius, 0, from->height) * (from->width + 1);
    const Tally *bottom = table + clamped(y + radius + 1, 0, from->height) * (from->width + 1);
    return (Tally){bottom[right].count - bottom[left].count - top[right].count + top[left].count,
                   bottom[right].heights - bottom[left].heights - top[right].heights + top[left].heights};
}

static inline float shadedShare(const ShadowSources *from, const Tally *table, int x, int y, int radius) {
    return tallyAround(from, table, x, y, radius).count / (float)((2 * radius + 1) * (2 * radius + 1));
}

/// The share of the sun's disc that the car hides from a cell. The shadow's edge is blurred in proportion to the height
/// of what casts it. The least blur, of one cell, smooths the steps of the grid.
static inline float sunBlocked(const ShadowSources *from, const Tally *table, int x, int y) {
    const int widest = (int)from->penumbra + 1;
    const Tally near = tallyAround(from, table, x, y, widest);
    if (widest == 1 || near.count == 0) return near.count / 9.0f;
    const float radius = fmaxf(from->penumbra * near.heights / (255.0f * near.count), 1);
    const float inner = shadedShare(from, table, x, y, (int)radius);
    return inner + (shadedShare(from, table, x, y, (int)radius + 1) - inner) * (radius - (int)radius);
}

/// Falls smoothly from 1 under the car to 0 at `skyReach` from it.
static inline float skyWindow(const ShadowSources *from, int x, int y) {
    const float along = fabsf(x - from->centreX) - from->halfLength,
                across = fabsf(y - from->centreY) - from->halfWidth;
    const float square = (along > 0 ? along * along : 0) + (across > 0 ? across * across : 0);
    const float rest = 1 - square / (from->skyReach * from->skyReach);
    return rest > 0 ? rest * rest : 0;
}

void fillShadowMap(ShadowSources from, const uint8_t *opaqueHeights, const uint8_t *wholeHeights, uint8_t *pixels) {
    Tally *table = calloc((size_t)(from.width + 1) * (from.height + 1), sizeof *table);
    if (!table) return;
    accumulate(&from, wholeHeights, table);
    for (int y = 0; y < from.height; y++) {
        for (int x = 0; x < from.width; x++, pixels += 4) {
            const float window = skyWindow(&from, x, y);
            pixels[0] = opaqueHeights[y * from.width + x];
            pixels[1] = (uint8_t)(sampled(&from.sun, x, y) + 0.5f);
            pixels[2] = (uint8_t)(255 * sunBlocked(&from, table, x, y) + 0.5f);
            pixels[3] = window > 0 ? (uint8_t)(window * sampled(&from.sky, x, y) + 0.5f) : 0;
        }
    }
    free(table);
}

float brightestRadiance(const float *radiance, size_t count) {
    float most = 1e-6f;
    for (size_t at = 0; at < count; at++) most = radiance[at] > most ? radiance[at] : most;
    return most;
}

void encodeRadiance(const float *radiance, float brightest, uint8_t *pixels, int width, int height, int block) {
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++, pixels += 4) {
            for (int channel = 0; channel < 3; channel++) {
                float sum = 0;
                for (int row = y * block; row < (y + 1) * block; row++)
                    for (int column = x * block; column < (x + 1) * block; column++)
                        sum += radiance[3 * (row * width * block + column) + channel];
                const float share = sum / (block * block * brightest);
                pixels[channel] = share > 0 ? (uint8_t)(255 * sqrtf(share < 1 ? share : 1) + 0.5f) : 0;
            }
        }
    }
}
