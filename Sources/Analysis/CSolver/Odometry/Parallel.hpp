#pragma once

#include <functional>

#include "Odometry.h"

/// Thrown when the caller has cancelled the work. It is caught before it reaches C.
struct Cancelled {};

/// Calls `work` for every index below `count`, on the pool's threads.
inline void inParallel(WorkPool pool, OdometryPhase phase, size_t count, std::function<void(size_t)> work) {
    const auto call = [](void *job, ptrdiff_t index) { (*static_cast<decltype(work) *>(job))(size_t(index)); };
    if (!pool.run(pool.context, phase, ptrdiff_t(count), call, &work)) throw Cancelled();
}
