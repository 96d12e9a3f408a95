// From the counts of Storm's UI to rates, selectivities and skews.

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include "spillway/analysis/import/storm_ui.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/models/storm/grouping.hpp"

namespace spillway {
namespace {

constexpr int skewed_keys = 1000;
/// Storm counts one tuple in twenty by default, so smaller totals say little.
constexpr double tuples_a_sample = 20;

/// The UI rounds each mean latency to a microsecond.
constexpr double rounding_ms = 0.0005;
/// Each sum of latencies, and the count that it is over.
constexpr std::array latency_sums{std::pair{"execute_ms", "executed"},
                                  std::pair{"process_ms", "acked"},
                                  std::pair{"complete_ms", "acked"}};

double mean_ms(const UiCounts& counts, const char* sum, const char* count) {
  return counts[count] > 0 ? counts[sum] / counts[count] : 0;
}

/// The rounding of two lifetime means is multiplied by the lifetime's tuples, so in an old topology
/// their difference says little. The latest window's mean is taken, unless that rules it out.
UiCounts counts_between(const UiCounts& first, const UiCounts& last, const UiCounts& latest) {
  UiCounts between{.time = last.time - first.time, .since_start = false};
  for (const auto& [name, total] : last.totals)
    between.totals[name] = std::max(0.0, total - first[name]);
  for (const auto& [sum, count] : latency_sums) {
    const double doubt = rounding_ms * (first[count] + last[count]);
    const double likely = mean_ms(latest[count] > 0 ? latest : last, sum, count) * between[count];
    const double difference = last[sum] - first[sum];
    between.totals[sum] =
        std::max(0.0, std::abs(likely - difference) <= doubt ? likely : difference);
  }
  return between;
}

/// Lifetime counts, over the time that they would take at the rate of a later window. `whole` is
/// the lifetime of which that window is a part.
UiCounts at_recent_pace(UiCounts counts, const UiCounts& recent, const UiCounts& whole) {
  for (const char* name : {"executed", "acked", "emitted"}) {
    if (recent[name] <= 0 || whole[name] <= 0) continue;
    counts.time = counts.time * (whole[name] / whole.time / (recent[name] / recent.time));
    counts.since_start = false;
    break;
  }
  for (const auto& [sum, count] : latency_sums) {
    if (recent[sum] > 0 && counts[sum] > 0)
      counts.totals[sum] = mean_ms(recent, sum, count) * counts[count];
  }
  return counts;
}

/// Between the first snapshot and the last, or else since the start.
std::optional<UiCounts> span_of(std::vector<UiCounts> snapshots,
                                const std::optional<UiCounts>& recent) {
  if (snapshots.empty()) return std::nullopt;
  // Of two at one time, the one with more figures is the one without `?sys=true`.
  const auto age = [](const UiCounts& counts) {
    return std::pair(counts.time, counts.totals.size());
  };
  const UiCounts last = std::ranges::max(snapshots, {}, age);
  std::erase_if(snapshots, [&](const UiCounts& other) {
    return !other.since_start || other.time + seconds(1) > last.time ||
           other.totals.contains("emitted") != last.totals.contains("emitted") ||
           other["acked"] > last["acked"] || other["executed"] > last["executed"];
  });
  if (last.time <= Seconds()) return std::nullopt;
  if (snapshots.empty() || !last.since_start) return last;
  return counts_between(std::ranges::min(snapshots, {}, age), last, recent.value_or(last));
}

/// The share of the tuples that the busiest of so many executors gets, from Zipf keys.
double hottest_share(double exponent, int executors) {
  const auto grouper = storm::make_grouper(
      storm::Grouping::fields, {std::vector(executors, storm::Scope::worker)}, {0, "skew"});
  std::vector<double> shares(executors);
  double total = 0;
  for (int key = 0; key < skewed_keys; ++key) {
    const double weight = std::pow(key + 1, -exponent);
    shares[grouper->choose(key, {}).front()] += weight;
    total += weight;
  }
  return std::ranges::max(shares) / total;
}

/// Empty if the executors are as even as chance leaves them.
std::string keys_for_skew(const UiCounts& counts, int executors) {
  double most = 0;
  double total = 0;
  for (const auto& [name, executed] : counts.totals) {
    if (!name.starts_with("executor ")) continue;
    most = std::max(most, executed);
    total += executed;
  }
  const double even = total / executors;
  if (executors < 2 || executors > 10'000 ||
      most <= 1.05 * even + 3 * std::sqrt(even * tuples_a_sample))
    return "";
  double best = 0;
  double least_gap = HUGE_VAL;
  for (int step = 0; step <= 160; ++step) {
    const double gap = std::abs(hottest_share(step * 0.05, executors) - most / total);
    if (gap < least_gap) std::tie(best, least_gap) = std::pair(step * 0.05, gap);
  }
  return fmt::format("{{zipf: {{count: {}, exponent: {}}}}}", skewed_keys, rounded_text(best));
}

class Figures {
 public:
  ImportedTopology topology;

