// Fills a ribbon by exact area. Its pieces' coverages add up, so all their edges go into one sum and leave no seams.
// Cairo needs a fill for each piece, which takes several times as long.
#include <stdlib.h>
#include <string.h>

#include "CGraphics.h"

/// The columns of a row that an edge has touched.
typedef struct {
    int start, end;
} Span;

/// Until a row is coloured, each pixel holds the increase in coverage from the pixel to its left. `whole` is full
/// coverage.
typedef struct {
    int32_t *rises;
    Span *spans;
    int width, height;
} Sheet;

static const double whole = 1 << 22;

static inline double least(double a, double b) { return a < b ? a : b; }
static inline double most(double a, double b) { return a > b ? a : b; }

/// Raises the coverage to the right of an edge that crosses one row between two columns.
static void addCrossing(const Sheet *sheet, int y, double left, double right, double rise) {
    int32_t *row = sheet->rises + (size_t)y * sheet->width;
    const int start = (int)least(most(left, 0), sheet->width), end = (int)least(most(right, 0) + 2, sheet->width);
    const double span = most(right - left, 1e-6), gain = rise * whole / span;
    int32_t before = 0;
    for (int x = start; x < end; x++) {
        // The edge's parts that lie left of this pixel, and within it.
        const double passed = least(most(x - left, 0), span), reached = least(most(x + 1 - left, 0), span);
        const double covered = passed + (reached - passed) * (x + 1 - left - (passed + reached) / 2);
        const int32_t after = (int32_t)(covered * gain);
        row[x] += after - before;
        before = after;
    }
    if (start < sheet->spans[y].start) sheet->spans[y].start = start;
    if (end > sheet->spans[y].end) sheet->spans[y].end = end;
}

static void addEdge(const Sheet *sheet, RibbonPoint from, RibbonPoint to, double weight) {
    if (from.y == to.y || weight == 0) return;
    if (from.y > to.y) return addEdge(sheet, to, from, -weight);
    const double slope = (to.x - from.x) / (to.y - from.y), last = least(to.y, sheet->height);
    for (int y = (int)least(most(from.y, 0), sheet->height); y < last; y++) {
        const double top = most(y, from.y), bottom = least(y + 1, to.y);
        const double a = from.x + slope * (top - from.y), b = from.x + slope * (bottom - from.y);
        addCrossing(sheet, y, least(a, b), most(a, b), weight * (bottom - top));
    }
}

/// The weight that makes a triangle's edges add `opacity` inside it, whichever way they run.
static double signedFor(RibbonPoint a, RibbonPoint b, RibbonPoint c, double opacity) {
    return (b.x - a.x) * (c.y - a.y) < (b.y - a.y) * (c.x - a.x) ? opacity : -opacity;
}

void fillRibbon(const RibbonRib *ribs, size_t count, const double color[3], uint8_t *pixels, int width, int height) {
    const Sheet sheet = {(int32_t *)pixels, malloc(height * sizeof(Span)), width, height};
    if (!sheet.spans) return;
    for (int y = 0; y < height; y++) sheet.spans[y] = (Span){width, 0};
    // Two pieces share each rib, which is added once, with the difference of their weights.
    double previous = 0;
    for (size_t index = 0; index + 1 < count; index++) {
        const RibbonRib a = ribs[index], b = ribs[index + 1];
        // Two triangles, which face opposite ways where the ribbon twists.
        const double first = signedFor(a.left, a.right, b.right, a.opacity);
        const double second = signedFor(a.left, b.right, b.left, a.opacity);
        addEdge(&sheet, a.left, a.right, first - previous);
        addEdge(&sheet, a.right, b.right, first);
        addEdge(&sheet, b.right, a.left, first - second);
        addEdge(&sheet, b.left, a.left, second);
        if (index + 2 == count) addEdge(&sheet, b.right, b.left, second);
        previous = second;
    }

    uint8_t shades[256][4];
    for (int alpha = 0; alpha < 256; alpha++) {
        for (int channel = 0; channel < 3; channel++) shades[alpha][channel] = (uint8_t)(color[channel] * alpha + 0.5);
        shades[alpha][3] = (uint8_t)alpha;
    }
    for (int y = 0; y < height; y++) {
        int32_t *row = sheet.rises + (size_t)y * width;
        int64_t coverage = 0;
        for (int x = sheet.spans[y].start; x < sheet.spans[y].end; x++) {
            coverage += row[x];
            const int64_t alpha = (coverage * 255 + (int64_t)whole / 2) / (int64_t)whole;
            memcpy(row + x, shades[alpha < 0 ? 0 : alpha > 255 ? 255 : alpha], 4);
        }
    }
    free(sheet.spans);
}
