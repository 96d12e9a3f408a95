#include "spillway/analysis/plan/free_changes.hpp"

#include <algorithm>
#include <utility>

#include "spillway/sim/run/subsystems.hpp"

namespace spillway::plan {
namespace {

/// A change that leaves the disks over this share of what they held has not helped.
constexpr double least_relief = 0.99;

/// Threads also look full while they wait for their hosts' cores.
bool has_full_threads(const Scenario& scenario, const std::vector<std::string>& lost_hosts,
                      const Summary& run, const std::string& key) {
  const std::vector<Resource> all = resources_of(scenario, lost_hosts);
  const auto threads = std::ranges::find(all, key, &Resource::key);
  const auto is_full = [&](const Resource& it) {
    return use_of(it, run).mean >= suspect_utilization;
  };
  return threads != all.end() && is_full(*threads) && !is_full(all[threads->cores]);
}

bool calls_for(const Question& question, const Entrant& failed, const Scenario& scenario,
               const FreeSetting& setting) {
  const Summary& run = failed.last.result;
  const bool lacks_space = failed.outcome.disk_share.has_value();
  const auto names_it = [&](const Finding& finding) {
    // Compaction that will fall behind harms no message of this run.
    const bool bears_on_it = (finding.kind == FindingKind::compaction_backlog) == lacks_space;
    return bears_on_it && !setting.remedy.empty() && finding.cause.remedy.name == setting.remedy;
  };
  if (std::ranges::any_of(run.findings, names_it)) return true;

  // The busiest stretch of a run that loses hosts is the outage, when every window is full.
  const bool loses_hosts = failed.stage == Stage::crash || failed.stage == Stage::silence;
  const ResourceUse busiest = loses_hosts ? run.bottleneck : question.busiest_in(run);
  if (lacks_space || busiest.utilization < suspect_utilization) return false;
  if (busiest.kind == ResourceKind::network) {
    const std::vector<const HostSpec*> hosts = scenario.platform.hosts_in(setting.eases_network_of);
    return std::ranges::count(hosts, busiest.host, &HostSpec::name) > 0;
  }
  return busiest.key == setting.key ||
         has_full_threads(scenario, question.lost_hosts(), run, setting.key);
}

}  // namespace

std::vector<FreeChange> FreeChanges::of(std::size_t point) const {
  std::vector<FreeChange> changes;
  if (steps_.empty()) return changes;
  for (const FreeSetting& setting :
       outline_of(question_.scenario(point, 1).scenario).free_settings) {
    if (!steps_.contains(setting.key) || setting.steps.empty()) continue;
    const std::size_t step = std::min(steps_.at(setting.key), setting.steps.size());
    changes.push_back({setting.key, setting.value, setting.steps[step - 1]});
  }
  return changes;
}

bool FreeChanges::learn_from(const Entrant& failed) {
  const std::optional<double> share = failed.outcome.disk_share;
  const bool overfills = share > question_.slo().disk;
  if (!failed.last.ok() || failed.outcome.lacks_replicas ||
      (overfills && *share > std::exchange(disk_share_, *share) * least_relief))
    return false;
  const Scenario as_run = question_.scenario(failed.point, 1, failed.settings()).scenario;
  bool changed = false;
  for (const FreeSetting& setting :
       outline_of(question_.scenario(failed.point, 1).scenario).free_settings) {
    const auto made = std::ranges::find(failed.changes, setting.key, &FreeChange::key);
    const auto next = made == failed.changes.end() ? setting.steps.begin()
                                                   : std::ranges::find(setting.steps, made->to) + 1;
    if (next == setting.steps.end() || !question_.may_change(setting.key) ||
        !calls_for(question_, failed, as_run, setting)) {
      continue;
    }
    std::size_t& steps = steps_[setting.key];
    steps = std::max(steps, static_cast<std::size_t>(next - setting.steps.begin()) + 1);
    if (share) for_disks_.push_back(setting.key);
    changed = true;
  }
  return changed;
}

void FreeChanges::end_candidate() {
  for (const std::string& key : std::exchange(for_disks_, {})) steps_.erase(key);
  disk_share_ = HUGE_VAL;
}

}  // namespace spillway::plan
