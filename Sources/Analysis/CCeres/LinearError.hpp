#pragma once

#include "Algebra.hpp"
#include "Solving.hpp"

/// One error that is a weighted sum of single parameters, less a target. Most priors are of this kind.
class LinearError final : public ceres::CostFunction {
public:
    /// `factor` times parameter `index` of a block of `size` parameters.
    struct Term {
        double *block;
        int size, index;
        double factor;
    };

    /// Adds the error to a problem, in units of `deviation`. No block may be named twice.
    static void add(ceres::Problem &problem, std::vector<Term> terms, double target, double deviation,
                    ceres::LossFunction *loss = nullptr) {
        std::vector<double *> blocks;
        for (const Term &term : terms) blocks.push_back(term.block);
        problem.AddResidualBlock(new LinearError(std::move(terms), target, deviation), loss, blocks);
    }

    bool Evaluate(const double *const *values, double *error, double **slopes) const override {
        *error = -target / deviation;
        for (size_t i = 0; i < terms.size(); i++) {
            *error += values[i][terms[i].index] * terms[i].factor / deviation;
            if (!slopes || !slopes[i]) continue;
            std::fill_n(slopes[i], terms[i].size, 0.0);
            slopes[i][terms[i].index] = terms[i].factor / deviation;
        }
        return true;
    }

private:
    LinearError(std::vector<Term> all, double target, double deviation)
        : terms(std::move(all)), target(target), deviation(deviation) {
        set_num_residuals(1);
        for (const Term &term : terms) mutable_parameter_block_sizes()->push_back(term.size);
    }

    const std::vector<Term> terms;
    const double target, deviation;
};
