#pragma once

#include "Chain.hpp"

/// Rejects each link whose motion in the picture contradicts the logs or the sensors, or is impossible for a vehicle.
/// Returns whether any link was rejected.
bool rejectFailingLinks(Chain &chain);
