#include "CBuiltIn.h"

// #embed is a C23 feature. Clang also accepts it in older C versions, with a warning that is silenced here.
#pragma clang diagnostic ignored "-Wc23-extensions"

static const unsigned char scene[] = {
#embed "../../../Assets/demo/scene.toml"
};
static const unsigned char video[] = {
#embed "../../../Assets/demo/video.mp4"
};
static const unsigned char streets[] = {
#embed "../../../Assets/demo/streets.osm"
};
static const unsigned char rider[] = {
#embed "../../../Logs/demo-rider.csv"
};
static const unsigned char taxi[] = {
#embed "../../../Logs/demo-taxi.csv"
};

static const CurbsideFile files[] = {
    {"scene.toml", scene, sizeof scene},
    {"video.mp4", video, sizeof video},
    {"streets.osm", streets, sizeof streets},
    {"demo-rider.csv", rider, sizeof rider},
    {"demo-taxi.csv", taxi, sizeof taxi},
};

const CurbsideFileList curbside_demo = {files, sizeof files / sizeof files[0]};
