#include "spillway/models/arion/training.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include <Eigen/QR>
#include <boost/math/distributions/fisher_f.hpp>
#include <boost/math/distributions/students_t.hpp>

namespace spillway::arion {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using Runs = std::vector<Measurement>;

template <class Wanted>
Runs those(std::span<const Measurement> runs, Wanted wanted) {
  Runs found;
  std::ranges::copy_if(runs, std::back_inserter(found), wanted);
  return found;
}

bool is_split(const Measurement& run) {
  return run.substreams > 1;
}

/// The chance of a statistic at least this large. A perfect fit makes it infinite.
template <class Distribution>
double upper_tail(const Distribution& distribution, double statistic) {
  if (std::isnan(statistic)) return 1;
  return std::isinf(statistic) ? 0 : cdf(complement(distribution, std::max(0.0, statistic)));
}

/// What two substreams into one row carry, over what two separate streams do.
std::optional<double> measure_sigma(std::span<const Measurement> runs) {
  std::vector<double> ratios;
  for (const Measurement& split : runs) {
    if (split.streams != 1 || split.substreams != 2) continue;
    const auto apart = std::ranges::find_if(runs, [&](const Measurement& run) {
      return run.streams == 2 && !is_split(run) && run.size == split.size &&
             run.replication_factor == split.replication_factor;
    });
    if (apart != runs.end()) ratios.push_back(split.rate / (2 * apart->rate));
  }
  if (ratios.empty()) return std::nullopt;
  return Eigen::Map<VectorXd>(ratios.data(), std::ssize(ratios)).mean();
}

/// The x ≥ 0 that brings `terms` × x closest to all ones. With four terms, trying each subset is
/// the simplest exact method. A term must earn its place, so ties go to fewer and earlier ones.
VectorXd fit_non_negative(const MatrixXd& terms) {
  const VectorXd ones = VectorXd::Ones(terms.rows());
  VectorXd best = VectorXd::Zero(terms.cols());
  for (int subset = 1; subset < 1 << terms.cols(); ++subset) {
    std::vector<Index> columns;
    for (Index i = 0; i < terms.cols(); ++i) {
      if ((subset >> i & 1) != 0) columns.push_back(i);
    }
    const VectorXd solved = MatrixXd(terms(Eigen::all, columns)).colPivHouseholderQr().solve(ones);
    if (!solved.allFinite() || solved.minCoeff() < 0) continue;
    VectorXd x = VectorXd::Zero(terms.cols());
    x(columns) = solved;
    if ((terms * x - ones).norm() < (terms * best - ones).norm() - 1e-9) best = x;
  }
  return best;
}

/// What each part of a ServiceTime is multiplied by in a run.
Eigen::RowVector4d terms_of(const Measurement& run) {
  const double size = run.size.value();
  const double further = run.replication_factor - 1;
  return {1, size, further, further * size};
}

ServiceTime time_from(const Eigen::Vector4d& parts) {
  return {Seconds(parts[0]), SecondsPerByte(parts[1]), Seconds(parts[2]), SecondsPerByte(parts[3])};
}

/// One of the three limits: where it is kept, and the rate at which a run sends through it.
struct Limit {
  ServiceTime Limits::*time;
  Rate (*flow)(const Measurement&);

  [[nodiscard]] double share(const Limits& limits, const Measurement& run) const {
    return flow(run) * (limits.*time).of(run.size, run.replication_factor);
  }

