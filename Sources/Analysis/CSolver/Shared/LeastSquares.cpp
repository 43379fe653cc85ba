#include "LeastSquares.hpp"

#include <ceres/cost_function.h>
#include <ceres/crs_matrix.h>
#include <ceres/loss_function.h>
#include <ceres/problem.h>
#include <ceres/solver.h>

#include <Eigen/SparseCholesky>

namespace {

/// The error, in standard deviations, above which each robust loss departs from the squared loss.
constexpr double huberScale = 2.5, cauchyScale = 2;
/// The step for central differences. All unknowns are metres, radians or logarithms.
constexpr double differenceStep = 1e-6;

/// Replaces a value that is not finite. Ceres would print a warning about it, and this library must print nothing.
double finiteOr(double value, double otherwise) { return std::isfinite(value) ? value : otherwise; }

class NumericalCost final : public ceres::CostFunction {
public:
    NumericalCost(const std::vector<LeastSquares::Block> &blocks, const std::vector<double> &deviations,
                  std::function<void(double *)> errors)
        : blocks(blocks),
          deviations(deviations),
          errors(std::move(errors)),
          above(deviations.size()),
          below(deviations.size()) {
        set_num_residuals(int(deviations.size()));
        for (const LeastSquares::Block &block : blocks) mutable_parameter_block_sizes()->push_back(block.size);
    }

    bool Evaluate(const double *const *values, double *residuals, double **jacobians) const override {
        // Ceres works on a copy of the unknowns, but `errors` reads the caller's variables, so copy the values back.
        for (size_t i = 0; i < blocks.size(); i++) std::copy_n(values[i], blocks[i].size, blocks[i].values);
        errors(residuals);
        for (size_t row = 0; row < deviations.size(); row++)
            residuals[row] = finiteOr(residuals[row] / deviations[row], 1 / differenceStep);
        for (size_t i = 0; jacobians && i < blocks.size(); i++) {
            for (int column = 0; jacobians[i] && column < blocks[i].size; column++) {
                double &unknown = blocks[i].values[column];
                const double middle = unknown;
                unknown = middle + differenceStep;
                errors(above.data());
                unknown = middle - differenceStep;
                errors(below.data());
                unknown = middle;
                for (size_t row = 0; row < deviations.size(); row++) {
                    jacobians[i][int(row) * blocks[i].size + column] =
                        finiteOr((above[row] - below[row]) / (2 * differenceStep * deviations[row]), 0);
                }
            }
        }
        return true;
    }

private:
    const std::vector<LeastSquares::Block> blocks;
    const std::vector<double> deviations;
    const std::function<void(double *)> errors;
    mutable std::vector<double> above, below;
};

class LinearCost final : public ceres::CostFunction {
public:
    LinearCost(const std::vector<LeastSquares::Term> &terms, double target, double deviation)
        : terms(terms), target(target), deviation(deviation) {
        set_num_residuals(1);
        for (const LeastSquares::Term &term : terms) mutable_parameter_block_sizes()->push_back(term.block.size);
    }

    bool Evaluate(const double *const *values, double *residual, double **jacobians) const override {
        double sum = -target;
        for (size_t i = 0; i < terms.size(); i++) {
            sum += values[i][terms[i].index] * terms[i].factor;
            if (!jacobians || !jacobians[i]) continue;
            std::fill_n(jacobians[i], terms[i].block.size, 0.0);
            jacobians[i][terms[i].index] = finiteOr(terms[i].factor / deviation, 0);
        }
        *residual = finiteOr(sum / deviation, 0);
        return true;
    }

private:
    const std::vector<LeastSquares::Term> terms;
    const double target, deviation;
};

ceres::Problem::Options borrowingLosses() {
    ceres::Problem::Options options;
    options.loss_function_ownership = ceres::DO_NOT_TAKE_OWNERSHIP;
    return options;
}

}  // namespace

