#include "CGraphics.h"

SampleRect boundOpenSamples(const uint32_t *depths, SampleRect read, uint32_t limit) {
    const int width = read.right - read.left;
    SampleRect around = {read.right, read.bottom, read.left, read.top};
    for (int y = read.top; y < read.bottom; y++, depths += width) {
        int start = 0, end = width;
        while (start < width && depths[start] < limit) start++;
        if (start == width) continue;
        while (depths[end - 1] < limit) end--;
        if (read.left + start < around.left) around.left = read.left + start;
        if (read.left + end > around.right) around.right = read.left + end;
        if (y < around.top) around.top = y;
        around.bottom = y + 1;
    }
    return around;
}

void tallyOpenSamples(const uint32_t *depths, SampleRect read, uint32_t limit, SampleRect part, uint32_t *tally) {
    const ptrdiff_t width = part.right - part.left, stride = read.right - read.left;
    for (ptrdiff_t y = part.top; y < part.bottom; y++) {
        const uint32_t *row = depths + (y - read.top) * stride + part.left - read.left, *above = tally;
        tally += width + 1;
        uint32_t count = 0;
        for (ptrdiff_t x = 0; x < width; x++) {
            count += row[x] >= limit;
            tally[x + 1] = above[x + 1] + count;
        }
    }
}
