#include <cmath>

#include "spillway/analysis/studies/arion/train.hpp"

namespace spillway::arion {

Named<Coefficient> Training::coefficients() const {
  const auto& [streams, log_size, replication, intercept] = fit.coefficients;
  return {{"streams", streams},
          {"log_size", log_size},
          {"replication", replication},
          {"intercept", intercept}};
}

std::vector<FittedRun> Training::fitted_runs() const {
  std::vector<FittedRun> fitted;
  for (const Measurement& run : runs) {
    const Rate by_equation =
        fit.regression.predicted_rate(run.streams, run.size, run.replication_factor);
    const bool in_equation = run.substreams == 1 && fitted.size() < regressed;
    fitted.push_back({run, in_equation ? std::log(run.rate / by_equation) : no_value,
                      std::log(run.rate / highest_rate(limits, run, hosts))});
  }
  return fitted;
}

static void declare(Fields& fields, Coefficient& term) {
  fields.add("value", term.value, "The fitted value.");
  fields.add("standard_error", term.standard_error, "Null if the runs do not vary its variable.");
  fields.add("p_value", term.p_value, "Null if the runs do not vary its variable.");
}

static void declare(Fields& fields, ServiceTime::AtOneFactor& time) {
  fields.add("per_message_s", time.per_message, "Time per message.");
  fields.add("per_byte_s", time.per_byte, "Time per byte.", Unit::seconds);
}

static void declare(Fields& fields, ServiceTime& time) {
  fields.add("per_message_s", time.per_message, "Time per message.");
  fields.add("per_byte_s", time.per_byte, "Time per byte.", Unit::seconds);
  fields.add("per_replica_s", time.per_replica, "Time per replica after the first.");
  fields.add("per_replica_byte_s", time.per_replica_byte, "The same per byte.", Unit::seconds);
  fields.add("by_replication", time.by_replication,
             "For 1, 2, … replicas, in place of the others.");
}

static void declare(Fields& fields, Limits& limits) {
  fields.add("stream", limits.stream, "The limit of one client.");
  fields.add("partition", limits.partition, "The limit of one row.");
  fields.add("ring", limits.ring, "The limit that all streams share.");
}

static void declare(Fields& fields, HostLimits& hosts) {
  fields.add("client", hosts.client, "The limit of a client host.");
  fields.add("replica", hosts.replica, "The limit of a row's least busy replica.");
  fields.add("coordinator", hosts.coordinator, "The limit of a row's busiest replica.");
  fields.add("clients", hosts.clients, "The client hosts in training.");
  fields.add("nodes", hosts.nodes, "The store's hosts in training.");
}

static void declare(Fields& fields, FittedRun& run) {
  fields.add("streams", run.streams, "The number of equal streams.");
  fields.add("size_bytes", run.size, "The size of a message.");
  fields.add("replication", run.replication_factor, "The replication factor.");
  fields.add("substreams", run.substreams, "The substreams of each stream.");
  fields.add("rate_per_s", run.rate, "The highest loss-free rate of each stream.");
  fields.add("residual", run.residual,
             "ln(rate / Eq. 1's rate). Null if Eq. 1 was not fitted to it.");
  fields.add("limits_residual", run.limits_residual, "ln(rate / the limits' rate).");
}

void declare(Fields& fields, Training& training) {
  Named<Coefficient> coefficients = training.coefficients();
  Named<Tree> sigma{{"value", to_tree(training.fit.regression.sigma)},
                    {"measured", to_tree(training.fit.sigma_measured)}};
  std::vector<FittedRun> runs = training.fitted_runs();
  fields.format(1);
  fields.add("coefficients", coefficients, "The terms of Eq. 1.");
  fields.add("r_squared", training.fit.r_squared, "The R² of Eq. 1.");
  fields.add("p_value", training.fit.p_value, "Of the F test of Eq. 1.");
  fields.add("sigma", sigma, "The σ of Eq. 2, which is the paper's unless `measured`.");
  fields.add("limits", training.limits, "The adaptive policy's model.");
  fields.add_if_any("hosts", training.hosts, "Its further limits, if placement matters.");
  fields.add("runs", runs, "The runs that were fitted.");
}

}  // namespace spillway::arion
