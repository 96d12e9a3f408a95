#include "spillway/analysis/plan/stages.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "spillway/io/text/limits.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/io/text/values.hpp"
#include "spillway/models/core/full.hpp"
#include "spillway/sim/run/subsystems.hpp"
#include "spillway/sim/scenario/peak.hpp"

namespace spillway::plan {
namespace {

/// Enough to know the use of each of a hundred hosts to a twentieth.
constexpr double sample_messages = 40'000;
/// Enough to let a candidate go on, which most do.
constexpr double glance_messages = 8000;
/// A plain write takes about a dozen, and a message that fans out far more.
constexpr double affordable_events = 12 * affordable_messages;
/// Nearer to capacity than this, a run cannot be skipped, and seldom passes.
constexpr double too_busy = 0.95;
/// An inconclusive run may grow so many times, or up to the square of it while it is affordable.
constexpr double most_growth = 10;
/// Fresh seeds skip nothing from a second before the peak, for this long.
constexpr Seconds exact_at_the_peak = seconds(5);

/// Outages that differ by less than this share of a recovery are not worth another run.
constexpr double catch_up_step = 0.02;

std::string on_aged(const std::vector<AgedState>& states) {
  std::string words;
  for (const AgedState& aged : states)
    words += (words.empty() ? "on the aged " : " and ") + aged.store + ", " + aged.description;
  return words;
}

class Examination {
 public:
  Examination(Trials& trials, Entrant& entrant) : trials_(trials), entrant_(entrant) {}

  void take(Stage stage) {
    const bool loses_hosts = !question_.lost_hosts().empty() && !entrant_.rough;
    if (stage == Stage::sample && can_survive()) sample();
    if (stage == Stage::steady) steady();
    at_each_busy_time([&](std::size_t /*time*/) {
      if (stage == Stage::aged && !entrant_.aged.empty()) aged();
      if (stage == Stage::catch_up && entrant_.catch_up > 1) catch_up();
      if (stage == Stage::crash && loses_hosts) lose_each_kind_of_host(false);
      if (stage == Stage::silence && loses_hosts) lose_each_kind_of_host(true);
    });
    if (stage == Stage::fresh_seeds && !entrant_.rough) fresh_seeds();
  }

 private:
  /// Until it fails. Leaves `busy_time` as it was.
  template <class Work>
  void at_each_busy_time(Work work) {
    const std::size_t before = entrant_.busy_time;
    for (std::size_t time = 0; time < question_.busy_times().size() && entrant_.passes(); ++time)
      work(entrant_.busy_time = time);
    entrant_.busy_time = before;
  }

  /// One for each draw.
  [[nodiscard]] std::vector<Trial> trials_at(double multiple, Loss loss,
                                             const Settings& further = {}) const {
    std::vector<Trial> all;
    for (const Settings& draw : entrant_.draws) {
      Trial& trial = all.emplace_back(trials_.trial(entrant_.point, entrant_.load * multiple,
                                                    entrant_.settings() + draw + further, loss,
                                                    entrant_.busy_time));
      trial.stops_early = !entrant_.patient;
      const Seconds duration = trial.scenario.duration;
      const double growth = affordable_messages / TotalLoad(trial.scenario).messages_by(duration);
      const double least = entrant_.rough ? 1 : most_growth;
      trial.longest = std::min(duration * std::clamp(growth, least, most_growth * most_growth),
                               limits::duration);
    }
    return all;
  }

  [[nodiscard]] std::vector<Trial> in_worst_case(std::vector<Trial> all,
                                                 std::size_t silent_losses = 0) const {
    for (Trial& trial : all) {
      trial.scenario.duration = std::max(trial.scenario.duration, entrant_.steady.duration);
      trial = trial.in({entrant_.aged, silent_losses});
    }
    return all;
  }

  /// At the load that catches up. No limit on latency then holds, and the disks get no more in the
  /// long run.
  [[nodiscard]] std::vector<Trial> at_highest_load() const {
    if (entrant_.catch_up == 1) return trials_at(1, Loss::long_ago);
    std::vector<Trial> all = trials_at(entrant_.catch_up, Loss::long_ago,
                                       {"slo.p99=null", "slo.lag=null", "slo.sources=null",
                                        "slo.loss=" + exact_text(question_.slo().loss.value())});
    for (Trial& trial : all) trial.terms.horizon = {};
    return all;
  }

  [[nodiscard]] std::string at_highest_load_in_words() const {
    return entrant_.catch_up > 1 ? "catching up after the loss" : on_aged(entrant_.aged);
  }

  void conclude(Outcome outcome, const Finished<Summary>& run, const std::string& conditions) {
    if (outcome.kind <= entrant_.outcome.kind) return;
    if (!conditions.empty()) outcome.reason = conditions + ": " + outcome.reason;
    if (entrant_.busy_time > 0)
      outcome.reason = question_.busy_times()[entrant_.busy_time] + ", " + outcome.reason;
    entrant_.outcome = std::move(outcome);
    entrant_.last = run;
  }

