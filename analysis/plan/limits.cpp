#include "spillway/analysis/plan/limits.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "spillway/models/core/full.hpp"
#include "spillway/sim/run/subsystems.hpp"

namespace spillway::plan {
namespace {

/// Loads that are nearer than this are not told apart. No cost is known so closely.
constexpr double finest_step = 1.03;
/// A guess from the pilot's meters is seldom further out.
constexpr double step_from_a_guess = 1.2;
/// A cluster that fails at this share of the first guess does not fail for its load.
constexpr double lightest_share = 1e-3;
/// Four halvings find a share of draws to within three points.
constexpr int most_probes = 4;
/// A second or two's worth.
constexpr double events_for_probes = 8e6;
constexpr std::size_t breaks_listed = 3;

bool try_load(Trials& trials, Entrant& entrant) {
  const bool passes = advance(trials, entrant);
  trials.announce(entrant.point, entrant.load,
                  (entrant.draws.front().empty() ? "" : "in a hard draw, ") +
                      (passes ? "passes" : entrant.outcome.reason));
  return passes;
}

/// Takes ever longer steps until one load passes and one fails, and then halves the gap.
void narrow(Trials& trials, const Entrant& like, double step, double most, Climb& climb) {
  for (double load = like.load; load >= like.load * lightest_share; step *= step) {
    Entrant entrant = like;
    entrant.load = rounded_to_digits(load, 3);
    const bool passes = try_load(trials, entrant);
    if (like.draws.front().empty() && !std::isnan(entrant.p99))
      climb.curve.push_back({entrant.load, Seconds(entrant.p99), passes});
    // A run with too few messages to tell says less of the cause than one that missed.
    const bool tells_less = climb.failed && climb.failed->outcome.misses() && !climb.passed &&
                            !entrant.outcome.misses();
    const double top = passes ? (climb.failed ? climb.failed->load : HUGE_VAL) : entrant.load;
    if (passes || !tells_less) (passes ? climb.passed : climb.failed) = std::move(entrant);
    if (!climb.passed) {
      load /= step;
    } else if (top <= climb.passed->load * finest_step || (passes && load >= most)) {
      return;
    } else {
      load = std::min(std::isinf(top) ? load * step : std::sqrt(climb.passed->load * top), most);
    }
  }
}

double share_of_disk_limit(const Question& question, const Summary& run) {
  return forecast_of(run, question.horizon()).disk_share / question.slo().disk.value_or(1);
}

/// On the line through two runs. Zero if its use does not rise.
double load_that_fills(const Question& question, const Resource& resource, const Entrant& light,
                       const Entrant& heavy) {
  const auto share_in = [&](const Entrant& it) {
    return resource.part == Resource::Part::space ? share_of_disk_limit(question, it.steady)
                                                  : use_of(resource, it.steady).most;
  };
  // Under a heavy load, threads also count as busy while they wait for cores.
  const double slope = resource.part == Resource::Part::threads
                           ? share_in(light) / light.load
                           : (share_in(heavy) - share_in(light)) / (heavy.load - light.load);
  return slope > 0 ? light.load + (1 - share_in(light)) / slope : 0;
}

/// The disks fill when they hold what `load` would write until the horizon. If rows stay for longer
/// than that, the months of lighter load on the way count too.
double months_until_full(const Question& question, double load, double growth) {
  const double at_that_load = months_until(load, growth);
  const Seconds horizon = question.horizon();
  if (horizon == Seconds() || outline_of(question.as_written()).data_grows_for <= horizon)
    return at_that_load;
  const double pace = std::log1p(growth);
  const double months_of_data = load * (horizon / seconds(3600 * hours_a_month));
  return std::min(std::log1p(months_of_data * pace) / pace, at_that_load);
}

}  // namespace

double months_until(double load, double growth) {
  return std::max(std::log(load) / std::log1p(growth), 0.0);
}

Climb find_highest_load(Trials& trials, const Entrant& start, double most) {
  Climb climb;
  narrow(trials, start.probe(start.load, start.draws), step_from_a_guess, most, climb);
  if (!climb.passed) return climb;
  Entrant thorough = start;
  thorough.load = std::exchange(climb.passed, std::nullopt)->load;
  narrow(trials, thorough, finest_step, thorough.load, climb);
  return climb;
}

void describe_limits(Trials& trials, const Climb& climb, Level& level) {
  const Question& question = trials.question();
  const Entrant& highest = climb.passed.value();
  level.curve = climb.curve;
  Entrant light;
  for (const double share : {0.75, 0.5, 0.25}) {
    light = highest.probe(rounded_to_digits(highest.load * share, 3));
    const bool passes = advance(trials, light, Stage::aged);
    if (!std::isnan(light.p99)) level.curve.push_back({light.load, Seconds(light.p99), passes});
  }
  // Of two runs at one load, the later was the more thorough.
  std::ranges::reverse(level.curve);
  std::ranges::stable_sort(level.curve, {}, &CurvePoint::load);
  level.curve.erase(std::ranges::unique(level.curve, {}, &CurvePoint::load).begin(),
                    level.curve.end());
  if (!climb.failed) return;

  const Entrant& failed = *climb.failed;
  const ResourceUse busiest = question.busiest_in(highest.steady);
  const auto dated = [&](Break it, bool of_space) {
    if (const std::optional<double> growth = question.growth())
      it.month =
          of_space ? months_until_full(question, it.load, *growth) : months_until(it.load, *growth);
    return it;
  };
  Break first = dated({failed.outcome.reason, failed.load, true},
                      failed.outcome.disk_share > question.slo().disk);
  for (const Resource& resource : question.candidates().resources()) {
    const bool is_space = resource.part == Resource::Part::space;
    if (failed.outcome.disk_share ? is_space
                                  : resource.includes(busiest) && busiest.utilization > 0.5) {
      first.what = resource.words() + ": " + first.what;
    } else if (const double load = load_that_fills(question, resource, light, highest); load > 0) {
      level.breaks.push_back(
          dated({resource.words(), rounded_to_digits(std::max(load, failed.load), 3)}, is_space));
    }
  }
  level.breaks.insert(level.breaks.begin(), first);
  std::ranges::stable_sort(level.breaks, {}, [](const Break& it) {
    return std::pair(it.month, std::pair(!it.simulated, it.load));
  });
  level.breaks.resize(std::min(level.breaks.size(), breaks_listed));
}

bool can_afford_a_probe(const Question& question, const Entrant& entrant, double spent) {
  // Without draws, headroom is all that a plan can set against the model's error.
  return !question.confidence() || spent + entrant.events <= events_for_probes;
}

double find_headroom(Trials& trials, const Entrant& winner) {
  const Question& question = trials.question();
  const double used = std::max({question.busiest_in(winner.steady).utilization * winner.catch_up,
                                share_of_disk_limit(question, winner.steady), 0.01});
  double multiple = full_utilization / used;
  double spent = 0;
  for (int probe = 0; probe < most_probes / 2 && multiple > finest_step; ++probe) {
    if (!can_afford_a_probe(question, winner, spent)) break;
    Entrant entrant = winner.probe(rounded_to_digits(winner.load * multiple, 3));
    if (try_load(trials, entrant)) return rounded_to_digits(entrant.load / winner.load - 1, 3);
    spent += entrant.events;
    multiple = std::sqrt(multiple);
  }
  return 0;
}

double find_confidence(Trials& trials, const Entrant& entrant, const Draws& draws,
                       const std::vector<double>& shares, double passed) {
  double failed = draws.severity_for(shares);
  // It failed there, whatever a winner with other hardware did.
  if (passed >= failed) passed = draws.severity_known(shares, std::vector<double>(shares.size()));
  passed = std::min(passed, failed);
  double spent = 0;
  for (int probe = 0; probe < most_probes; ++probe) {
    if (!can_afford_a_probe(trials.question(), entrant, spent)) break;
    const double severity = std::midpoint(passed, failed);
    Entrant drawn = entrant.probe(entrant.load, draws.at(severity));
    (advance(trials, drawn) ? passed : failed) = severity;
    spent += drawn.events;
  }
  return draws.share_covered(shares, passed);
}

}  // namespace spillway::plan
