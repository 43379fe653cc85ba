#pragma once

#include <functional>
#include <memory>

#include "Algebra.hpp"

/// A sparse least-squares problem, solved by Ceres. A residual is an ordinary function that reads the unknowns where
/// they lie, and its Jacobian is taken numerically. This is the only file that knows Ceres.
class LeastSquares {
public:
    /// Under Huber's loss a large error pulls no harder than a moderate one. Under Cauchy's it ceases to pull.
    enum class Loss { squared, huber, cauchy };

    /// Unknowns that lie side by side.
    struct Block {
        double *values;
        int size;

        // cppcheck-suppress noExplicitConstructor
        Block(double &value) : values(&value), size(1) {}
        // cppcheck-suppress noExplicitConstructor
        Block(Vector3 &vector) : values(vector.data()), size(3) {}
    };

    /// `factor` times one unknown of a block.
    struct Term {
        Block block;
        double factor = 1;
        int index = 0;
    };

    LeastSquares();
    ~LeastSquares();

    /// Adds errors that depend only on `blocks`. `errors` writes one for each of the standard deviations.
    void add(const std::vector<Block> &blocks, const std::vector<double> &deviations, Loss loss,
             std::function<void(double *)> errors);

    /// Adds three such errors.
    void add(const std::vector<Block> &blocks, const Vector3 &deviations, Loss loss, std::function<Vector3()> errors) {
        add(blocks, std::vector<double>(deviations.data(), deviations.data() + 3), loss,
            [errors](double *out) { Vector3::Map(out) = errors(); });
    }

    /// Says that a sum of terms should come to `target`. No block may be named twice.
    void addLinear(const std::vector<Term> &terms, double target, double deviation, Loss loss = Loss::squared);

    /// Improves the unknowns, until the loss changes by less than the share `tolerance`. Returns whether it got there.
    bool solve(int iterations, double tolerance = 1e-4);

    /// After `solve`: the negative logarithm of the marginal likelihood, by Laplace's approximation. Of two problems
    /// that differ only in their standard deviations, the one with the smaller value describes the errors better.
    double negativeLogEvidence();

    /// After `solve`: the standard deviation of an unknown that is a block by itself.
    double deviationOf(const double &unknown);

private:
    struct State;
    std::unique_ptr<State> state;
};
