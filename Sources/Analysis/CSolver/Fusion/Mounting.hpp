#pragma once

#include "Chain.hpp"

/// Finds roughly how the camera sits on its vehicle, whichever way it faces and whichever way up it is, and sets that
/// in `chain.mounting`. The fit refines it.
void findMounting(Chain &chain);
