#pragma once

#include <cmath>
#include <cstdlib>
#include <map>
#include <set>
#include <string>

#include <fmt/core.h>

#include "support/seeds.hpp"

namespace spillway {

/// tests/bench/agreement sets this, for more cases, more seeds and longer runs.
inline bool long_form() {
  return std::getenv("SPILLWAY_LONG_AGREEMENT") != nullptr;  // NOLINT(concurrency-mt-unsafe)
}

/// The equivalence margin of a field, by its kind: the table in docs/performance.md.
inline testing::Margin margin_of(const std::string& field, const std::vector<Json>& exact) {
  constexpr testing::Margin setting;
  constexpr testing::Margin traffic{.relative = 0.02};
  constexpr testing::Margin amount{.relative = 0.10};
  constexpr testing::Margin slow_time{.relative = 0.20};
  // The longest of many pauses, of which a skip simulates only some.
  constexpr testing::Margin extreme{.relative = 0.50, .absolute = 0.005};
  constexpr testing::Margin use{.absolute = 0.05};
  constexpr testing::Margin loss{.absolute = 0.01};
  // These are read from the timeline, whose rows are a second apart.
  constexpr testing::Margin moment{.relative = 0.10, .absolute = 1};
  const testing::Margin part_of_latency{.absolute =
                                            0.20 * testing::mean_over(exact, "/latency_s/mean")};
  // A field takes the kind of the innermost name in its path that has one.
  const std::map<std::string, testing::Margin> kinds{{"arion", setting},
                                                     {"parallelism", setting},
                                                     {"ownership", setting},
                                                     {"offered", traffic},
                                                     {"offered_per_s", traffic},
                                                     {"completed", traffic},
                                                     {"throughput_per_s", traffic},
                                                     {"stored", traffic},
                                                     {"p50", amount},
                                                     {"latency_s", slow_time},
                                                     {"complete_latency_s", slow_time},
                                                     {"coordinator_read_latency_s", slow_time},
                                                     {"coordinator_write_latency_s", slow_time},
                                                     {"execute_latency_s", slow_time},
                                                     {"longest_s", extreme},
                                                     {"time_fraction", slow_time},
                                                     {"time_spent_s", part_of_latency},
                                                     {"utilization", use},
                                                     {"overhead", use},
                                                     {"read_share", use},
                                                     {"capacity", use},
                                                     {"capacity_by_task", use},
                                                     {"loss_fraction", loss},
                                                     {"time_missed_s", moment},
                                                     {"time_to_recover_s", moment},
                                                     {"time_to_repair_s", moment}};
  for (Json::json_pointer path(field); !path.empty(); path.pop_back()) {
    if (kinds.contains(path.back())) return kinds.at(path.back());
  }
  // A few seeds may well give the same small count, and so show none of its spread.
  const Json::json_pointer place(field);
  const bool is_count = exact.front().contains(place) && exact.front()[place].is_number_integer();
  return {amount.relative, is_count ? std::sqrt(1 + testing::mean_over(exact, field)) : 0};
}

/// Leaves what both fidelities should give alike.
inline Json comparable(Json summary) {
  summary.erase("fidelity");
  summary.erase("provenance");
  Json kinds = Json::object();
  for (const Json& finding : summary["findings"]) kinds[finding["kind"].get<std::string>()] = true;
  summary["findings"] = kinds;
  summary["loses_messages"] = summary["messages"]["lost"] != 0;
  // Which of several like hosts or tasks is the busiest is a matter of chance, but not its use.
  for (const char* busiest : {"bottleneck", "peak"}) {
    const Json name = summary[busiest]["resource"];
    for (const Json& use : summary["resources"]) {
      if (use["resource"] == name) summary[busiest] = {{"utilization", use["utilization"]}};
    }
  }
  return summary;
}

/// Runs a scenario both ways under several seeds, and holds every field of the summary to
/// testing::agree. Prints a row of figures, and returns the share that `auto` simulated exactly.
inline double expect_agreement(const std::string& name, std::string_view scenario,
                               std::vector<std::string> settings, int seeds = long_form() ? 4 : 3) {
  settings.emplace_back("fidelity=exact");
  std::vector<Json> exact = testing::run_seeds(scenario, settings, seeds);
  settings.back() = "fidelity=auto";
  std::vector<Json> skipping = testing::run_seeds(scenario, settings, seeds);
  const double exact_share = testing::mean_over(skipping, "/fidelity/exact_fraction");

  std::set<std::string> fields;
  std::set<Json> verdicts;
  for (std::vector<Json>* runs : {&exact, &skipping}) {
    for (Json& summary : *runs) {
      summary = comparable(summary);
      const Json flat = summary.flatten();
      for (const auto& [field, value] : flat.items()) {
        if (!value.is_null()) fields.insert(field);
      }
      if (runs == &exact) verdicts.insert(summary["verdict"]);
      EXPECT_TRUE(verdicts.contains(summary["verdict"])) << summary["verdict"];
    }
  }
  for (const std::string& field : fields)
    EXPECT_TRUE(testing::agree(skipping, exact, field, margin_of(field, exact)));

  const auto gap = [&](const char* field) {
    return 100 * (testing::mean_over(skipping, field) - testing::mean_over(exact, field));
  };
  const auto share = [&](const char* field) {
    return gap(field) / testing::mean_over(exact, field);
  };
  fmt::print("| {} | {:.0f}% | {:.0f}% | {:+.2f}% | {:+.2f} | {:+.1f}% | {:+.1f}% |\n", name,
             100 * testing::mean_over(exact, "/bottleneck/utilization"), 100 * exact_share,
             share("/throughput_per_s"), gap("/loss_fraction"), share("/latency_s/p50"),
             share("/latency_s/p99"));
  return exact_share;
}

}  // namespace spillway
