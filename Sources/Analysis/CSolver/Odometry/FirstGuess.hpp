#pragma once

#include "Bundle.hpp"

/// Gives a bundle's keyframes and landmarks their first values, from one pair of keyframes at a time.
void makeFirstGuess(Bundle &bundle);
