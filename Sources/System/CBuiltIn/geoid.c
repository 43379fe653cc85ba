#include "CBuiltIn.h"

// #embed is a C23 feature. Clang also accepts it in older C versions, with a warning that is silenced here.
#pragma clang diagnostic ignored "-Wc23-extensions"

static const unsigned char heights[] = {
#embed "../../../Assets/geoid/egm96.bin"
};

const CurbsideFile curbside_geoid = {"egm96.bin", heights, sizeof heights};
