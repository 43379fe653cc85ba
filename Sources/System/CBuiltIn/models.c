#include "CBuiltIn.h"

// #embed is a C23 feature. Clang also accepts it in older C versions, with a warning that is silenced here.
#pragma clang diagnostic ignored "-Wc23-extensions"

static const unsigned char sedan[] = {
#embed "../../../Assets/models/sedan.dae"
};
static const unsigned char taxi[] = {
#embed "../../../Assets/models/taxi.dae"
};
static const unsigned char van[] = {
#embed "../../../Assets/models/van.dae"
};
static const unsigned char coupe[] = {
#embed "../../../Assets/models/coupe.dae"
};
static const unsigned char gt[] = {
#embed "../../../Assets/models/gt.dae"
};
static const unsigned char kart[] = {
#embed "../../../Assets/models/kart.dae"
};

static const CurbsideFile files[] = {
    {"sedan", sedan, sizeof sedan},
    {"taxi", taxi, sizeof taxi},
    {"van", van, sizeof van},
    {"coupe", coupe, sizeof coupe},
    {"gt", gt, sizeof gt},
    {"kart", kart, sizeof kart},
};

const CurbsideFileList curbside_models = {files, sizeof files / sizeof files[0]};