  Figures(const StormUi& ui, Draft& draft) : topology(ui.topology), ui_(ui), draft_(draft) {
    for (const bool spouts : {true, false}) {
      for (const auto& [id, seen] : ui.components) {
        if (seen.is_spout == spouts) add(id, seen);
      }
    }
    for (std::size_t i = 0; i < ids_.size(); ++i) connect(i);
    walk_from_spouts(topology.components);
    for (std::size_t i = 0; i < ids_.size(); ++i) measure(i);
    observe();
  }

 private:
  [[nodiscard]] const StormUi::Component& seen(std::size_t index) const {
    return ui_.components.at(ids_[index]);
  }

  void add(const std::string& id, const StormUi::Component& seen) {
    ImportedComponent& component = add_component(topology.components, id, seen.where, draft_);
    component.is_spout = seen.is_spout;
    component.parallelism = std::max(seen.executors, 1);
    component.tasks = std::max(seen.tasks, component.parallelism);
    ids_.push_back(id);
    // A page that was saved twice gives a present rate, which beats more detail.
    const std::optional<UiCounts> own = span_of(seen.on_own_page, seen.recent);
    const std::optional<UiCounts> listed =
        span_of(seen.on_topology_page, seen.recent || !seen.is_spout ? seen.recent : ui_.recent);
    std::optional<UiCounts> counts =
        own && (!own->since_start || !listed || listed->since_start) ? own : listed;
    if (counts && counts->since_start && counts->time > recent_window) {
      if (seen.recent && !seen.recent->since_start) {
        counts = at_recent_pace(*counts, *seen.recent, *counts);
      } else if (ui_.recent && ui_.all_time && !ui_.recent->since_start) {
        counts = at_recent_pace(*counts, *ui_.recent, *ui_.all_time);
      }
    }
    counts_.push_back(counts);
    own_counts_.push_back(own);
  }

  void connect(std::size_t index) {
    ImportedComponent& bolt = topology.components[index];
    if (bolt.is_spout) return;
    for (const auto& [from, stream, grouping] : seen(index).inputs) {
      const auto sender = std::ranges::find(ids_, from);
      if (sender == ids_.end())
        throw BadInput(bolt.where,
                       "takes a stream from " + in_quotes(from) + ", which no file lists");
      ImportedComponent::Input input{static_cast<std::size_t>(sender - ids_.begin()),
                                     usable_name(stream), grouping, "", bolt.where};
      std::ranges::replace(input.grouping, '-', '_');
      if (std::ranges::count(storm::grouping_names, input.grouping) == 0) {
        input.grouping = grouping.starts_with("custom") ? "fields" : "shuffle";
        input.remark =
            grouping.empty()
                ? "the grouping is taken as shuffle; save `visualization` for the real one"
                : fmt::format("the grouping {} is approximated as {}", in_quotes(grouping),
                              input.grouping);
        draft_.warn(bolt.where, input.remark);
      }
      bolt.inputs.push_back(std::move(input));
    }
  }

  /// How many tasks get each tuple of a stream.
  [[nodiscard]] double copies_of(std::size_t from, const std::string& stream) const {
    double copies = 0;
    for (const ImportedComponent& bolt : topology.components) {
      for (const ImportedComponent::Input& input : bolt.inputs) {
        if (input.from == from && input.stream == stream)
          copies += input.grouping == "all" ? bolt.tasks : 1;
      }
    }
    return copies;
  }

  /// The tuples of each stream, in the counts that `measure` uses.
  [[nodiscard]] std::map<std::string, double> emitted_by(std::size_t index) const {
    const UiCounts& counts = *counts_[index];
    std::map<std::string, double> emitted;
    for (const auto& [name, total] : counts.totals) {
      if (name.starts_with("stream ") && !name.starts_with("stream __"))
        emitted[usable_name(name.substr(name.find(' ') + 1))] = total;
    }
    if (!emitted.empty() || !counts.totals.contains("emitted")) return emitted;

    const auto& outputs = topology.components[index].outputs;
    if (outputs.size() <= 1)
      return {{outputs.empty() ? "default" : outputs.begin()->first, counts["emitted"]}};
    double sum = 0;
    for (const auto& [stream, transferred] : seen(index).transferred) {
      const std::string name = usable_name(stream);
      if (outputs.contains(name)) sum += emitted[name] = transferred / copies_of(index, name);
    }
    for (auto& [stream, tuples] : emitted) tuples *= counts["emitted"] / std::max(sum, 1.0);
    return emitted;
  }

