#include "CBuiltIn.h"

// Clang offers C23's #embed in older modes too.
#pragma clang diagnostic ignored "-Wc23-extensions"

static const unsigned char heights[] = {
#embed "../../../Assets/geoid/egm96.bin"
};

const CurbsideFile curbside_geoid = {"egm96.bin", heights, sizeof heights};
