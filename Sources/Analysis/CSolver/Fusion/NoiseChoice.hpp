#pragma once

#include "TrajectoryFit.hpp"

/// The noise under which the disagreement between the picture and the logs is likeliest. So an exact log is followed
/// closely, and a poor one only gives north, scale and place. The trajectory must have been fitted once.
Noise chooseNoise(const Trajectory &fitted, TrajectoryFit::FocalPrior focal);
