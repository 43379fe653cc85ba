// Vibration within a frame. A rolling shutter reads each scan line at another time, so a shaking camera bends the
// picture.
#pragma once

#include "Adjustment.hpp"

/// Resects an adjusted bundle's frames. Where they wobble, it measures that and adjusts the bundle again without it.
void removeWobble(Bundle &bundle, LensFreedom freedom);