  /// A run that luck could have decided gets more seeds. A costly one under a steady load does not:
  /// `fresh_seeds` settles that for the winner alone.
  std::vector<Summary> run(const std::vector<Trial>& all, const std::string& conditions) {
    std::vector<Tried> tried = trials_.run(all, fmt::format("Trying {:.3g}x", entrant_.load));
    std::vector<Summary> runs;
    for (std::size_t i = 0; i < all.size(); ++i) {
      auto& [outcome, done] = tried[i];
      const auto events = static_cast<double>(done.result.fidelity.events);
      const bool by_luck = outcome.kind == Outcome::Kind::too_close ||
                           (outcome.passes() && is_near_a_limit(done.result));
      const bool may_wait = events > affordable_events && entrant_.stage <= Stage::aged;
      std::vector<Finished<Summary>> seeds;
      if (by_luck && !entrant_.rough && !may_wait)
        outcome = trials_.run_on_fresh_seeds(all[i], seeds);
      conclude(outcome, done, conditions);
      runs.push_back(done.result);
      entrant_.events += events;
    }
    return runs;
  }

  void note_p99(const Summary& run) {
    if (run.stable && !run.partial) entrant_.p99 = std::fmax(entrant_.p99, p99_of(run));
  }

  /// Fails a candidate if `judge` finds fault with a glance, and then with a sample. It runs
  /// nothing if the whole runs would be quick, or a part of one could mislead.
  template <class Judge>
  std::vector<Summary> try_samples(const std::vector<Trial>& all, bool over_whole_schedules,
                                   const std::string& conditions, Judge judge) {
    const Scenario& whole = all.front().scenario;
    std::vector<Summary> runs;
    if (!entrant_.passes() || !question_.has_fixed_capacity() ||
        TotalLoad(whole).messages_by(whole.duration) < affordable_messages) {
      return runs;
    }
    for (const Trial& trial : all) {
      const auto sample = [&](double messages) {
        return trials_.run({trial.cut_to({messages, over_whole_schedules})}, "Sampling")[0].run;
      };
      Finished<Summary> run = sample(glance_messages);
      if (!judge(run.result).passes()) run = sample(sample_messages);
      if (const Outcome outcome = judge(run.result); outcome.misses())
        conclude(outcome, run, conditions);
      runs.push_back(run.result);
    }
    return runs;
  }

  /// Fails a candidate that is plainly overloaded.
  void try_sample(const std::vector<Trial>& all) {
    try_samples(all, false, at_highest_load_in_words(), [&](const Summary& run) -> Outcome {
      const double busy = run.bottleneck.utilization;
      const std::string use =
          fmt::format("{} is {} busy", run.bottleneck.name, whole_percent(busy));
      const bool has_full_cores = run.bottleneck.kind == ResourceKind::cpu && busy >= too_busy;
      // Compactions fill an aged store's cores by themselves, and a thread that batches may be
      // busy all the time and keep up.
      if (has_full_cores && !all.front().worst_case) return {Outcome::Kind::misses, use};
      if (run.verdict == RunVerdict::not_held && busy >= suspect_utilization)
        return {Outcome::Kind::misses, use + " and falls behind"};
      return {busy >= too_busy ? Outcome::Kind::cannot_tell : Outcome::Kind::passes};
    });
  }

  /// A run with few keys may have none on the lost hosts, so this takes arithmetic.
  bool can_survive() {
    if (question_.lost_hosts().empty()) return true;
    const Scenario scenario = question_.scenario(entrant_.point, 1).scenario;
    const std::vector<const HostSpec*> lost = scenario.platform.hosts_in(question_.lost_hosts());
    for (const SubsystemKind* kind : subsystem_kinds()) {
      if (const std::optional<Finding> harm = kind->harm_of_losing(scenario, lost))
        conclude(missed_for(*harm), {}, "");
    }
    return entrant_.passes();
  }

  void sample() {
    try_sample(at_highest_load());
    const double limit = question_.slo().disk.value_or(HUGE_VAL);
    foresee_ageing(try_samples(
        trials_at(1, Loss::long_ago), question_.as_written().peak.varies, "",
        [&](const Summary& run) {
          const Outcome by_disks = outcome_by_disks(run, question_.horizon(), limit);
          return by_disks.disk_share.value_or(0) * full_utilization > limit ? by_disks : Outcome();
        }));
    if (!entrant_.aged.empty()) try_sample(in_worst_case(at_highest_load()));
  }

  void foresee_ageing(const std::vector<Summary>& runs) {
    if (!entrant_.passes() || runs.empty()) return;
    std::vector<const SectionSet*> summaries;
    for (const Summary& summary : runs) summaries.push_back(&summary);
    entrant_.aged = aged_states(summaries);
  }

  /// On the aged store, if there is one.
  void lose_the_busiest_instead(const Summary& done) {
    if (question_.lost_hosts().empty()) return;
    const Scenario candidate = question_.scenario(entrant_.point, 1).scenario;
    for (const auto& [host, setting] : question_.harder_losses(candidate, done)) {
      if (!entrant_.passes()) return;
      const std::vector<Trial> all = trials_at(1, Loss::long_ago, {setting});
      run(entrant_.aged.empty() ? all : in_worst_case(all), "without " + host);
    }
  }

