// The numerical part of each stage of the camera solve, on Eigen and Ceres.
//
// The camera's axes are right, down and forward, and the world's are east, north and up. Angles are in radians. No
// function starts a thread or changes a global setting, and each gives the same numbers on any number of cores.
#pragma once

#include "Fusion.h"
#include "MarkFit.h"
#include "Odometry.h"
#include "Receiver.h"
#include "Road.h"
#include "Triple.h"
