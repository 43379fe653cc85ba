// Estimates the road's surface from the camera's path and from the triangulated points that lie on the road.
#pragma once

#include "Fusion.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    ptrdiff_t frame_count, point_count;
    const LoggedFrame *logged;
    const SolvedFrame *solved;
    const ScenePoint *points;
    /// The camera's height above the road, in metres.
    double height;
    /// The factor by which the fusion stretched the odometry along the lens's axis.
    double focal_factor;
    /// The distance between consecutive sections of the result, in metres.
    double spacing;
} RoadInput;

/// The road's cross-section at one place along the camera's path.
typedef struct {
    /// The point on the road directly below the camera's path.
    Triple centre;
    /// The road's slope on the left and right of the path, in metres of rise per metre away from the path.
    double left_rise, right_rise;
    /// The time at which the camera passed this section, in seconds on the logs' clock.
    double time;
} RoadSection;

typedef struct {
    /// The sections along the path, continued past both ends. The caller frees them with `free`.
    RoadSection *sections;
    ptrdiff_t section_count;
    /// How many points lie on the surface, and the median of their distances from it in metres.
    ptrdiff_t inlier_count;
    double error;
} RoadReport;

RoadReport solve_road(RoadInput input);

#ifdef __cplusplus
}
#endif
