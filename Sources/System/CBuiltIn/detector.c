#include "CBuiltIn.h"

// #embed is a C23 feature. Clang also accepts it in older C versions, with a warning that is silenced here.
#pragma clang diagnostic ignored "-Wc23-extensions"

static const unsigned char program[] = {
#embed "../../../Assets/detector/detector.py"
};

static const unsigned char requirements[] = {
#embed "../../../Assets/detector/requirements.txt"
};

const CurbsideFile curbside_detector_program = {"detector.py", program, sizeof program};
const CurbsideFile curbside_detector_requirements = {"requirements.txt", requirements, sizeof requirements};
