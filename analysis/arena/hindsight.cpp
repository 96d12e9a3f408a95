#include "spillway/analysis/arena/hindsight.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include "spillway/analysis/runner/simulations.hpp"
#include "spillway/io/files/file_cache.hpp"
#include "spillway/io/files/files.hpp"
#include "spillway/models/control/registry.hpp"
#include "spillway/models/core/version.hpp"
#include "spillway/sim/scenario/load.hpp"
#include "spillway/sim/scenario/user_cache.hpp"

namespace spillway::arena {
namespace {

/// A fixed setting goes by the same way as a controller's orders, so it has no advantage.
class FixedController final : public control::Controller {
 public:
  explicit FixedController(const FixedSetting& setting) : setting_(setting) {}

  control::Orders step(const control::Observation& seen) override {
    return seen.setup ? setting_.orders : control::Orders();
  }

 private:
  const FixedSetting& setting_;
};

Hindsight try_every_setting(const Situation& situation, const Scenario& scenario, int jobs) {
  const std::vector<FixedSetting>& settings = situation.fixed_settings;
  const auto score_of = [&](std::size_t index) {
    control::added_controllers() = {
        {"fixed", [&] { return std::make_unique<FixedController>(settings[index]); }}};
    return simulate_in_this_process(scenario).summary.score.value();
  };
  const std::vector<RunScore> scores = run_trials(
      settings.size(), score_of,
      {.jobs = jobs, .label = fmt::format("Fixed settings of situation {}", situation.seed)});
  const auto best = std::ranges::min_element(scores, {}, &RunScore::cost);
  std::map<std::string, double> least;
  for (std::size_t i = 0; i < settings.size(); ++i) {
    for (const std::string& controller : settings[i].within_reach_of) {
      double& cost = least.try_emplace(controller, HUGE_VAL).first->second;
      cost = std::min(cost, scores[i].cost());
    }
  }
  return {
      settings[best - scores.begin()].name, *best, scores.front(), {least.begin(), least.end()}};
}

}  // namespace

Hindsight hindsight_of(const Situation& situation, int jobs, std::size_t& runs) {
  const LoadedScenario loaded = load_scenario_text(situation.yaml);
  const CacheEntry entry("arena",
                         content_hash(std::string(build_id()) + loaded.fingerprint) + ".json");
  try {
    return from_json<Hindsight>(read_file(entry.file()));
  } catch (const BadInput&) {
    // It is missing or damaged, and is made again.
  }
  Hindsight found = try_every_setting(situation, loaded.scenario, jobs);
  runs += situation.fixed_settings.size();
  try {
    write_atomically(entry.file(), to_json(found));
  } catch (const BadInput& fault) {
    tell_user(fmt::format("warning: the fixed settings are not cached; set XDG_CACHE_HOME ({})",
                          fault.what()));
  }
  return found;
}

}  // namespace spillway::arena
