#pragma once

#include <functional>
#include <memory>

#include "Algebra.hpp"

/// A sparse least-squares problem, solved by Ceres. A residual is an ordinary function that reads the caller's own
/// variables, and its Jacobian is computed numerically. No other class uses Ceres directly.
class LeastSquares {
public:
    /// Huber's loss limits the influence of a large error. Under Cauchy's loss, that influence falls towards zero.
    enum class Loss { squared, huber, cauchy };

    /// A group of unknowns that are adjacent in memory.
    struct Block {
        double *values;
        int size;

        // cppcheck-suppress noExplicitConstructor
        Block(double &value) : values(&value), size(1) {}
        // cppcheck-suppress noExplicitConstructor
        Block(Vector3 &vector) : values(vector.data()), size(3) {}
    };

    /// One term of a linear equation: `factor` times the unknown at `index` in `block`.
    struct Term {
        Block block;
        double factor = 1;
        int index = 0;
    };

    LeastSquares();
    ~LeastSquares();

    /// Adds residuals that depend only on `blocks`. `errors` must write one residual for each element of `deviations`.
    void add(const std::vector<Block> &blocks, const std::vector<double> &deviations, Loss loss,
             std::function<void(double *)> errors);

    /// Adds three residuals that are computed as a vector.
    void add(const std::vector<Block> &blocks, const Vector3 &deviations, Loss loss, std::function<Vector3()> errors) {
        add(blocks, std::vector<double>(deviations.data(), deviations.data() + 3), loss,
            [errors](double *out) { Vector3::Map(out) = errors(); });
    }

    /// Adds a residual for the equation: sum of `terms` = `target`. No block may appear twice in `terms`.
    void addLinear(const std::vector<Term> &terms, double target, double deviation, Loss loss = Loss::squared);

    /// Improves the unknowns until the relative change in the loss is below `tolerance`. Returns whether it converged.
    bool solve(int iterations, double tolerance = 1e-4);

    /// Returns the negative logarithm of the marginal likelihood, by Laplace's approximation. Call `solve` first. If
    /// two problems differ only in their standard deviations, the problem with the smaller result models the errors
    /// better.
    double negativeLogEvidence();

    /// Returns the standard deviation of an unknown. The unknown must be a block of size 1. Call `solve` first.
    double deviationOf(const double &unknown);

private:
    struct State;
    std::unique_ptr<State> state;
};
