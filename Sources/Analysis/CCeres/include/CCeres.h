// The camera solve's least squares, by Ceres and Eigen. The camera's axes are right, down and forward, and the world's
// are east, north and up. Angles are in radians. Every function runs on its caller's thread alone, so that its numbers
// are the same on any number of cores.
#pragma once

#include "COpenCV.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    double x, y, z;
} Triple;

// MARK: From the picture alone

/// A whole video's points. Frame `i` owns those from `starts[i]` up to `starts[i + 1]`.
typedef struct {
    int width, height;
    ptrdiff_t frame_count;
    const ptrdiff_t *starts;
    const TrackedPoint *points;
    /// Seconds, for each frame.
    const double *times;
} TrackedVideo;

/// Whether every point lies in the picture, and follows a point that exists and that no other follows.
bool tracked_video_is_sound(TrackedVideo video);

/// Sets `attached[i]` for each point that rides with the camera, as a bonnet or a burnt-in clock does.
void tracked_video_find_attached(TrackedVideo video, bool mostly_travels, bool *attached);

/// What one frame is to the camera solve.
typedef struct {
    /// Whether it is adjusted in a bundle. The frames between keyframes are fitted afterwards.
    bool is_keyframe;
    /// Whether too few corners lead into it from the frame before, as after a cut. Then it is a keyframe too.
    bool follows_break;
    /// How far the picture as a whole has slid sideways since the last keyframe, in pixels. Turns show the lens.
    float slide;
} FrameRole;

/// Writes a role for each frame.
void tracked_video_choose_keyframes(TrackedVideo video, const bool *attached, FrameRole *roles);

/// A run of keyframes in which each shares corners with the next. It is adjusted as one bundle.
typedef struct {
    TrackedVideo video;
    /// For each of the video's points, whether it rides with the camera and so must be left out.
    const bool *attached;
    /// The numbers of two frames or more, rising.
    const ptrdiff_t *keyframes;
    ptrdiff_t keyframe_count;
    /// False for a camera that only turns.
    bool camera_travels;
} Stretch;

/// A lens of any model, as the unit rays through every `spacing`th pixel of every `spacing`th row.
typedef struct {
    int columns, rows;
    double spacing;
    const Triple *rays;
    /// Pixels for each radian at the centre.
    double focal;
} RayGrid;

/// How the camera moved on its way to one frame, in the axes of the frame before. The picture has no scale, so lengths
/// are in a unit of the stretch's own.
typedef struct {
    /// False where the picture tells nothing.
    bool is_known;
    /// The rotation vector of previousFromCurrent, and the variance of each of its parts.
    Triple turn;
    double turn_variance;
    Triple travel;
    /// The pixels a second by which the travel moves a middling corner. Near zero, `travel` is only noise.
    double parallax;
    /// What this step adds to the variance of the logarithm of the unit of length.
    double scale_variance;
} CameraStep;

/// Pixels a second. With less parallax the picture shows no travel.
static const double LeastParallax = 1.5;

/// A still point below the camera's way, which may lie on the road.
typedef struct {
    /// The last frame that saw it, and its place in that frame's axes and unit.
    ptrdiff_t frame;
    Triple place;
    /// The standard deviation of its distance, as a share of that distance.
    double deviation;
} GroundPoint;

/// Writes a step for each frame after the first keyframe, up to the last, and at most `capacity` points. Returns the
/// number of points.
ptrdiff_t solve_stretch(Stretch stretch, RayGrid lens, CameraStep *steps, GroundPoint *points, ptrdiff_t capacity);

/// A lens that puts a ray at an angle θ off its axis at `focal` × tan(θ√bend) / √bend pixels from its centre. A bend of
/// 1 is a pinhole, and 0 is an equidistant fisheye. So two numbers span phones, dashcams and action cameras.
typedef struct {
    double focal, bend;
    double centre_x, centre_y;
} RadialLens;

/// What a stretch says of a lens, as normal equations in the changes to the focal length's logarithm and to the
/// bend. Those of several stretches add up.
typedef struct {
    double information[2][2], pull[2];
} LensEvidence;

/// Adjusts the stretch with a trial lens, and tells which way the lens would have to change to fit better.
LensEvidence weigh_lens(Stretch stretch, RadialLens trial);

// MARK: With the logs

/// What the logs say of one frame.
typedef struct {
    /// Seconds on the logs' clock, rising.
    double time;
    /// Whether the rider's log covers it. If not, `position` is the nearest that is known.
    bool has_position;
    /// On the log's smoothed track, in metres. The height is zero without altitudes.
    Triple position;
    /// The rotation vector of worldFromCamera, with the stated mounting.
    Triple attitude;
} LoggedFrame;

