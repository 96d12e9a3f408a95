#include "spillway/analysis/plan/question.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include <fmt/core.h>

#include "spillway/io/text/text.hpp"
#include "spillway/io/text/values.hpp"
#include "spillway/io/yaml/yaml.hpp"
#include "spillway/models/core/formatting.hpp"
#include "spillway/sim/run/subsystems.hpp"
#include "spillway/sim/scenario/peak.hpp"
#include "spillway/sim/scenario/settings.hpp"

namespace spillway::plan {
namespace {

constexpr double most_levels = 100;
/// It limits what a lost host takes with it. With no host lost, any loss fails a candidate.
constexpr double default_loss = 0.001;
/// Above this share of a disk, the next large compaction may not fit.
constexpr double default_disk = 0.8;

std::vector<double> levels_of(const Varied& load) {
  const Axis axis(load.name, load.values, load.where);
  if (axis.size() > most_levels) {
    throw BadInput(load.where, fmt::format("has {} levels, and the limit is {}",
                                           readable_count(axis.size()), most_levels));
  }
  std::set<double> levels;
  for (std::size_t i = 0; i < static_cast<std::size_t>(axis.size()); ++i) {
    const std::string text = axis[i];
    try {
      const auto [number, unit] = split_unit(text);
      if ((unit != "x" && unit != "X" && unit != "×") || number < 1e-3 || number > 1e3) {
        throw BadValue("");
      }
      levels.insert(number);
    } catch (const BadValue&) {
      throw BadInput(load.where, in_quotes(text) + " is not a multiple from 0.001x to 1000x");
    }
  }
  return {levels.begin(), levels.end()};
}

/// The warm-up and the recovery do not count.
bool measures(const Scenario& scenario, const BusyStretch& stretch) {
  return reaches(scenario, stretch, scenario.warmup);
}

/// Settings that keep each source at the rate that it has in that stretch.
Settings holding_at(const BusyStretch& stretch, const Scenario& scenario) {
  Settings settings;
  for (const SourceSpec& source : scenario.sources()) {
    const Load& load = *source.load;
    if (!load.rate) continue;
    const bool staggered = load.stagger > Seconds();
    const Seconds at = stretch.at - scenario.start.value_or(Seconds());
    const Rate rate =
        staggered ? load.rate->peak()
                  : TotalLoad(scenario, source.name).mean(at, stretch.length) / source.copies;
    settings.push_back(source.key + ".rate=" + exact_text(rate / scenario.load));
    if (staggered) settings.push_back(source.key + ".stagger=0s");
  }
  return settings;
}

/// A name that stands for no hosts by itself is that of a rack, in every group that has one.
std::vector<std::string> with_racks_by_group(const std::vector<std::string>& names,
                                             const Platform& platform) {
  std::vector<std::string> all;
  for (const std::string& name : names) {
    if (!platform.hosts_in({name}).empty()) {
      all.push_back(name);
      continue;
    }
    std::set<std::string> racks;
    for (const HostSpec& host : platform.hosts) {
      if (host.rack == name) racks.insert(host.group + "/" + name);
    }
    all.insert(all.end(), racks.begin(), racks.end());
  }
  return all;
}

bool lies_within(const std::string& key, const std::string& section) {
  return (key + ".").starts_with(section + ".");
}

}  // namespace

Question::Question(StudyScenario scenario, Purpose purpose)
    : scenario_(std::move(scenario)),
      base_(scenario_.load().scenario),
      spec_(base_.plan.value_or(PlanSpec())),
      grid_(axes_of(spec_.choose)),
      loads_(levels_of(spec_.load)),
      slo_(base_.slo.value_or(Slo())) {
  Settings limits;
  if (!slo_.loss) {
    slo_.loss = default_loss;
    limits.push_back("slo.loss=" + exact_text(default_loss));
  }
  if (!outline_of(base_).store_hosts.empty() && !slo_.disk) {
    slo_.disk = default_disk;
    limits.push_back("slo.disk=" + exact_text(default_disk));
  }
  slo_ = loosest_limits(slo_, base_);
  if ((purpose == Purpose::plan || !spec_.choose.empty()) &&
      std::ranges::any_of(base_.sources(), [](const SourceSpec& it) { return !it.load->rate; })) {
    throw BadInput({.file = scenario_.file()},
                   "a plan needs today's rates, and `rate: max` has none to multiply");
  }
  for (const Axis& axis : grid_.axes()) {
    if (axis.key() == "load" || axis.key() == "warmup" || axis.key() == "start" ||
        axis.key().starts_with("slo")) {
      throw BadInput(axis.where(), "is part of the question, and cannot be chosen");
    }
  }
  check_kept_keys();
  conditions_ = {{Loss::never, limits}, {Loss::long_ago, limits}, {Loss::in_the_run, limits}};
  lose_hosts();
  find_busy_times();
  const auto load = [this](std::size_t point) {
    return this->scenario(point, loads_.back()).scenario;
  };
  candidates_.emplace(grid_, load, lost_hosts_, scenario_.file());
}

void Question::check_kept_keys() const {
  const std::vector<FreeSetting> free = outline_of(base_).free_settings;
  const Node resolved = scenario_.load().resolved;
  std::vector<std::string> keys;
  for (const FreeSetting& setting : free) keys.push_back(setting.key);
  for (const std::string& kept : spec_.keep) {
    if (find_key(resolved, kept) != nullptr || std::ranges::count(keys, kept) > 0) continue;
    throw BadInput({.file = scenario_.file(), .key = "plan.keep"},
                   in_quotes(kept) + " is no setting of this scenario" + did_you_mean(kept, keys));
  }
}

bool Question::may_change(const std::string& key) const {
  const auto pins = [&](const std::string& section) { return lies_within(key, section); };
  return chooses() && !key.empty() && std::ranges::none_of(spec_.keep, pins) &&
         std::ranges::none_of(grid_.axes(), pins, &Axis::key) &&
         std::ranges::none_of(base_.uncertain, pins, &Uncertain::name);
}

bool Question::has_fixed_capacity() const {
  const auto only_takes_away = &Event::is<event::Down, event::Isolate, event::Worker>;
  return !outline_of(base_).steered && std::ranges::all_of(base_.events, only_takes_away);
}

Terms Question::terms(Loss loss) const {
  if (lost_hosts_.empty() || loss == Loss::never) return {.horizon = spec_.horizon};
  return {base_.warmup + (loss == Loss::in_the_run ? recovery_ : Seconds()), spec_.horizon};
}

double Question::loss_limit() const {
  return base_.slo.value_or(Slo()).loss.value_or(default_loss);
}

void Question::lose_hosts() {
  Outline outline = outline_of(base_);
  for (const std::string& group : with_racks_by_group(spec_.survive, base_.platform)) {
    // A group that is named twice loses two hosts.
    std::vector<const HostSpec*> left = base_.platform.hosts_in({group});
    for (const HostSpec* lost : base_.platform.hosts_in(lost_hosts_)) std::erase(left, lost);
    if (left.empty()) {
      throw BadInput({.file = scenario_.file(), .key = "plan.survive"},
                     in_quotes(group) + " has no further host to lose");
    }
    const HostSpec* host = left.front();
    if (group == host->group) any_of_group_.try_emplace(group, lost_hosts_.size());
    lost_hosts_.push_back(group == host->group + "/" + host->rack ? group : host->name);
    recovery_ = std::max(recovery_, outline.recovery[host]);
  }
  if (lost_hosts_.empty()) return;

  for (const auto& [loss, at] :
       {std::pair(Loss::long_ago, Seconds()), {Loss::in_the_run, base_.warmup}}) {
    if (base_.events.empty()) conditions_[loss].emplace_back("events=[]");
    for (std::size_t i = 0; i < lost_hosts_.size(); ++i) {
      conditions_[loss].push_back(fmt::format("events[{}]={{at: {}, hosts: {}, down: true}}",
                                              base_.events.size() + i, exact_text(at),
                                              to_flow_yaml(Node::scalar(lost_hosts_[i]))));
    }
  }
  recovery_ = spec_.recovery.value_or(recovery_);
  if (recovery_ == Seconds()) return;
  // Or `start: peak` would follow the longer warm-up, and the loss would come before the peak.
  if (base_.start) conditions_[Loss::in_the_run].push_back("start=" + exact_text(*base_.start));
  conditions_[Loss::in_the_run].push_back("warmup=" + exact_text(base_.warmup + recovery_));
  conditions_[Loss::in_the_run].push_back("duration=" + exact_text(base_.duration + recovery_));
}

Named<std::string> Question::other_losses(const Scenario& candidate) const {
  Named<std::string> losses;
  for (const auto& [group, index] : any_of_group_) {
    std::set<std::string> struck;
    const auto strikes_more = [&, roles = outline_of(candidate).roles](const HostSpec* host) {
      const std::size_t before = struck.size();
      if (roles.contains(host)) struck.insert(roles.at(host).begin(), roles.at(host).end());
      return struck.size() > before;
    };
    std::ranges::for_each(candidate.platform.hosts_in(lost_hosts_), strikes_more);
    for (const HostSpec* host : candidate.platform.hosts_in({group})) {
      if (strikes_more(host)) losses.emplace_back(host->name, losing(index, host->name));
    }
  }
  return losses;
}

Named<std::string> Question::harder_losses(const Scenario& candidate, const Summary& run) const {
  const Outline outline = outline_of(candidate);
  Named<std::string> losses;
  for (const auto& [group, index] : any_of_group_) {
    const ResourceUse* busiest = nullptr;
    for (const ResourceUse& use : run.resources) {
      const auto host = std::ranges::find(outline.store_hosts, use.host, &HostSpec::name);
      if (host == outline.store_hosts.end() || (*host)->group != group) continue;
      if (busiest == nullptr || use.utilization > busiest->utilization) busiest = &use;
    }
    if (outline.store_is_read && busiest != nullptr)
      losses.emplace_back(busiest->host, losing(index, busiest->host));
  }
  return losses;
}

std::string Question::losing(std::size_t index, const std::string& host) const {
  return fmt::format("events[{}].hosts={}", base_.events.size() + index,
                     to_flow_yaml(Node::scalar(host)));
}

/// Hosts are lost when the scenario's own warm-up ends, and that must be during the stretch.
Settings Question::reaching(const BusyStretch& stretch) const {
  const Settings& conditions = conditions_.at(Loss::long_ago);
  Scenario own = scenario_.load(conditions).scenario;
  if (!lost_hosts_.empty()) own.duration = own.warmup + stretch.length;
  if (measures(own, stretch)) return {};
  const bool by_name = &stretch == base_.peak.stretches.data() && recovery_ == Seconds();
  const Settings start{"start=" + (by_name ? "peak" : exact_text(start_for(own, stretch)))};
  const Scenario moved = scenario_.load(conditions + start).scenario;
  // What comes before the end of the warm-up cannot be moved later.
  return measures(moved, stretch) ? start : start + holding_at(stretch, moved);
}

void Question::find_busy_times() {
  std::vector<Scenario> runs;
  for (const BusyStretch& stretch : base_.peak.stretches) {
    if (std::ranges::any_of(runs, [&](const Scenario& run) { return measures(run, stretch); }))
      continue;
    const Settings& start = starts_.emplace_back(reaching(stretch));
    if (!runs.empty()) {
      busy_times_.push_back("when " + in_words(stretch));
      warnings_.push_back("each candidate also runs " + busy_times_.back());
    } else if (!start.empty() && !measures(base_, stretch)) {
      warnings_.push_back(fmt::format(
          "the scenario's own run does not measure its load's peak of {} at {}, so the plan {}",
          readable(stretch.rate), readable(stretch.at),
          start.size() == 1 ? "runs each candidate with `start: peak`"
                            : "holds each source at its rate then"));
    }
    runs.push_back(scenario_.load(conditions_.at(Loss::long_ago) + start).scenario);
  }
  // Events count from the run's beginning, so a later start meets them with another load.
  const auto is_timed = [](const Event& event) {
    return event.at > Seconds() || event.duration < Seconds::infinite();
  };
  if (std::ranges::any_of(base_.events, is_timed) && !starts_.empty() &&
      std::ranges::none_of(starts_, &Settings::empty)) {
    starts_.emplace_back();
    busy_times_.emplace_back("with the scenario's own start");
  }
}

Settings Question::with_own_costs(std::size_t point, const Settings& settings) const {
  Settings plain;
  for (const std::string& setting : settings) {
    const std::size_t sign = setting.find("*=");
    if (sign == std::string::npos) {
      plain.push_back(setting);
      continue;
    }
    const auto [entry, is_new] = costs_.try_emplace(point);
    if (is_new) entry->second = grid_.load(scenario_, point).scenario.cost_origins;
    const auto cost = std::ranges::find(entry->second, setting.substr(0, sign), &CostOrigin::key);
    if (cost == entry->second.end()) continue;
    const auto [value, unit] = split_unit(cost->value);
    const double scaled = rounded_to_digits(value * std::stod(setting.substr(sign + 2)), 4);
    plain.push_back(fmt::format("{}={}{}", cost->key, exact_text(scaled), unit));
  }
  return plain;
}

LoadedScenario Question::scenario(std::size_t point, double load, const Settings& further,
                                  Loss loss, std::size_t busy_time) const {
  constexpr std::string_view load_key = "load=";
  double today = base_.load;
  for (const std::string_view setting : further) {
    if (setting.starts_with(load_key)) today = split_unit(setting.substr(load_key.size())).number;
  }
  const Settings start =
      starts_.empty() || loss == Loss::never ? Settings() : starts_.at(busy_time);
  Settings settings = conditions_.at(loss) + start + with_own_costs(point, further) +
                      Settings{fmt::format("load={:.9g}x", today * load)};
  const auto load_with = [&](const Settings& more) {
    settings = settings + more;
    return point == todays_cluster ? scenario_.load(settings)
                                   : grid_.load(scenario_, point, settings);
  };
  LoadedScenario loaded = load_with({});
  // A choice or a draw may move the peak.
  if (const PeakLoad& peak = loaded.scenario.peak;
      loss != Loss::never && busy_time == 0 && peak.varies &&
      !reaches(loaded.scenario, peak.stretches.front(), base_.warmup)) {
    loaded = load_with({"start=" + exact_text(start_for(base_, peak.stretches.front()))});
  }
  if (loss == Loss::long_ago && !lost_hosts_.empty()) {
    std::vector<std::string> names;
    for (const Event& event : std::span(loaded.scenario.events).last(lost_hosts_.size()))
      names.insert(names.end(), event.hosts.begin(), event.hosts.end());
    const std::vector<const HostSpec*> lost = loaded.scenario.platform.hosts_in(names);
    Settings recovered;
    for (const SubsystemKind* kind : subsystem_kinds())
      recovered = recovered + kind->long_after_losing(loaded.scenario, lost);
    loaded = load_with(recovered);
  }
  Scenario& run = loaded.scenario;
  run.outlook = spec_.horizon;
  // The busy times that this run misses have runs of their own.
  const std::string missed = peak_not_covered(run);
  std::erase_if(run.warnings, [&](const Problem& warning) { return warning.cause == missed; });
  run.peak.stretches.clear();
  return loaded;
}

}  // namespace spillway::plan
