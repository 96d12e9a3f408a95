#include "spillway/models/disco/trial.hpp"

#include <algorithm>
#include <cmath>

#include "spillway/models/disco/monitor.hpp"

namespace spillway::disco {

using namespace compression;

std::string label(const Assignment& codecs) {
  std::vector<Choice> choices;
  for (const std::string& codec : codecs) choices.push_back({.codec = codec});
  return describe(choices);
}

void merge(Report& sum, const Report& more) {
  sum.time = more.time;
  sum.duration += more.duration;
  sum.codec = more.codec;
  sum.total += more.total;
  sum.edges.resize(more.edges.size());
  for (std::size_t edge = 0; edge < more.edges.size(); ++edge) sum.edges[edge] += more.edges[edge];
}

/// A batch's mean time from its sender's codec to the end of its receiver's work.
static Seconds journey(const Counts& counts) {
  if (counts.batches == 0) return {};
  const Seconds service = counts.decompress + counts.execute;
  const Seconds queueing = service * (counts.queued / counts.tuples);
  return (counts.compress + counts.transit + queueing + service) / counts.batches;
}

bool is_substantial(const Report& report) {
  constexpr double fewest_batches = 10;
  constexpr double fewest_tuples = 40;
  const Counts& total = report.total;
  if (total.batches < fewest_batches || total.tuples < fewest_tuples) return false;
  return std::ranges::all_of(report.edges,
                             [&](const Counts& edge) { return report.duration >= journey(edge); });
}

void Trial::add(const Report& report) {
  reports_.push_back(report);
  merge(sum_, report);
  pace_.add(std::log(report.throughput().value()));
}

}  // namespace spillway::disco