/// One of the receiver's own readings.
typedef struct {
    double time;
    Triple position;
    bool has_altitude;
    /// How many times worse than the log's usual fix the receiver reports it to be.
    double badness;
} LoggedFix;

typedef enum __attribute__((enum_extensibility(closed))) {
    /// The logs tell where the rider faces.
    HeadingMeasured,
    /// They tell only where it moves.
    HeadingOfCourse,
    /// They give one direction, which is the first frame's.
    HeadingFixed,
} HeadingSource;

typedef struct {
    ptrdiff_t frame_count, fix_count, point_count;
    const CameraStep *steps;
    const LoggedFrame *frames;
    /// In order of time. None for a camera that stays in one place.
    const LoggedFix *fixes;
    const GroundPoint *points;
    HeadingSource heading;
    /// Whether the logged pitch and roll are measured, and whether the logged turns come from a gyroscope.
    bool has_tilt, has_gyroscope;
    /// Whether "level" must follow the road, as cars on flat ground need, rather than gravity.
    bool levels_to_road;
    /// The camera's metres over the road, and the standard deviation of their logarithm.
    double height, height_deviation;
} PathEvidence;

typedef struct {
    Triple position;
    /// The rotation vector of worldFromCamera.
    Triple attitude;
    /// Metres for each unit of the picture's lengths. Zero where the picture shows no travel.
    double scale;
    /// Whether the picture, and not the logs, tells how the camera turned on its way here.
    bool is_from_picture;
} SolvedFrame;

typedef struct {
    /// Whether the camera is held steady against its travel. If so, `mounting` is the rotation vector that leads from
    /// the logged attitude to the camera's usual one, in the camera's axes.
    bool has_mounting;
    Triple mounting;
    /// The camera's metres over the road, and the standard deviation of their logarithm: infinite if it was not seen.
    double height, height_deviation;
    /// How far the logs turn for each turn of the picture. It is 1 when the focal length is right.
    double turn_gain;
    /// The standard deviation of the receiver's slow error along each axis, in metres.
    double wander;
} PathSummary;

/// Fits the chain of steps to the logs, and writes every frame. There must be two frames or more.
PathSummary solve_path(PathEvidence evidence, SolvedFrame *solved);

/// The road's cross-section at one place along the camera's way.
typedef struct {
    /// The road under the way.
    Triple centre;
    /// Metres of rise for each metre outward, on either side.
    double left_rise, right_rise;
    /// When the camera was there.
    double time;
} RoadSection;

/// Writes sections `spacing` metres apart along the way, and on past both of its ends. Returns how many there are, and
/// writes none if that is more than `capacity`.
ptrdiff_t solve_road(PathEvidence evidence, const SolvedFrame *solved, PathSummary summary, double spacing,
                     RoadSection *sections, ptrdiff_t capacity);

// MARK: Other receivers

/// A measurement of the drift at `share` of the way from a knot to the next: `east` and `north` times the drift's two
/// parts should come to `target`, give or take 1.
typedef struct {
    ptrdiff_t knot;
    double share, east, north, target;
} DriftReading;

/// Writes the likeliest move east and north for each of two or more knots, `step` seconds apart, for a receiver that
/// wanders by so many metres. Its error starts afresh at each knot that `restarts`, as when a lap is played again.
void solve_drift(const bool *restarts, ptrdiff_t knot_count, double step, const DriftReading *readings,
                 ptrdiff_t reading_count, double wander, Triple *drift);

/// How the receivers' errors reach one mark.
typedef struct {
    double time;
    /// Marks of one driver share that driver's error.
    ptrdiff_t driver;
    /// The pixels across and down by which the car moves for each metre east, and for each metre north.
    double by_east[2], by_north[2];
} MarkExposure;

typedef struct {
    /// Writes how far each car lies from its mark, across and down, for some values of the unknowns.
    void (*errors)(void *context, const double *unknowns, double *pixels);
    void *context;
    const MarkExposure *marks;
    ptrdiff_t mark_count, unknown_count;
    /// How far from zero each unknown is expected to be.
    const double *spreads;
    /// How well a person clicks, in pixels.
    double click_noise;
} MarkProblem;

/// Improves the unknowns, and writes their standard deviations.
void fit_marks(MarkProblem problem, double *unknowns, double *deviations);

#ifdef __cplusplus
}
#endif
