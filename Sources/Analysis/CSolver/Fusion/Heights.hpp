// The camera's height over the ground is known or constant, so measuring it in the chain's unit shows how that unit
// drifts.
#pragma once

#include "Trajectory.hpp"

/// Fills in `trajectory.heights`. The trajectory must have been fitted once, so that it knows which way is up.
void measureHeights(Trajectory &trajectory);
