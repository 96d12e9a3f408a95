#include <algorithm>
#include <iterator>

#include <fmt/core.h>

#include "spillway/analysis/report/pages.hpp"
#include "spillway/analysis/report/words.hpp"

namespace spillway::report {
namespace {

std::string what_was_run(const Summary& summary) {
  std::string text = readable(summary.duration) + " simulated";
  if (summary.warmup > Seconds()) text += ", of which " + readable(summary.warmup) + " is warm-up";
  const double exact = summary.fidelity.exact_fraction;
  return text + (exact < 1 ? " · " + percent(exact) + " of it message by message" : "");
}

Fact writes_to(const cassandra::Results& ring) {
  Fact fact{"Writes", amount(ring.writes.acknowledged), "acknowledged"};
  for (const auto& [count, what] : {std::pair{ring.writes.timed_out, "timed out"},
                                    {ring.writes.unavailable, "unavailable"},
                                    {ring.writes.overloaded, "overloaded"},
                                    {ring.writes.failed, "failed"},
                                    {ring.dropped, "dropped"},
                                    {ring.hinted, "hinted"}}) {
    if (count > 0) fact.detail += fmt::format(", {} {}", amount(count), what);
  }
  return fact;
}

std::vector<Fact> run_facts(const Summary& summary) {
  const auto& [mean, p50, p95, p99] = summary.latency;
  std::vector<Fact> facts{
      {"Throughput", amount(summary.throughput), "of " + amount(summary.offered) + " offered"},
      {"p99 latency", amount(p99), "p50 " + amount(p50) + ", p95 " + amount(p95)},
      {"Loss", percent(summary.loss_fraction),
       amount(summary.messages.lost) + " of " + counted(summary.messages.offered, "message")},
      {"Bottleneck", whole_percent(summary.bottleneck.utilization) + " busy",
       summary.bottleneck.name}};
  if (const auto& peak = summary.peak; peak_stands_out(summary)) {
    facts.push_back({"At the peak", whole_percent(peak->utilization) + " busy", peak->name});
  }
  const auto polling = std::ranges::max_element(summary.resources, {}, &ResourceUse::overhead);
  if (polling != summary.resources.end() && polling->overhead >= 0.1) {
    facts.push_back({"Polling", whole_percent(polling->overhead),
                     "of " + polling->name + " goes to idle threads, which give way to work"});
  }
  if (summary.cassandra) facts.push_back(writes_to(*summary.cassandra));
  if (summary.cassandra && summary.slo && summary.slo->disk_fraction) {
    const auto used = [&](double days) {
      return whole_percent(disk_share_within(*summary.cassandra, seconds(days * 86400)));
    };
    facts.push_back({"Fullest disk", used(0), "and " + used(90) + " within 90 days"});
  }
  std::ranges::move(controller_facts(summary), std::back_inserter(facts));
  return facts;
}

Listing origins(const Summary& summary) {
  Listing listing{.caption =
                      "A result is as good as its costs. Assumed ones come first: `spillway fit` "
                      "can fit them to runs on your cluster.",
                  .columns = {"Cost", "Value", "Origin", "Source"}};
  for (const CostOrigin& cost : summary.costs) {
    listing.rows.push_back(
        {cost.key, cost.value,
         Cell(cost.origin, cost.origin == "assumed" ? Tone::caution : Tone::good), cost.source});
  }
  std::ranges::stable_partition(listing.rows,
                                [](const auto& row) { return row[2].tone == Tone::caution; });
  return listing;
}

}  // namespace

Page run_page(const RunResult& run) {
  const Summary& summary = run.summary;
  const Provenance& made = summary.provenance;
  Page page{.kind = "Run",
            .name = summary.name,
            .about = what_was_run(summary),
            .facts = run_facts(summary),
            .sections = {over_time(run),
                         where_the_load_goes(run),
                         slowest_messages(run),
                         faults_and_decisions(run),
                         components_and_hosts(summary),
                         subsystems_over_time(run),
                         {"Origin of each cost", {origins(summary)}}},
            .provenance = fmt::format("Spillway {} on SimGrid {}, seed {}", made.version,
                                      made.simgrid, made.seed)};
  std::ranges::move(maps_over_time(run), std::back_inserter(page.sections.front().blocks));
  judge_run(summary, page);
  return page;
}

}  // namespace spillway::report