  /// Takes it that this limit is fully used in each of `runs`. Without any, nothing changes.
  void fit(Limits& limits, const Runs& runs) const {
    if (runs.empty()) return;
    MatrixXd terms(std::ssize(runs), 4);
    for (Index i = 0; i < terms.rows(); ++i) {
      terms.row(i) = terms_of(runs[i]) * flow(runs[i]).value();
    }
    limits.*time = time_from(fit_non_negative(terms));
  }
};

constexpr Limit ring{&Limits::ring, [](const Measurement& run) { return run.rate * run.streams; }};
constexpr Limit partition{&Limits::partition, [](const Measurement& run) { return run.rate; }};
constexpr Limit stream{&Limits::stream,
                       [](const Measurement& run) { return run.rate / run.substreams; }};

/// Starts from the runs that lean hardest on the limit, less those that an earlier one explains.
void start_fit(const Limit& limit, Limits& limits, const Runs& hardest) {
  const Runs unexplained = those(
      hardest, [&](const Measurement& run) { return run.rate / highest_rate(limits, run) < 0.95; });
  limit.fit(limits, unexplained.size() >= 2 ? unexplained : hardest);
}

EachLimit<ServiceTime> fit_each_limit(std::span<const Measurement> runs, int clients, int nodes) {
  using Terms = Eigen::Array<double, std::tuple_size_v<EachLimit<double>>, 4>;
  // With a second for each message, a share is the rate that passes through its limit.
  const ServiceTime second{seconds(1)};
  const Model unit_times{.limits = Limits{second, second, second},
                         .hosts = HostLimits{second, second, second, clients, nodes}};
  std::vector<Terms> terms;
  Terms largest = Terms::Zero();
  for (const Measurement& run : runs) {
    const Store store{unit_times, run.replication_factor, run.placements};
    Eigen::Array<double, Terms::RowsAtCompileTime, 1> flows = decltype(flows)::Zero();
    for (const auto& one : shares_of(store, run.demands(), indices(run.streams))) {
      flows = flows.max(decltype(flows)::Map(one.data()));
    }
    terms.emplace_back(flows.matrix() * terms_of(run));
    largest = largest.max(terms.back());
  }

  // Multiplicative updates keep every term positive. They start with each limit half used at most,
  // and lean towards times that do not depend on replication.
  Terms x = (largest > 0).select(0.5 / largest, 0);
  x.rightCols(2) *= 0.1;
  for (int round = 0; round < 3000; ++round) {
    Terms wanted = Terms::Zero();
    Terms reached = Terms::Zero();
    for (const Terms& run : terms) {
      const auto shares = (run * x).rowwise().sum().eval();
      const double used = std::pow(shares.pow(norm_order).sum(), 1 / norm_order);
      const Terms slopes = run.colwise() * (shares / used).pow(norm_order - 1);
      wanted += slopes;
      reached += slopes * used;
    }
    x *= (reached > 0).select((wanted / reached).sqrt(), 1);
  }
  const auto time = [&](Index limit) { return time_from(x.row(limit).transpose()); };
  return {time(0), time(1), time(2), time(3), time(4), time(5)};
}

}  // namespace

RegressionFit fit_regression(std::span<const Measurement> runs) {
  const Runs whole = those(runs, std::not_fn(is_split));
  const Index n = std::ssize(whole);
  MatrixXd variables(n, 4);
  VectorXd log_rate(n);
  for (Index i = 0; i < n; ++i) {
    variables.row(i) << whole[i].streams, std::log(whole[i].size.value()),
        whole[i].replication_factor, 1;
    log_rate[i] = std::log(whole[i].rate.value());
  }
  std::vector<Index> varied;
  for (Index i = 0; i < 3 && n > 0; ++i) {
    if (variables.col(i).minCoeff() < variables.col(i).maxCoeff()) varied.push_back(i);
  }
  varied.push_back(3);

  const MatrixXd x = variables(Eigen::all, varied);
  if (x.cols() == 1) throw std::invalid_argument("the runs must vary streams, size or replication");
  if (n <= x.cols()) throw std::invalid_argument("there must be more runs than coefficients");
  const auto decomposition = x.colPivHouseholderQr();
  if (decomposition.rank() < x.cols()) {
    throw std::invalid_argument("streams, size and replication must vary independently");
  }

  const VectorXd theta = decomposition.solve(log_rate);
  const MatrixXd pseudo_inverse = decomposition.solve(MatrixXd::Identity(n, n));
  const double unexplained = (log_rate - x * theta).squaredNorm();
  const double total = (log_rate.array() - log_rate.mean()).matrix().squaredNorm();
  const auto freedom = static_cast<double>(n - x.cols());
  const auto slopes = static_cast<double>(x.cols() - 1);
  const double variance = unexplained / freedom;

  RegressionFit fit;
  for (Index i = 0; i < x.cols(); ++i) {
    const double error = std::sqrt(variance * pseudo_inverse.row(i).squaredNorm());
    fit.coefficients[varied[i]] = {
        .value = theta[i],
        .standard_error = error,
        .p_value = std::min(
            1.0, 2 * upper_tail(boost::math::students_t(freedom), std::abs(theta[i]) / error))};
  }
  fit.r_squared = total > 0 ? 1 - unexplained / total : 0;
  fit.p_value =
      upper_tail(boost::math::fisher_f(slopes, freedom), (total - unexplained) / slopes / variance);

  const std::optional<double> sigma = measure_sigma(runs);
  fit.sigma_measured = sigma.has_value();
  fit.regression = {.streams = fit.coefficients[0].value,
                    .log_size = fit.coefficients[1].value,
                    .replication = fit.coefficients[2].value,
                    .intercept = fit.coefficients[3].value,
                    .sigma = sigma.value_or(Regression().sigma)};
  return fit;
}

