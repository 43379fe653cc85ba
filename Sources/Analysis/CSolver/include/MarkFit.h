// Fits a camera's mounting and lens to marks on real cars.
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/// How an error in a car's logged position affects one mark.
typedef struct {
    /// The time of the mark, in seconds.
    double time;
    /// Marks of one driver share that driver's error.
    ptrdiff_t driver;
    /// The pixels across and down by which the car moves for each metre east, and for each metre north.
    double by_east[2], by_north[2];
} MarkJacobian;

typedef struct {
    /// Writes how far each car lies from its mark, across and down, for some values of the unknowns.
    void (*errors)(void *context, const double *unknowns, double *pixels);
    void *context;
    const MarkJacobian *marks;
    ptrdiff_t mark_count, unknown_count;
    /// The standard deviation of each unknown about zero, before the marks are looked at.
    const double *prior_deviations;
    /// The standard deviation of a person's click, in pixels.
    double click_noise;
} MarkProblem;

/// Improves the unknowns, and writes their standard deviations.
void fit_marks(MarkProblem problem, double *unknowns, double *deviations);

#ifdef __cplusplus
}
#endif
