// The model of a GPS receiver's error that all stages share: a slow wander, plus a jitter that is new with each fix.
// The wander is a Gauss-Markov process, which means that it forgets its past exponentially.
#pragma once

/// The wander's correlation time, in seconds. Its autocorrelation falls to 1/e in this time.
static const double WanderTime = 60;
/// The standard deviations of a phone receiver's wander and jitter along each axis, in metres.
static const double PhoneWander = 2, PhoneJitter = 0.5;
