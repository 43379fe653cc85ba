// OpenCV, and the numeric loops that are too hot for unoptimised Swift. No exception leaves these functions.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    /// Steps of a `TrackedPoint`'s coordinates in one pixel.
    TrackedPointSteps = 64,
    /// The longest side of a picture whose coordinates fit.
    TrackedPictureLimit = 1024,
    /// The most points in one frame.
    TrackedPointLimit = 320,
    /// The `previous` of a point that is new.
    TrackedPointIsNew = 0xFFFF,
};

/// A feature in one frame of the reduced picture. The cache stores these as they lie in memory.
typedef struct {
    uint16_t x, y;
    /// Its index among the previous frame's points.
    uint16_t previous;
} TrackedPoint;

typedef struct FeatureTracker FeatureTracker;

FeatureTracker *feature_tracker_create(int width, int height);
void feature_tracker_destroy(FeatureTracker *tracker);

/// Follows the features into the next frame, whose rows have no padding. Writes at most `TrackedPointLimit` points,
/// and returns their number, or -1 on failure.
int feature_tracker_advance(FeatureTracker *tracker, const uint8_t *grey, TrackedPoint *points);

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

/// A lens, as the unit rays (x, y, z) through every `spacing`th pixel of every `spacing`th row.
typedef struct {
    int columns, rows;
    double spacing;
    const double *rays;
    /// The angle that one pixel spans at the centre, in radians.
    double pixel_angle;
} RayGrid;

/// How the camera moved on its way to one frame. Axes are the camera's: right, down, forward.
typedef struct {
    /// False where the picture tells nothing.
    bool is_known;
    /// The rotation vector of previousFromCurrent, in radians.
    double turn[3];
    /// The variance that this step adds to the summed rotation, in square radians.
    double variance;
    /// Whether the picture has stayed put since the last leg ended.
    bool is_still;
    /// The number of frames in the leg that ends here. Zero where none does, or it shows no parallax.
    int leg_frames;
    /// The unit direction of travel over that leg in this frame's axes, and its standard deviation in radians.
    double travel[3];
    double travel_deviation;
} CameraStep;

/// Fills `steps[i]` for `first < i <= last`. Calls for ranges that do not overlap may run side by side.
void solve_camera_steps(TrackedVideo video, const bool *attached, RayGrid lens, bool camera_travels, ptrdiff_t first,
                        ptrdiff_t last, CameraStep *steps);

/// Reads the numbers under a top-level key of a YAML, XML or JSON document as OpenCV writes them: a matrix, a list or
/// one number. Returns how many there are, which may be more than `capacity`, or -1 if the text cannot be parsed.
int storage_read_numbers(const char *text, const char *key, double *numbers, int capacity);

/// Copies the string under a top-level key, or an empty one.
void storage_read_string(const char *text, const char *key, char *string, int capacity);

#ifdef __cplusplus
}
#endif
