// Fits a camera's mounting and lens to marks. A mark is a pixel where the user clicked on a real car in the video.
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/// How an error in a car's logged position affects one mark.
typedef struct {
    /// The time of the mark, in seconds.
    double time;
    /// The driver whose car was marked. All marks of one driver share the error of that driver's GPS receiver.
    ptrdiff_t driver;
    /// How far the car moves in the picture, in pixels across and down, when it moves one metre east or one metre
    /// north.
    double by_east[2], by_north[2];
} MarkJacobian;

typedef struct {
    /// A callback that evaluates the given `unknowns`. It writes the offset between each car and its mark to `pixels`,
    /// across and then down.
    void (*errors)(void *context, const double *unknowns, double *pixels);
    void *context;
    const MarkJacobian *marks;
    ptrdiff_t mark_count, unknown_count;
    /// The standard deviation of each unknown's prior. Every prior has a mean of zero.
    const double *prior_deviations;
    /// The standard deviation of a person's click, in pixels.
    double click_noise;
} MarkProblem;

/// Fits `unknowns` to the marks, starting from their current values, and writes their standard deviations.
void fit_marks(MarkProblem problem, double *unknowns, double *deviations);

#ifdef __cplusplus
}
#endif
