#include <limits.h>
#include <stb/stb_image.h>
#include <stb/stb_image_resize.h>
#include <string.h>

#include "CAssimp.h"

bool textureMeasure(const uint8_t *bytes, size_t count, int *width, int *height) {
    int channels;
    return count <= INT_MAX && stbi_info_from_memory(bytes, (int)count, width, height, &channels);
}

bool textureDecode(const uint8_t *bytes, size_t count, uint8_t *rgba, int width, int height) {
    int fullWidth, fullHeight, channels;
    stbi_uc *full = stbi_load_from_memory(bytes, (int)count, &fullWidth, &fullHeight, &channels, 4);
    if (!full) return false;
    bool isDone = true;
    if (fullWidth == width && fullHeight == height)
        memcpy(rgba, full, (size_t)width * height * 4);
    else
        isDone = stbir_resize_uint8(full, fullWidth, fullHeight, 0, rgba, width, height, 0, 4);
    stbi_image_free(full);
    return isDone;
}