Limits fit_limits(std::span<const Measurement> runs, double sigma) {
  const auto [fewest, most] = std::ranges::minmax(runs, {}, &Measurement::streams);
  const auto unsplit_with = [&](int streams) {
    return those(runs,
                 [&](const Measurement& run) { return run.streams == streams && !is_split(run); });
  };
  const int substreams = std::ranges::max(runs, {}, &Measurement::substreams).substreams;
  const Runs most_split = those(
      runs, [&](const Measurement& run) { return is_split(run) && run.substreams == substreams; });

  Limits limits;
  ring.fit(limits, unsplit_with(most.streams));
  start_fit(partition, limits, most_split);
  start_fit(stream, limits, unsplit_with(fewest.streams));

  // Each run goes to the limit that is tightest in it, and each limit is fitted to its own runs.
  for (int round = 0; round < 20; ++round) {
    Limits next = limits;
    for (const Limit& limit : {ring, stream, partition}) {
      limit.fit(next, those(runs, [&](const Measurement& run) {
                  return limit.share(limits, run) >= run.rate / highest_rate(limits, run) - 1e-12;
                }));
    }
    if (misfit(runs, next) >= misfit(runs, limits)) break;
    limits = next;
  }

  if (most_split.empty()) limits.partition = limits.ring * (1 / sigma);
  return limits;
}

Rate highest_rate(const Limits& limits, const Measurement& run,
                  const std::optional<HostLimits>& hosts) {
  const Store store{{.limits = limits, .hosts = hosts}, run.replication_factor, run.placements};
  return run.rate / use_of(store, run.demands()).highest();
}

double misfit(std::span<const Measurement> runs, const Limits& limits,
              const std::optional<HostLimits>& hosts) {
  double sum = 0;
  for (const Measurement& run : runs) {
    sum += std::pow(run.rate / highest_rate(limits, run, hosts) - 1, 2);
  }
  return std::sqrt(sum / static_cast<double>(runs.size()));
}

std::pair<Limits, HostLimits> fit_with_hosts(std::span<const Measurement> runs, int clients,
                                             int nodes) {
  EachLimit<ServiceTime> times = fit_each_limit(runs, clients, nodes);
  for (int factor = 1;; ++factor) {
    const Runs alike =
        those(runs, [=](const Measurement& run) { return run.replication_factor == factor; });
    if (alike.empty()) break;
    const EachLimit<ServiceTime> own = fit_each_limit(alike, clients, nodes);
    for (std::size_t i = 0; i < own.size(); ++i) {
      const Seconds fixed = own[i].of(Bytes(), factor);
      times[i].by_replication.push_back({fixed, (own[i].of(Bytes(1), factor) - fixed) / Bytes(1)});
    }
  }
  const auto& [of_stream, of_row, of_ring, client, replica, coordinator] = times;
  return {{of_stream, of_row, of_ring}, {client, replica, coordinator, clients, nodes}};
}

}  // namespace spillway::arion
