#pragma once

#include "TrajectoryFit.hpp"

/// Chooses the noise levels that best explain the disagreement between the picture and the logs. An exact log is then
/// followed closely, while a poor log gives only north, scale and position. The trajectory must have been fitted once.
Noise chooseNoise(const Trajectory &fitted, TrajectoryFit::FocalPrior focal);