  void measure(std::size_t index) {
    ImportedComponent& component = topology.components[index];
    if (!counts_[index]) return;
    const UiCounts& counts = *counts_[index];
    const std::map<std::string, double> emitted = emitted_by(index);
    double taken = counts["executed"];
    if (component.is_spout) {
      taken = emitted.empty() ? counts["acked"] + counts["failed"] : 0;
      for (const auto& [stream, tuples] : emitted) taken = std::max(taken, tuples);
    }
    if (taken <= 0) return draft_.warn(component.where, "was idle, so its figures are assumed");
    component.rate = taken / counts.time;
    for (auto& [stream, output] : component.outputs) {
      if (!emitted.empty())
        output.selectivity = emitted.contains(stream) ? emitted.at(stream) / taken : 0;
    }
    if (emitted.empty() && !component.outputs.empty() && !component.is_spout) {
      draft_.warn(component.where,
                  "its selectivity is taken as 1; save the pages without `?sys=true`, and its own");
    }
    component.is_spout ? check_spout(component, counts) : measure_bolt(index, counts);
  }

  void measure_bolt(std::size_t index, const UiCounts& counts) {
    ImportedComponent& bolt = topology.components[index];
    bolt.execute_latency = milliseconds(counts["execute_ms"] / counts["executed"]);
    if (counts["acked"] > 0)
      bolt.process_latency = milliseconds(counts["process_ms"] / counts["acked"]);
    check_bolt(bolt, seen(index));
    for (const ImportedComponent::Input& input : bolt.inputs) {
      if (input.grouping != "fields" || input.feeds_back || bolt.parallelism < 2) continue;
      if (!own_counts_[index])
        return draft_.warn(bolt.where,
                           "its keys are taken as even; save its own page for their skew");
      topology.components[input.from].outputs[input.stream].keys =
          keys_for_skew(*own_counts_[index], bolt.parallelism);
    }
  }

  /// Capacity is the share of the last ten minutes for which the busiest executor was executing.
  void check_bolt(const ImportedComponent& bolt, const StormUi::Component& seen) {
    const Seconds longest_page = std::ranges::max(ui_.uptimes);
    if (longest_page <= recent_window) return;
    if (!seen.recent) {
      draft_.warn(bolt.where,
                  "its latency may be a mean over its worker's life; for the present "
                  "one, save its own page too");
    }
    constexpr double leeway = 2;
    const double busy_executors = *bolt.rate * *bolt.execute_latency;
    if (seen.capacity * tuples_a_sample < 1 ||
        (busy_executors * leeway > seen.capacity &&
         busy_executors < leeway * seen.capacity * bolt.parallelism))
      return;
    draft_.warn(
        bolt.where,
        fmt::format("its rate and latency keep its executors {} busy, but its capacity is "
                    "{}; save the pages twice, some minutes apart",
                    percent(busy_executors / bolt.parallelism), rounded_text(seen.capacity)));
  }

  void check_spout(const ImportedComponent& spout, const UiCounts& counts) {
    if (counts.since_start) {
      draft_.warn(
          spout.where,
          "its rate is the mean since its worker started; save the pages twice, some minutes "
          "apart, for the present one");
    }
    if (counts["failed"] > 0.01 * counts["acked"])
      draft_.warn(spout.where, "some of its tuples failed, so its rate includes their replays");
  }

  void observe() {
    double acked = 0;
    double complete_ms = 0;
    for (std::size_t i = 0; i < ids_.size(); ++i) {
      if (seen(i).capacity > 0.9) {
        draft_.warn(
            seen(i).where,
            fmt::format("its capacity is {}, so more may be on offer than the spouts' rates",
                        rounded_text(seen(i).capacity)));
      }
      if (!seen(i).is_spout || !counts_[i]) continue;
      acked += (*counts_[i])["acked"];
      complete_ms += (*counts_[i])["complete_ms"];
    }
    if (complete_ms > 0 && acked > 0) draft_.observe("complete_latency_ms", complete_ms / acked);
  }

  const StormUi& ui_;
  Draft& draft_;
  std::vector<std::string> ids_;
  std::vector<std::optional<UiCounts>> counts_;
  std::vector<std::optional<UiCounts>> own_counts_;
};

}  // namespace

ImportedTopology measured_topology(const StormUi& ui, Draft& draft) {
  if (ui.topology.file.empty())
    throw BadInput({}, "none of the files is the topology's own page, /api/v1/topology/ID");
  const auto lacks_edges = [](const auto& entry) {
    return entry.second.is_spout || entry.second.inputs.empty();
  };
  const auto is_spout = [](const auto& entry) { return entry.second.is_spout; };
  if (std::ranges::all_of(ui.components, lacks_edges) &&
      !std::ranges::all_of(ui.components, is_spout)) {
    throw BadInput(
        {.file = ui.topology.file},
        "does not say how the components connect; add /api/v1/topology/ID/visualization");
  }
  return Figures(ui, draft).topology;
}

}  // namespace spillway
