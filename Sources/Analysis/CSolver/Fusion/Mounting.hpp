#pragma once

#include "Chain.hpp"

/// Estimates `chain.mounting` roughly, for a camera that may face any way or be upside down. The fit refines the
/// estimate.
void findMounting(Chain &chain);
