// Measures the camera's height above the ground in the chain's unit of length. The true height is known or constant, so
// changes in the measured height reveal how that unit drifts.
#pragma once

#include "Trajectory.hpp"

/// Fills in `trajectory.heights`. The trajectory must have been fitted once, because the up direction is needed.
void measureHeights(Trajectory &trajectory);
