#include "spillway/models/disco/change_detector.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace spillway::disco {
namespace {

using compression::Counts;

constexpr int values_before_testing = 3;
constexpr int values_to_learn = 30;
// In standard deviations of the noise.
constexpr double slack = 1;
constexpr double limit = 5;
// So that no lone outlier, such as a pause, raises the alarm.
constexpr double largest_step = 3;

struct Signal {
  std::string_view name;
  double tolerance;  ///< Of its logarithm.
  double (*read)(const Counts& counts, Seconds duration);
  Cusum::Alarm alarm = Cusum::Alarm::either_way;
};

double transit_per_byte(const Counts& edge, Seconds /*duration*/) {
  return (edge.transit / edge.sent).value();
}

constexpr std::array<Signal, 6> signals = {{
    // With one added, an edge that falls silent still has a logarithm.
    {"throughput", 0.06,
     [](const Counts& edge, Seconds duration) { return (edge.tuples + 1) / duration.value(); }},
    {"transit time", 0.3, transit_per_byte, Cusum::Alarm::on_a_fall},
    // A modest rise is only a queue that has moved. A steep one is a full link, which the
    // throughput of a bursty source can hide.
    {"transit time", 1.5, transit_per_byte},
    {"execute time", 0.15,
     [](const Counts& edge, Seconds) { return edge.execute.value() / edge.tuples; }},
    {"tuple size", 0.15,
     [](const Counts& edge, Seconds) { return edge.raw.value() / edge.tuples; }},
    {"compression ratio", 0.15, [](const Counts& edge, Seconds) { return edge.raw / edge.sent; }},
}};

}  // namespace

bool Cusum::add(double value) {
  const int seen = learnt_.count();
  // Learning from a change would pass it off as noise, so it waits while one is suspected.
  bool suspect = std::max(above_, below_) > 0;
  if (seen >= values_before_testing) {
    // Noise that was judged from few values may be well above its estimate.
    const double noise = std::max(learnt_.deviation() * (1 + 4.0 / seen), tolerance_);
    const double score = (value - learnt_.mean()) / noise;
    above_ = std::max(0.0, above_ + std::min(score - slack, largest_step));
    below_ = std::max(0.0, below_ + std::min(-score - slack, largest_step));
    suspect |= std::abs(score) > slack + largest_step;
  }
  if (!suspect && seen < values_to_learn) learnt_.add(value);
  return below_ > limit || (alarm_ == Alarm::either_way && above_ > limit);
}

ChangeDetector::ChangeDetector(std::size_t edges) : edges_(edges) {
  for (std::vector<Cusum>& edge : edges_) {
    for (const Signal& signal : signals) edge.emplace_back(signal.tolerance, signal.alarm);
  }
}

std::optional<ChangeDetector::Change> ChangeDetector::add(const compression::Report& report) {
  std::optional<Change> first;
  for (std::size_t edge = 0; edge < edges_.size(); ++edge) {
    for (std::size_t i = 0; i < signals.size(); ++i) {
      const double value = std::log(signals[i].read(report.edges[edge], report.duration));
      Cusum& cusum = edges_[edge][i];
      if (std::isfinite(value) && cusum.add(value) && !first) {
        first = {edge, signals[i].name, std::exp(value - cusum.level())};
      }
    }
  }
  return first;
}

}  // namespace spillway::disco
