#include "spillway/sim/control/monitor_link.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <utility>

namespace spillway::control {
namespace {

// About what the numbers in a TaskCounts or a Plan take.
constexpr Bytes message_size{128};

/// Leaves the monitor only to form reports. The policy hears them through the loop.
class NoPolicy final : public compression::Controller {
 public:
  compression::Response start() override { return {}; }
  compression::Response on_report(const compression::Report& /*report*/) override { return {}; }
};

compression::Detections detections_in(const storm::Parcel& batch) {
  compression::Detections detections;
  for (const storm::Tuple& tuple : batch.tuples) {
    const codec::Verdict verdict = tuple.sent->verdict;
    if (verdict == codec::Verdict::true_positive) ++detections.true_positives;
    if (verdict == codec::Verdict::true_negative) ++detections.true_negatives;
    if (verdict == codec::Verdict::false_positive) ++detections.false_positives;
    if (verdict == codec::Verdict::false_negative) ++detections.false_negatives;
  }
  return detections;
}

}  // namespace

compression::Topology as_submitted(const storm::Cluster& cluster) {
  compression::Topology submitted{.codec = cluster.spec().codec};
  const storm::Topology& topology = cluster.topology();
  for (const storm::Edge& edge : topology.edges) {
    const auto& from = topology.components[edge.from];
    const auto& to = topology.components[edge.to];
    submitted.edges.push_back({from.name, to.name, from.parallelism, to.parallelism});
  }
  return submitted;
}

MonitorLink::MonitorLink(storm::Cluster& cluster, Loop& loop, const compression::Settings& settings)
    : cluster_(cluster),
      calendar_(cluster.engine().calendar()),
      loop_(loop),
      nimbus_(cluster.nimbus() != nullptr ? *cluster.nimbus() : *cluster.hosts().front()),
      codecs_(settings.codecs),
      weight_(settings.weight),
      monitor_(settings, as_submitted(cluster), std::make_unique<NoPolicy>()) {
  for (const std::string& codec :
       {std::string("none"), cluster.spec().codec, settings.threshold.codec}) {
    if (std::ranges::count(codecs_, codec) == 0) codecs_.push_back(codec);
  }
  for (storm::Worker& worker : cluster.workers()) worker.adopt(monitor_.plan());
  cluster.set_observer(*this);
}

void MonitorLink::processed(storm::Executor& executor, const storm::Parcel& batch,
                            Seconds decompress_time, Seconds execute_time) {
  const compression::Counts counts{.batches = 1,
                                   .tuples = static_cast<double>(batch.tuples.size()),
                                   .detections = detections_in(batch),
                                   .raw = batch.remote ? batch.raw : Bytes(),
                                   .sent = batch.remote ? batch.sent : Bytes(),
                                   .compress = batch.compress_time,
                                   .transit = batch.arrived_at - batch.ready_at,
                                   .decompress = decompress_time,
                                   .execute = execute_time,
                                   .queued = static_cast<double>(executor.inbox().length())};
  detections_ += counts.detections;
  tuples_ += counts.tuples;
  cluster_.engine().send(
      executor.worker().host(), nimbus_, message_size,
      [this, sent = disco::TaskCounts{batch.edge, batch.plan, counts}] { receive(sent); });
}

void MonitorLink::receive(const disco::TaskCounts& counts) {
  std::optional<compression::Report> report = monitor_.receive(calendar_.now(), counts).report;
  if (!report) return;
  rounds_.note(*report);
  throughputs_.push_back(report->throughput());
  const Seconds time = report->time;
  loop_.deliver({.cause = Cause::report, .measured_at = time, .report = std::move(report)});
}

void MonitorLink::describe(Setup& setup) const {
  setup.codecs = codecs_;
  setup.edges = as_submitted(cluster_).edges;
}

void MonitorLink::obey(const Orders& orders) {
  rounds_.note(orders.decisions, calendar_.now(), tuples_);
  if (!monitor_.apply(orders.codecs)) return;
  const auto plan = std::make_shared<const disco::Plan>(monitor_.plan());
  for (storm::Worker& worker : cluster_.workers()) {
    if (calendar_.now() == Seconds()) {
      worker.adopt(*plan);  // It is submitted with the topology.
    } else {
      cluster_.engine().send(nimbus_, worker.host(), message_size,
                             [&worker, plan] { worker.adopt(*plan); });
    }
  }
}

std::span<const ColumnOf<MonitorLink>> MonitorLink::columns() {
  static const auto all = std::to_array<ColumnOf<MonitorLink>>({
      {Column::total("disco_judged_per_s", "Frames that the detector judged."),
       [](MonitorLink& it) { return it.detections_.judged(); }},
      {Column::total("disco_misjudged_per_s", "Frames judged otherwise than their originals."),
       [](MonitorLink& it) {
         return it.detections_.false_positives + it.detections_.false_negatives;
       }},
  });
  return all;
}

/// The best is the 90th percentile of the reports, since the very highest is mostly luck.
double MonitorLink::share_of_best_throughput() const {
  if (throughputs_.empty()) return no_value;
  std::vector<Rate> rates = throughputs_;
  const auto best = rates.begin() + std::ssize(rates) * 9 / 10;
  std::ranges::nth_element(rates, best, std::less<>());
  return std::min(tuples_ / calendar_.now() / *best, 1.0);
}

DiscoResults MonitorLink::results(const compression::Controller& policy,
                                  std::optional<double> share_of_load) const {
  const disco::RoundAccount::Totals spent = rounds_.totals(calendar_.now(), tuples_);
  const double throughput = share_of_load ? *share_of_load : share_of_best_throughput();
  return {.codec = policy.chosen().value_or(monitor_.chosen()),
          .profilings = policy.profilings(),
          .accuracy = detections_.accuracy(),
          .false_positives = std::llround(detections_.false_positives),
          .false_negatives = std::llround(detections_.false_negatives),
          .utility = weight_ * throughput + (1 - weight_) * detections_.accuracy(),
          .profiling_time = spent.profiling,
          .time_lost = spent.lost};
}

}  // namespace spillway::control
