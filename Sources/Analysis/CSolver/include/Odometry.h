// Visual odometry: how the camera moved, from the tracked corners alone.
#pragma once

#include "CVision.h"
#include "Triple.h"

#ifdef __cplusplus
extern "C" {
#endif

/// A whole video's corners. Frame `i` owns the points from `starts[i]` up to `starts[i + 1]`.
typedef struct {
    int width, height;
    ptrdiff_t frame_count;
    /// Every frame whose number is a multiple of this is a full one, and so is the last. See `TrackerFrame`.
    ptrdiff_t full_frame_stride;
    const ptrdiff_t *starts;
    const TrackedPoint *points;
    /// The time of each frame, in seconds.
    const double *times;
} TrackedVideo;

/// Checks that every point is inside the picture, that its `previous` index exists, and that no two points in a frame
/// share a `previous` index.
bool tracked_video_is_valid(TrackedVideo video);

/// A lens of any model, as the unit rays through every `spacing`th pixel of every `spacing`th row.
typedef struct {
    int columns, rows;
    double spacing;
    const Triple *rays;
} RayGrid;

/// What is the same about a camera throughout a video. Pixels are those of the tracked picture.
typedef struct {
    /// Pixels for each radian at the principal point.
    double focal;
    /// A ray at an angle θ from the axis lands `focal` × tan(θ√radial) / √radial pixels from the principal point. So 1
    /// is a pinhole and 0 is an equidistant fisheye, and this one number spans phones, dashcams and action cameras.
    double radial;
    /// The principal point.
    double centre_x, centre_y;
    /// The seconds that a rolling shutter takes from one edge of the picture to the other. It is negative for a
    /// shutter that runs up or to the left.
    double readout;
} Intrinsics;

typedef enum __attribute__((enum_extensibility(closed))) {
    CameraTravelNever,
    CameraTravelSometimes,
    CameraTravelMostly,
} CameraTravel;

typedef struct {
    TrackedVideo video;
    /// How much of the time the camera is on the move, by its log.
    CameraTravel travel;
    /// The prior intrinsics and their standard deviations. The deviation of `focal` is relative. A parameter whose
    /// deviation is zero is held fixed.
    Intrinsics intrinsics, deviations;
    /// The lens, if `radial` does not describe it. Otherwise its `rays` are null.
    RayGrid lens;
    /// Whether the shutter runs from left to right, as in portrait video, and not from top to bottom.
    bool scans_across;
    /// Null, or for each frame the factor by which its focal length is stated to exceed `intrinsics.focal`.
    const double *zooms;
    /// Null, or for each frame the rotation vector of previousFromCurrent as a gyroscope measured it.
    const Triple *gyroscope_turns;
} OdometryInput;

/// Why the picture does or does not tell how the camera moved.
typedef enum __attribute__((enum_extensibility(closed))) {
    VerdictTooFewCorners,
    VerdictSolved,
    VerdictPoorFit,
    VerdictDegenerate,
    /// The fusion gives the verdicts from here on.
    VerdictNoParallax,
    VerdictContradictsLogs,
    VerdictImplausible,
    VerdictTooShort,
} Verdict;

/// The number of evenly spaced scan lines, from the first to the last, at which the turn within a frame is given.
enum { ScanKnots = 7 };

/// How the camera moved on its way to one frame, in the axes of the frame before. The picture has no scale, so lengths
/// are in a unit of the odometry's own, which drifts.
typedef struct {
    Verdict verdict;
    /// The rotation vector of previousFromCurrent, and its variance in square radians, summed over the three axes.
    Triple turn;
    double turn_variance;
    /// The translation, and the variance of its direction between the keyframes on either side, in square radians.
    Triple travel;
    double direction_variance;
    /// The derivatives of `turn` and of the unit direction of `travel` with respect to the logarithm of the focal
    /// length. The fusion uses them to correct a focal length that the picture alone does not determine.
    Triple turn_by_focal, direction_by_focal;
    /// The median speed of the corners due to translation, in pixels a second. When it is near zero, `travel` is noise.
    double parallax;
    /// What this step adds to the variance of the logarithm of the unit of length.
    double scale_variance;
    /// The median reprojection error, in pixels.
    double error;
    /// This frame's focal length over the usual one, and the pixels by which a stabiliser moved its principal point.
    double zoom, shift_x, shift_y;
    /// How the camera turned and shook during this frame's readout: the rotation vector of frameFromScanLine.
    float scan_turns[ScanKnots][3];
} CameraStep;

/// With less parallax than this, in pixels a second, the picture shows no travel.
static const double LeastParallax = 1.5;

/// A triangulated point near the camera's path. Some of these lie on the road.
typedef struct {
    /// The last frame that saw it, and its position in that frame's axes and unit.
    int32_t frame;
    float x, y, z;
    /// The standard deviation of its distance, as a share of that distance.
    float deviation;
} ScenePoint;

typedef enum __attribute__((enum_extensibility(closed))) {
    OdometryPhaseCalibrating,
    OdometryPhaseSolving,
} OdometryPhase;

/// Lets the caller spread work over its threads. `run` calls `work(job, i)` for every `i` below `count`, in any order.
/// It returns false if the work was cancelled.
typedef struct {
    bool (*run)(void *context, OdometryPhase phase, ptrdiff_t count, void (*work)(void *job, ptrdiff_t index),
                void *job);
    void *context;
} WorkPool;

typedef struct {
    /// The intrinsics that the steps were solved with, and the standard deviation of each part. A part that the picture
    /// did not show keeps its value and its deviation from the input.
    Intrinsics intrinsics, deviations;
    /// The caller frees these with `free`.
    ScenePoint *points;
    ptrdiff_t point_count;
} OdometryReport;

/// Writes a step for each frame. Returns false if the work was cancelled.
bool solve_odometry(OdometryInput input, WorkPool pool, CameraStep *steps, OdometryReport *report);

#ifdef __cplusplus
}
#endif
