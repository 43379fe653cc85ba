#include <algorithm>
#include <cstring>

#include "COpenCV.h"

uint64_t bytes_checksum(const void *bytes, size_t count, uint64_t seed) {
    uint64_t state = seed + count;
    for (size_t done = 0; done < count; done += 8) {
        uint64_t word = 0;
        std::memcpy(&word, static_cast<const char *>(bytes) + done, std::min<size_t>(8, count - done));
        state = (state ^ word) * 0x9E3779B97F4A7C15;
        state ^= state >> 29;
    }
    return state;
}