  void steady() {
    std::vector<Summary> all;
    std::size_t busiest = 0;
    at_each_busy_time([&](std::size_t time) {
      const std::vector<Summary> runs = run(trials_at(1, Loss::long_ago), "");
      if (time == 0 || runs[0].bottleneck.utilization > entrant_.steady.bottleneck.utilization)
        std::tie(entrant_.steady, busiest) = std::pair(runs[0], time);
      note_p99(runs[0]);
      all.insert(all.end(), runs.begin(), runs.end());
      if (aged_states({runs.data()}).empty()) lose_the_busiest_instead(runs[0]);
    });
    entrant_.busy_time = busiest;
    foresee_ageing(all);
  }

  void aged() {
    const Summary done =
        run(in_worst_case(trials_at(1, Loss::long_ago)), on_aged(entrant_.aged)).front();
    note_p99(done);
    lose_the_busiest_instead(done);
  }

  void catch_up() { run(in_worst_case(at_highest_load()), at_highest_load_in_words()); }

  /// For how long the load had to wait. What is sent again is as much work as what has waited.
  [[nodiscard]] Seconds outage_in(const Summary& run) const {
    const Seconds loss = question_.as_written().warmup;
    Seconds end = loss;
    for (const Finding& finding : run.findings) {
      if (finding.kind == FindingKind::outage || finding.kind == FindingKind::overload)
        end = std::max(end, finding.to.value_or(loss));
    }
    return end - loss + static_cast<double>(run.messages.replayed) / std::max(run.offered, Rate(1));
  }

  void lose_each_kind_of_host(bool silently) {
    const std::string loss = silently ? "after a silent loss" : "after a crash";
    lose_hosts(silently, {}, loss);
    const Scenario candidate = question_.scenario(entrant_.point, 1, entrant_.settings()).scenario;
    for (const auto& [host, setting] : question_.other_losses(candidate)) {
      if (entrant_.passes()) lose_hosts(silently, {setting}, fmt::format("{} of {}", loss, host));
    }
  }

  void lose_hosts(bool silently, const Settings& further, const std::string& loss) {
    std::vector<Trial> all = trials_at(1, Loss::in_the_run, further);
    for (Trial& trial : all) {
      if (trial.scenario.fidelity == Fidelity::automatic && question_.has_fixed_capacity())
        trial = trial.thinned_out();
    }
    if (silently) all = in_worst_case(all, question_.lost_hosts().size());
    for (const Summary& done : run(all, loss)) {
      if (entrant_.passes())
        entrant_.outage = std::max(entrant_.outage, std::optional(outage_in(done)));
    }
    const Seconds allowed = question_.recovery();
    if (!entrant_.passes() || !all.front().thinned || allowed == Seconds()) return;
    const double needed = allowed / std::max(allowed - *entrant_.outage, allowed / most_growth);
    if (needed <= entrant_.catch_up) return;
    entrant_.catch_up = std::ceil(needed / catch_up_step) * catch_up_step;
    try_sample(in_worst_case(at_highest_load()));
    if (entrant_.passes()) catch_up();
    if (!entrant_.passes()) entrant_.stage = Stage::catch_up;
  }

  void fresh_seeds() {
    if (!entrant_.draws.front().empty()) {
      entrant_.draws = {{}};
      entrant_.p99 = no_value;
      steady();
      if (!entrant_.passes()) return;
    }
    std::vector<Trial> all = trials_at(1, Loss::long_ago);
    Trial trial = (entrant_.aged.empty() ? all : in_worst_case(all)).front();
    Scenario& scenario = trial.scenario;
    if (scenario.peak.varies && scenario.peak.rate * exact_at_the_peak < affordable_messages) {
      const Seconds peak = TotalLoad(scenario).peak(scenario.warmup, scenario.duration).at;
      const Seconds from = std::max(peak - seconds(1), Seconds());
      scenario.exact_during.emplace_back(from, from + exact_at_the_peak);
      trial.fingerprint += " exact at the peak";
    }
    const Outcome outcome = trials_.run_on_fresh_seeds(trial, entrant_.fresh);
    conclude(outcome, entrant_.fresh.front(), on_aged(entrant_.aged));
    const Estimate p99 = estimate_of(entrant_.fresh, p99_of);
    if (p99.count > 0) entrant_.p99 = p99.mean;
  }

  Trials& trials_;
  const Question& question_ = trials_.question();
  Entrant& entrant_;
};

}  // namespace

Settings Entrant::settings() const {
  Settings all;
  for (const FreeChange& change : changes) all.push_back(change.key + "=" + change.to);
  return all;
}

Entrant Entrant::probe(double at_load, std::vector<Settings> in_draws) const {
  return {point, at_load, changes, std::move(in_draws), catch_up, true};
}

bool advance(Trials& trials, Entrant& entrant, Stage last) {
  while (entrant.passes() && entrant.stage <= last) {
    Examination(trials, entrant).take(entrant.stage);
    if (entrant.passes()) entrant.stage = static_cast<Stage>(static_cast<int>(entrant.stage) + 1);
  }
  return entrant.passes();
}

}  // namespace spillway::plan
