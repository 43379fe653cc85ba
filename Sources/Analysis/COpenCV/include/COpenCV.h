// Corner tracking, two-view geometry and calibration files, by OpenCV. No exception leaves these functions.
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

/// Finds the essential matrix that most of some pairs of points agree with, by sampling. Points are x and y on the plane
/// one unit before each camera, as is `tolerance`. Writes the two rotations, by rows, and the shift that it stands for:
/// a point P of the first camera's is at rotation × P ± shift in the second's. False when there is none.
bool find_essential_motion(const double *first, const double *second, int count, double tolerance,
                           double rotations[18], double shift[3]);

/// Finds what rides along with the camera in frames that were taken on the move, and that lie one after another with no
/// padding. Writes 255 there and 0 elsewhere. False when there is no such thing.
bool find_attached_region(const uint8_t *frames, int count, int width, int height, uint8_t *mask);

/// Reads the numbers under a top-level key of a YAML, XML or JSON document as OpenCV writes them: a matrix, a list or
/// one number. Returns how many there are, which may be more than `capacity`, or -1 if the text cannot be parsed.
int storage_read_numbers(const char *text, const char *key, double *numbers, int capacity);

/// Copies the string under a top-level key, or an empty one.
void storage_read_string(const char *text, const char *key, char *string, int capacity);

#ifdef __cplusplus
}
#endif