struct LeastSquares::State {
    ceres::HuberLoss huber{huberScale};
    ceres::CauchyLoss cauchy{cauchyScale};
    ceres::Problem problem{borrowingLosses()};
    /// The parameter blocks in the order in which they were added. Ceres's own order depends on their addresses.
    std::vector<double *> blocks;
    double sumOfLogDeviations = 0;

    void add(ceres::CostFunction *cost, Loss loss, const std::vector<double *> &own) {
        for (double *block : own) {
            if (!problem.HasParameterBlock(block)) blocks.push_back(block);
        }
        ceres::LossFunction *const losses[] = {nullptr, &huber, &cauchy};
        problem.AddResidualBlock(cost, losses[int(loss)], own);
    }

    /// Factorises the information matrix at the present values. Returns the loss.
    double factorise(Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> &factors) {
        ceres::Problem::EvaluateOptions options;
        options.parameter_blocks = blocks;
        ceres::CRSMatrix rows;
        double loss = 0;
        problem.Evaluate(options, &loss, nullptr, nullptr, &rows);
        const Eigen::SparseMatrix<double> jacobian = Eigen::Map<const Eigen::SparseMatrix<double, Eigen::RowMajor>>(
            rows.num_rows, rows.num_cols, long(rows.values.size()), rows.rows.data(), rows.cols.data(),
            rows.values.data());
        factors.setShift(tiny).compute(jacobian.transpose() * jacobian);
        return loss;
    }
};

LeastSquares::LeastSquares() : state(std::make_unique<State>()) {}
LeastSquares::~LeastSquares() = default;

void LeastSquares::add(const std::vector<Block> &blocks, const std::vector<double> &deviations, Loss loss,
                       std::function<void(double *)> errors) {
    std::vector<double *> values(blocks.size());
    std::transform(blocks.begin(), blocks.end(), values.begin(), [](Block block) { return block.values; });
    for (const double deviation : deviations) state->sumOfLogDeviations += std::log(deviation);
    state->add(new NumericalCost(blocks, deviations, std::move(errors)), loss, values);
}

void LeastSquares::addLinear(const std::vector<Term> &terms, double target, double deviation, Loss loss) {
    std::vector<double *> values(terms.size());
    std::transform(terms.begin(), terms.end(), values.begin(), [](const Term &term) { return term.block.values; });
    state->sumOfLogDeviations += std::log(deviation);
    state->add(new LinearCost(terms, target, deviation), loss, values);
}

bool LeastSquares::solve(int iterations, double tolerance) {
    ceres::Solver::Options options;
    options.linear_solver_type = ceres::SPARSE_NORMAL_CHOLESKY;
    // Unlike SuiteSparse, Eigen calls no BLAS, whose sums may depend on the number of cores.
    options.sparse_linear_algebra_library_type = ceres::EIGEN_SPARSE;
    options.logging_type = ceres::SILENT;
    options.max_num_iterations = iterations;
    options.function_tolerance = tolerance;
    // The problems are nearly linear, so a huge trust region lets the solver start with full Gauss-Newton steps.
    options.initial_trust_region_radius = 1e12;
    ceres::Solver::Summary summary;
    ceres::Solve(options, &state->problem, &summary);
    return summary.termination_type == ceres::CONVERGENCE;
}

double LeastSquares::negativeLogEvidence() {
    Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> factors;
    const double loss = state->factorise(factors);
    if (factors.info() != Eigen::Success) return INFINITY;
    return finiteOr(loss + state->sumOfLogDeviations + factors.vectorD().array().log().sum() / 2, INFINITY);
}

double LeastSquares::deviationOf(const double &unknown) {
    Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> factors;
    state->factorise(factors);
    Eigen::Index column = 0;
    for (auto block = state->blocks.begin(); block != state->blocks.end() && *block != &unknown; ++block) {
        column += state->problem.ParameterBlockSize(*block);
    }
    if (factors.info() != Eigen::Success || column == factors.cols()) return INFINITY;
    const Eigen::VectorXd unit = Eigen::VectorXd::Unit(factors.cols(), column), solved = factors.solve(unit);
    return finiteOr(std::sqrt(solved[column]), INFINITY);
}
