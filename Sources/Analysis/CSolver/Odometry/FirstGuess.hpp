#pragma once

#include "Bundle.hpp"

/// Computes initial values for a bundle's keyframe poses and landmarks, from one pair of keyframes at a time.
void makeFirstGuess(Bundle &bundle);
