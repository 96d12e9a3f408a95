#include "spillway/analysis/fit/least_squares.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>

// Levenberg-Marquardt within a trust region, for a model whose every value costs a simulation. It
// takes wide differences, carries the Jacobian on by Broyden's update until that stops predicting
// well, and knows a step's promise before it pays for the step. Eigen's solver, given the same
// Jacobians, fits no better and takes about a tenth more runs.

namespace spillway::fit {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

/// Slopes are taken over a change of 22%, where a run's noise of about 1% is small beside it.
constexpr double difference_step = 0.2;
/// A factor of e. Further off, another resource is the limit, and the slopes mean nothing.
constexpr double widest_step = 1;
/// The share of the sum of squares that a step must promise. Less changes no error's second digit.
constexpr double least_gain = 0.01;
/// A slope counts at this multiple of the noise. At 1, an idle parameter moves in every other fit;
/// at 2, fits with 3% of noise leave real costs at their start twice as often.
constexpr double clear_of_noise = 1.5;
/// The weight of the prior: a move by the default reach counts as much as the least error.
const double pull_to_start = least_error / std::log(default_reach);

VectorXd as_vector(const std::vector<double>& numbers) {
  return VectorXd::Map(numbers.data(), static_cast<Index>(numbers.size()));
}

Factors as_factors(const VectorXd& vector) {
  return {vector.begin(), vector.end()};
}

MatrixXd inverse_of(const MatrixXd& symmetric) {
  return symmetric.ldlt().solve(MatrixXd::Identity(symmetric.rows(), symmetric.cols()));
}

/// The prior, as the matrix of its term in the sum of squares.
MatrixXd pull_of(const Limits& limits) {
  const Index count = std::ssize(limits.lowest);
  MatrixXd covariance = MatrixXd::Identity(count, count) * std::pow(std::log(default_reach), 2);
  for (Index i = 0; i < std::ssize(limits.covariance); ++i)
    covariance.col(i) = as_vector(limits.covariance[i]);
  return least_error * least_error * inverse_of(covariance);
}

class Solver {
 public:
  Solver(const Model& model, const Limits& limits)
      : model_(model),
        lowest_(as_vector(limits.lowest)),
        highest_(as_vector(limits.highest)),
        point_(VectorXd::Zero(lowest_.size())),
        pull_(pull_of(limits)) {
    const Residuals start = model_({as_factors(point_)}).front();
    if (!start) throw std::runtime_error("the model does not run with its starting values");
    residuals_ = as_vector(*start);
    measure_slopes();
  }

  /// False when there is nothing more to gain.
  bool improve() {
    const VectorXd step = best_step();
    const double now = objective(point_, residuals_);
    const double promised = now - objective(point_ + step, residuals_ + slopes_ * step);
    if (promised < least_gain * std::max(now, least_error * least_error)) return refresh_slopes();

    const Residuals tried = model_({as_factors(point_ + step)}).front();
    const double gained = tried ? now - objective(point_ + step, as_vector(*tried)) : 0;
    if (gained > 0) move_by(step, as_vector(*tried));
    if (gained > promised / 2) {
      radius_ = std::min(widest_step, 2 * radius_);
      return true;
    }
    radius_ = step.lpNorm<Eigen::Infinity>() / 2;
    // On good slopes, a shorter step is worth a run only if its gain would show through the noise.
    return refresh_slopes() || promised > noise_ * residuals_.norm();
  }

  Solution finish(bool converged) {
    refresh_slopes();
    Solution solution{.factors = as_factors(point_), .converged = converged};
    add_certainties(solution);
    return solution;
  }

 private:
  [[nodiscard]] double objective(const VectorXd& point, const VectorXd& residuals) const {
    return residuals.squaredNorm() + point.dot(pull_ * point);
  }

  /// False if they were measured near here already.
  bool refresh_slopes() {
    if ((point_ - measured_at_).lpNorm<Eigen::Infinity>() < difference_step) return false;
    measure_slopes();
    radius_ = std::max(radius_, 2 * difference_step);
    return true;
  }

