#include "spillway/sim/run/details.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "spillway/sim/judge/evidence.hpp"
#include "spillway/sim/workload/slowest.hpp"

namespace spillway {
namespace {

constexpr std::size_t most_resources_followed = 20;
constexpr std::size_t most_of_one_sort = 4;
constexpr std::size_t most_stretches = 60;

/// Turns a trail into steps that follow each other without a gap.
class StepList {
 public:
  explicit StepList(const Slowest::Kept& kept) : skipped_(kept.skipped_before) {
    const std::vector<const Trail::Step*> trail = oldest_first(kept.journey.trail());
    reached_ = trail.front()->end - kept.journey.spent(Phase::source_backlog);
    add("source's backlog", {kept.source}, trail.front()->end);
    for (std::size_t i = 0; i < trail.size(); ++i) {
      add(trail[i]->what, trail[i]->where, trail[i]->end);
      if (!trail[i]->detour || i + 1 == trail.size()) continue;
      for (const Trail::Step* inner : oldest_first(trail[i]->detour->trail))
        add(inner->what, inner->where, std::min(inner->end, trail[i + 1]->end));
    }
  }

  std::vector<TracedStep> steps;

 private:
  static std::vector<const Trail::Step*> oldest_first(const Trail& trail) {
    std::vector<const Trail::Step*> all;
    for (const Trail::Step* step = trail.last(); step != nullptr; step = step->before.get())
      all.push_back(step);
    std::ranges::reverse(all);
    return all;
  }

  /// The time for which its process stood still becomes a step of its own.
  void add(const char* what, const Place& where, Seconds end) {
    if (where.name == nullptr) return;
    if (where.pauses != nullptr) {
      auto pause =
          std::ranges::upper_bound(*where.pauses, reached_, {}, &PauseLog::value_type::second);
      for (; pause != where.pauses->end() && pause->first < end; ++pause) {
        extend_to(pause->first, what, *where.name);
        extend_to(std::min(pause->second, end), "JVM pause", *where.name);
      }
    }
    extend_to(end, what, *where.name);
  }

  void extend_to(Seconds end, const char* what, const std::string& where) {
    if (end <= reached_) return;
    if (steps.empty() || steps.back().what != what || steps.back().where != where)
      steps.push_back({what, where, reached_ + skipped_});
    steps.back().length += end - std::exchange(reached_, end);
  }

  Seconds skipped_;
  Seconds reached_;
};

/// The resources with the busiest stretches, but only a few of each sort, such as "ring-/cpu".
Named<std::vector<double>> utilization_over_time(const judge::Evidence& evidence) {
  const std::size_t count =
      std::clamp<std::size_t>(evidence.readings.size() - 1, 1, most_stretches);
  const Seconds length = evidence.end() / static_cast<double>(count);
  Named<std::vector<double>> rows;
  for (std::size_t resource = 0; resource < evidence.resources.size(); ++resource) {
    if (evidence.resources[resource].kind == ResourceKind::window) continue;
    std::vector<double>& row = rows.emplace_back(evidence.resources[resource].name, 0).second;
    for (std::size_t i = 0; i < count; ++i) {
      const Seconds from = length * static_cast<double>(i);
      row.push_back(
          std::round(1000 * std::min(1.0, evidence.utilization(resource, {from, from + length}))) /
          1000);
    }
  }
  std::ranges::stable_sort(rows, std::greater(),
                           [](const auto& row) { return std::ranges::max(row.second); });

  Named<std::vector<double>> busiest;
  std::map<std::string, std::size_t> of_sort;
  for (auto& row : rows) {
    if (busiest.size() == most_resources_followed || std::ranges::max(row.second) < 0.01) break;
    std::string sort = row.first;
    std::erase_if(sort, [](char letter) { return letter >= '0' && letter <= '9'; });
    if (++of_sort[sort] <= most_of_one_sort) busiest.push_back(std::move(row));
  }
  return busiest;
}

}  // namespace

void gather_details(const Slowest& slowest, const Summary& summary, const judge::Evidence& evidence,
                    Details& details) {
  details.utilization = utilization_over_time(evidence);
  if (std::isnan(summary.latency.p99.value())) return;
  if (const auto spent = slowest.mean_from(summary.latency.p99))
    details.slowest_time_spent = {*spent};
  for (const Slowest::Kept& kept : slowest.kept())
    details.slowest.push_back({*kept.source, kept.id, kept.latency, StepList(kept).steps});
  if (summary.fidelity.exact_fraction == 1) return;
  for (const auto& [from, to] : slowest.stretches()) details.drawn_from.push_back({from, to});
}

static void declare(Fields& fields, TracedStep& step) {
  fields.add("what", step.what, "What the message was doing, or waiting for.");
  fields.add("where", step.where, "The source, executor, client or node.");
  fields.add("start_s", step.start, "When the step began.");
  fields.add("length_s", step.length, "How long it took.");
}

static void declare(Fields& fields, TracedMessage& message) {
  fields.add("source", message.source, "Its spout or stream.");
  fields.add("id", message.id, "Its place among the arrivals of one task or client.");
  fields.add("latency_s", message.latency, "Its latency, which its steps add up to.");
  fields.add("steps", message.steps, "The steps of the branch that finished last.");
}

static void declare(Fields& fields, CodecChange& change) {
  fields.add("time_s", change.time, "The first row of the timeline at which it was in force.");
  fields.add("edge", change.edge, "As in `crawl → parse`.");
  fields.add("codec", change.codec, "The codec.");
}

void declare(Fields& fields, Details& details) {
  fields.format(1);
  fields.add("slowest_time_spent_s", details.slowest_time_spent,
             "The mean time in each phase, of the simulated messages that took p99 or longer.");
  fields.add("utilization", details.utilization,
             "The busiest resources, each in equal stretches of the run.", Unit::fraction);
  fields.add("codecs", details.codecs, "Each change of an edge's codec, in a run with DIsCO.");
  fields.add("slowest", details.slowest, "With `--trace`, the slowest messages that completed.");
  fields.add(
      "drawn_from", details.drawn_from,
      "The start and end of each stretch that they were drawn from, if any time was skipped.");
}

}  // namespace spillway
