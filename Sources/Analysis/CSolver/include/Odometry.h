// Visual odometry: how the camera moved, from the tracked corners alone.
#pragma once

#include "CVision.h"
#include "Triple.h"

#ifdef __cplusplus
extern "C" {
#endif

/// The tracked corners of a whole video. The points of frame `i` have the indices from `starts[i]` up to, but not
/// including, `starts[i + 1]`.
typedef struct {
    int width, height;
    ptrdiff_t frame_count;
    /// A frame is a full frame if its number is a multiple of this stride, or if it is the last frame. All corners are
    /// tracked in a full frame; see `TrackerFrame`.
    ptrdiff_t full_frame_stride;
    const ptrdiff_t *starts;
    const TrackedPoint *points;
    /// The time of each frame, in seconds.
    const double *times;
} TrackedVideo;

/// Checks that every point is inside the picture, that its `previous` index exists, and that no two points in a frame
/// share a `previous` index.
bool tracked_video_is_valid(TrackedVideo video);

/// Describes any lens as a grid of unit rays. Neighbouring rays pass through pixels that are `spacing` apart.
typedef struct {
    int columns, rows;
    double spacing;
    const Triple *rays;
} RayGrid;

/// The camera parameters that stay constant throughout a video. Pixel values refer to the tracked picture.
typedef struct {
    /// The focal length, in pixels per radian at the principal point.
    double focal;
    /// The shape of the lens: 1 is a pinhole and 0 is an equidistant fisheye. This one number covers phones, dashcams
    /// and action cameras. A ray at an angle θ from the axis lands `focal` × tan(θ√radial) / √radial pixels from the
    /// principal point.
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
    /// How much of the time the camera is moving, according to its log.
    CameraTravel travel;
    /// The prior intrinsics and their standard deviations. The deviation of `focal` is relative. A parameter whose
    /// deviation is zero is held fixed.
    Intrinsics intrinsics, deviations;
    /// A grid of rays, for a lens that `Intrinsics::radial` cannot describe. For any other lens, `lens.rays` is null.
    RayGrid lens;
    /// Whether the shutter runs from left to right, as in portrait video, and not from top to bottom.
    bool scans_across;
    /// The stated zoom of each frame, as a factor that multiplies `intrinsics.focal`. It is null if no zoom is stated.
    const double *zooms;
    /// The turn into each frame that a gyroscope measured, as the rotation vector of previousFromCurrent. It is null
    /// without a gyroscope.
    const Triple *gyroscope_turns;
} OdometryInput;

/// Whether the camera's motion was solved from the picture, and if not, the reason.
typedef enum __attribute__((enum_extensibility(closed))) {
    VerdictTooFewCorners,
    VerdictSolved,
    VerdictPoorFit,
    VerdictDegenerate,
    /// This verdict and the later ones are set by the fusion, never by the odometry.
    VerdictNoParallax,
    VerdictContradictsLogs,
    VerdictImplausible,
    VerdictTooShort,
} Verdict;

/// The camera's turn during a frame's readout is stored at this many scan lines. They are evenly spaced from the first
/// line to the last.
enum { ScanKnots = 7 };

/// How the camera moved from the previous frame to this frame, in the previous frame's axes. A picture has no scale, so
/// lengths are in an arbitrary unit, which drifts over time.
typedef struct {
    Verdict verdict;
    /// The rotation vector of previousFromCurrent, and its variance in square radians, summed over the three axes.
    Triple turn;
    double turn_variance;
    /// `travel` is the translation. `direction_variance` is the variance of the direction of travel between the
    /// keyframes before and after this step, in square radians.
    Triple travel;
    double direction_variance;
    /// The derivatives of `turn` and of the unit direction of `travel` with respect to the logarithm of the focal
    /// length. The fusion uses them to correct a focal length that the picture alone does not determine.
    Triple turn_by_focal, direction_by_focal;
    /// The median speed of the corners due to translation, in pixels a second. When it is near zero, `travel` is noise.
    double parallax;
    /// How much the unit of length may drift in this step, as the variance of the change in its logarithm.
    double scale_variance;
    /// The median reprojection error, in pixels.
    double error;
    /// `zoom` is this frame's focal length divided by `Intrinsics::focal`. The shifts are how far a stabiliser moved
    /// the principal point, in pixels.
    double zoom, shift_x, shift_y;
    /// How the camera turned and shook during this frame's readout: the rotation vector of frameFromScanLine.
    float scan_turns[ScanKnots][3];
} CameraStep;

/// Travel cannot be measured in the picture when the parallax is below this limit, in pixels a second.
static const double LeastParallax = 1.5;

/// A triangulated point near the camera's path. Some of these lie on the road.
typedef struct {
    /// The last frame in which the point was seen. `x`, `y` and `z` are in that frame's camera axes and unit of length.
    int32_t frame;
    float x, y, z;
    /// The standard deviation of the point's distance from the camera, as a fraction of that distance.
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
    /// The intrinsics that were used to solve the steps, and their standard deviations. A parameter that could not be
    /// measured in the picture keeps its value and its deviation from the input.
    Intrinsics intrinsics, deviations;
    /// The triangulated points. The caller must release the array with `free`.
    ScenePoint *points;
    ptrdiff_t point_count;
} OdometryReport;

/// Solves the camera's motion, and writes one element of `steps` for each frame. Returns false if the work was
/// cancelled.
bool solve_odometry(OdometryInput input, WorkPool pool, CameraStep *steps, OdometryReport *report);

#ifdef __cplusplus
}
#endif
