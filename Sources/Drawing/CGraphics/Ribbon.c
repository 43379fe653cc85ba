// Fills a ribbon, and computes the exact area of each pixel that it covers. The edges of all the ribbon's pieces are
// accumulated in one buffer, so there are no seams between the pieces. Cairo would need a separate fill for each piece,
// which takes several times as long.
#include <stdlib.h>
#include <string.h>

#include "CGraphics.h"

/// The columns of a row that an edge has touched.
typedef struct {
    int start, end;
} Span;

/// The buffer in which coverage is accumulated. Each value in `rises` is a pixel's coverage minus the coverage of the
/// pixel to its left. The constant `whole` is the value for a fully covered pixel.
typedef struct {
    int32_t *rises;
    Span *spans;
    int width, height;
} Sheet;

static const double whole = 1 << 22;

static inline double least(double a, double b) { return a < b ? a : b; }
static inline double most(double a, double b) { return a > b ? a : b; }

/// Adds `rise` to the coverage of everything to the right of an edge, in row `y`. The edge crosses that row between the
/// x coordinates `left` and `right`.
static void addCrossing(const Sheet *sheet, int y, double left, double right, double rise) {
    int32_t *row = sheet->rises + (size_t)y * sheet->width;
    const int start = (int)least(most(left, 0), sheet->width), end = (int)least(most(right, 0) + 2, sheet->width);
    const double span = most(right - left, 1e-6), gain = rise * whole / span;
    int32_t before = 0;
    for (int x = start; x < end; x++) {
        // `passed` is the width of the edge that lies to the left of this pixel. `reached` also includes the width that
        // lies within this pixel.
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

/// Returns `opacity` or its negative, depending on the triangle's winding. Edges with this weight add `opacity` to the
/// coverage inside the triangle.
static double signedFor(RibbonPoint a, RibbonPoint b, RibbonPoint c, double opacity) {
    return (b.x - a.x) * (c.y - a.y) < (b.y - a.y) * (c.x - a.x) ? opacity : -opacity;
}

void fillRibbon(const RibbonRib *ribs, size_t count, const double color[3], uint8_t *pixels, int width, int height) {
    const Sheet sheet = {(int32_t *)pixels, malloc(height * sizeof(Span)), width, height};
    if (!sheet.spans) return;
    for (int y = 0; y < height; y++) sheet.spans[y] = (Span){width, 0};
    // Neighbouring pieces share a rib. That rib is added only once, weighted by the difference between the two pieces'
    // weights.
    double previous = 0;
    for (size_t index = 0; index + 1 < count; index++) {
        const RibbonRib a = ribs[index], b = ribs[index + 1];
        // Each piece is split into two triangles. They have opposite windings where the ribbon twists.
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