  void measure_slopes() {
    const Index count = point_.size();
    VectorXd steps(count);
    std::vector<Factors> probes;
    for (Index i = 0; i < count; ++i) {
      const double above = highest_[i] - point_[i];
      const double below = point_[i] - lowest_[i];
      steps[i] = above >= std::min(below, difference_step) ? std::min(above, difference_step)
                                                           : -std::min(below, difference_step);
      probes.push_back(as_factors(point_ + steps[i] * VectorXd::Unit(count, i)));
    }
    // Too small to matter, but it reorders events.
    const VectorXd nudge = steps * (resolution / difference_step);
    probes.push_back(as_factors(point_ + nudge));

    const std::vector<Residuals> results = model_(probes);
    slopes_ = MatrixXd::Zero(residuals_.size(), count);
    for (Index i = 0; i < count; ++i) {
      if (results[i]) slopes_.col(i) = (as_vector(*results[i]) - residuals_) / steps[i];
    }
    if (results.back()) noise_ = (as_vector(*results.back()) - residuals_ - slopes_ * nudge).norm();
    for (auto column : slopes_.colwise()) {
      if (column.norm() < least_slope()) column.setZero();
    }
    measured_slopes_ = slopes_;
    measured_at_ = point_;
  }

  /// A lesser one could be noise, or is outweighed by the prior.
  [[nodiscard]] double least_slope() const {
    return std::max(pull_to_start, clear_of_noise * noise_ / difference_step);
  }

  void move_by(const VectorXd& step, const VectorXd& residuals) {
    // Over a short step the change is mostly noise, and would spoil the slopes.
    if (step.norm() > difference_step / 2) {
      slopes_ += (residuals - residuals_ - slopes_ * step) * step.transpose() / step.squaredNorm();
    }
    point_ += step;
    residuals_ = residuals;
  }

  [[nodiscard]] VectorXd best_step() const {
    MatrixXd undamped = slopes_.transpose() * slopes_ + pull_;
    VectorXd gradient = slopes_.transpose() * residuals_ + pull_ * point_;
    for (Index i = 0; i < point_.size(); ++i) {
      const bool blocked = gradient[i] > 0 ? point_[i] <= lowest_[i] + resolution
                                           : point_[i] >= highest_[i] - resolution;
      if (!blocked) continue;
      undamped.col(i).setZero();
      undamped.row(i).setZero();
      undamped(i, i) = 1;
      gradient[i] = 0;
    }
    for (double damping = 0;; damping = 2 * damping + pull_to_start * pull_to_start) {
      MatrixXd curvature = undamped;
      curvature.diagonal().array() += damping;
      const VectorXd step = curvature.ldlt().solve(-gradient);
      if (step.lpNorm<Eigen::Infinity>() > radius_) continue;
      return (point_ + step).cwiseMax(lowest_).cwiseMin(highest_) - point_;
    }
  }

  /// By the linear model. Directions whose slope is only noise tell nothing.
  void add_certainties(Solution& solution) const {
    const Eigen::SelfAdjointEigenSolver<MatrixXd> directions(measured_slopes_.transpose() *
                                                             measured_slopes_);
    const auto real = directions.eigenvalues().array() > least_slope() * least_slope();
    const auto freedom = static_cast<double>(std::max<Index>(1, residuals_.size() - real.count()));
    const double error = std::max(least_error, residuals_.norm() / std::sqrt(freedom));
    const VectorXd told = real.select(directions.eigenvalues().array() / (error * error), 0);
    const MatrixXd precision =
        directions.eigenvectors() * told.asDiagonal() * directions.eigenvectors().transpose();
    const MatrixXd covariance = inverse_of(precision + pull_ / (least_error * least_error));
    const VectorXd deviations = covariance.diagonal().cwiseSqrt();

    for (Index i = 0; i < point_.size(); ++i) {
      solution.covariance.push_back(as_factors(covariance.col(i)));
      Certainty& certainty = solution.certainties.emplace_back(
          Certainty{.has_effect = !measured_slopes_.col(i).isZero(),
                    .within_factor = std::exp(deviations_of_95 * deviations[i])});
      const double if_alone = std::exp(deviations_of_95 * error / measured_slopes_.col(i).norm());
      if (certainty.determined() || if_alone >= determined_within) continue;
      VectorXd correlations = covariance.col(i).cwiseAbs().cwiseQuotient(deviations);
      correlations[i] = 0;
      if (Index partner = 0; correlations.maxCoeff(&partner) > 0) certainty.trades_with = partner;
    }
  }

  const Model& model_;
  VectorXd lowest_;
  VectorXd highest_;
  VectorXd point_;
  MatrixXd pull_;
  VectorXd residuals_;
  MatrixXd slopes_;  ///< The Jacobian, as Broyden's updates have left it.
  MatrixXd measured_slopes_;
  VectorXd measured_at_;
  double noise_ = 0;  ///< How far the residuals move when nothing changes but the order of events.
  double radius_ = widest_step;
};

}  // namespace

Solution least_squares(const Model& model, const Limits& limits) {
  Solver solver(model, limits);
  for (int step = 0; step < limits.steps; ++step) {
    if (!solver.improve()) return solver.finish(true);
  }
  return solver.finish(false);
}

}  // namespace spillway::fit
