#pragma once

#include "TrajectoryFit.hpp"

/// Chooses the noise levels that best explain the disagreement between the picture and the logs. With these levels, the
/// fit follows an accurate log closely, and uses a poor log only for north, scale and overall position. The trajectory
/// must have been fitted once.
Noise chooseNoise(const Trajectory &fitted, TrajectoryFit::FocalPrior focal);
