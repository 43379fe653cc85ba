#include "CBuiltIn.h"

// #embed is a C23 feature. Clang also accepts it in older C versions, with a warning that is silenced here.
#pragma clang diagnostic ignored "-Wc23-extensions"

static const unsigned char scene[] = {
#embed "../../../Assets/circuit/scene.toml"
};
static const unsigned char video[] = {
#embed "../../../Assets/circuit/onboard.mp4"
};
static const unsigned char day[] = {
#embed "../../../Assets/circuit/day.vbo"
};

static const CurbsideFile files[] = {
    {"scene.toml", scene, sizeof scene},
    {"onboard.mp4", video, sizeof video},
    {"day.vbo", day, sizeof day},
};

const CurbsideFileList curbside_circuit = {files, sizeof files / sizeof files[0]};
