#pragma once

#include "Chain.hpp"

/// Tests the picture's links against the logs, the sensors and what a vehicle can do, and rejects those that fail.
/// Returns whether any did.
bool rejectFailingLinks(Chain &chain);
