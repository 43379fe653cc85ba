// A driver's slow error, from readings of where its car really is.
#include "LinearError.hpp"
#include "Receiver.hpp"

namespace {

struct ReadingError {
    DriftReading reading;

    template <typename T>
    bool operator()(const T *from, const T *to, T *error) const {
        const auto move = [&](int axis) { return (1 - reading.share) * from[axis] + reading.share * to[axis]; };
        *error = reading.east * move(0) + reading.north * move(1) - reading.target;
        return true;
    }
};

}  // namespace

void solve_drift(const bool *restarts, ptrdiff_t knot_count, double step, const DriftReading *readings,
                 ptrdiff_t reading_count, double wander, Triple *drift) {
    std::vector<Vector2> moves(size_t(knot_count), Vector2::Zero());
    const auto term = [&](ptrdiff_t knot, int axis, double factor) {
        return LinearError::Term{moves[size_t(knot)].data(), 2, axis, factor};
    };
    const Receiver receiver{wander};
    ceres::Problem problem;
    for (ptrdiff_t i = 0; i < knot_count; i++) {
        for (int axis = 0; axis < 2; axis++) {
            if (i == 0 || restarts[i]) {
                LinearError::add(problem, {term(i, axis, 1)}, 0, wander);
                continue;
            }
            LinearError::add(problem, {term(i, axis, 1), term(i - 1, axis, -Receiver::memory(step))}, 0,
                             receiver.renewal(step));
        }
    }
    for (const DriftReading *each = readings; each != readings + reading_count; each++) {
        problem.AddResidualBlock(new ceres::AutoDiffCostFunction<ReadingError, 1, 2, 2>(new ReadingError{*each}),
                                 nullptr, moves[size_t(each->knot)].data(), moves[size_t(each->knot + 1)].data());
    }
    solveChain(problem, 1);
    for (const Vector2 &move : moves) *drift++ = {move.x(), move.y(), 0};
}
