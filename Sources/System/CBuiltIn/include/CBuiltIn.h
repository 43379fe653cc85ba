// Files from Assets/ and Logs/, compiled into the program.
#pragma once

#include <stddef.h>

typedef struct {
    const char *_Nonnull name;
    const unsigned char *_Nonnull bytes;
    size_t count;
} CurbsideFile;

typedef struct {
    const CurbsideFile *_Nonnull files;
    size_t count;
} CurbsideFileList;

extern const CurbsideFileList curbside_models;
extern const CurbsideFileList curbside_demo;
extern const CurbsideFileList curbside_circuit;
extern const CurbsideFile curbside_geoid;
extern const CurbsideFile curbside_detector_program;
extern const CurbsideFile curbside_detector_requirements;
