#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include "spillway/analysis/plan/plan.hpp"
#include "spillway/analysis/plan/race.hpp"
#include "spillway/io/text/values.hpp"
#include "spillway/models/core/version.hpp"

namespace spillway::plan {
namespace {

constexpr int seeds_for_noise = 2;
constexpr double most_overload = 100;
constexpr std::array basis_names{"uncertain", "fit", "validation"};

/// By name, the share of each limit of the objective that the run has a figure for.
std::map<std::string, double> shares_of_limits(const Question& question, const Summary& run) {
  std::map<std::string, double> shares;
  const Slo& slo = question.slo();
  if (slo.p99) shares["p99"] = run.latency.p99 / *slo.p99;
  if (slo.loss > 0) shares["loss"] = run.loss_fraction / *slo.loss;
  std::erase_if(shares, [](const auto& share) { return !std::isfinite(share.second); });
  return shares;
}

/// Compares runs of one candidate with the one that has the scenario's own values.
class Yardstick {
 public:
  Yardstick(const Question& question, const Summary& as_given)
      : question_(question), as_given_(as_given) {}

  [[nodiscard]] Response response_of(const Tried& one) const {
    const Summary& run = one.run.result;
    if (!one.run.ok()) return {};
    return {one.outcome.passes(), run.verdict,    question_.busiest_in(run).name,
            demand(run),          run.throughput, run.latency.p99};
  }

  /// The widest swing: in demand, as a share of its own value, or in a figure, as a share of its
  /// limit. How far a figure is past its limit says little, and counts for nothing.
  [[nodiscard]] double swing(const Tried& first, const Tried& second) const {
    if (!first.run.ok() || !second.run.ok()) return no_value;
    double widest = std::abs(demand(first.run.result) - demand(second.run.result)) /
                    std::max(demand(as_given_), 1e-9);
    const auto others = shares_of_limits(question_, second.run.result);
    for (const auto& [name, share] : shares_of_limits(question_, first.run.result)) {
      if (others.contains(name))
        widest = std::max(widest, std::abs(std::min(share, 1.0) - std::min(others.at(name), 1.0)));
    }
    return std::round(widest * 1e6) / 1e6;
  }

 private:
  /// The share of the busiest resource that the load needs. A closed loop's load is what it gets
  /// through with the scenario's own values.
  [[nodiscard]] double demand(const Summary& run) const {
    const auto over = [&](Rate wanted) {
      return wanted == Rate() ? 0 : std::min(wanted / run.throughput, most_overload);
    };
    if (has_closed_loop(run)) return over(as_given_.throughput);
    return question_.busiest_in(run).utilization *
           (run.stable ? 1 : std::max(over(run.offered), 1.0));
  }

  const Question& question_;
  const Summary& as_given_;
};

double in_base_units(const Input& input, double number) {
  const bool multiple = input.unit == "x" || input.unit == "X" || input.unit == "×";
  const std::string text = input.text_of(number);
  return multiple ? split_unit(text).number : parse_any_quantity(text);
}

std::string how_to_measure(const InputEffect& input) {
  const std::string fit = fmt::format("`spillway fit --adjust {}`", input.key);
  if (input.key.ends_with(".heap_floor"))
    return "Read it from the GC log of an idle process: it is the heap in use after a collection.";
  if (input.key.find(".costs.") != std::string::npos)
    return "Load-test the cluster until it saturates, and give the rows to " + fit + ".";
  if (input.key.find(".cost") != std::string::npos) {
    return "Divide the CPU time of the component's threads by the tuples that it executed, or "
           "saturate it and give that row to " +
           fit + ".";
  }
  if (input.key == "load" || input.key.ends_with(".rate"))
    return "Take the peak rate from your dashboards, or narrow the forecast.";
  return "Measure it on the running cluster, or fit it with " + fit + ".";
}

std::string what_to_measure(const SensitivityResult& result) {
  const auto decisive = std::ranges::find_if(
      result.inputs, [&](const InputEffect& input) { return input.effect > result.noise; });
  if (decisive == result.inputs.end()) return "";
  return fmt::format("Measure {} next. {}", decisive->key, how_to_measure(*decisive));
}

Entrant candidate_to_study(Trials& trials, double load, StudyProblems& warnings) {
  if (!trials.question().chooses()) return {};
  const Pilots pilots = fly_pilots(trials);
  Race race(trials, pilots, load);
  if (const std::optional<Entrant> winner = race.find_winner(nullptr, Stage::silence))
    return *winner;
  warnings.add({{.cause = "no candidate passes, so the most expensive one was studied"}});
  return {race.field().back()};
}

std::vector<Input> inputs_with_a_range(const Question& question) {
  std::vector<Input> inputs;
  for (const Factor& factor : factors_of(question))
    inputs.insert(inputs.end(), factor.inputs.begin(), factor.inputs.end());
  std::erase_if(inputs, [](const Input& input) { return input.low == input.high; });
  return inputs;
}

}  // namespace

SensitivityResult find_sensitivity(Trials& trials) {
  const Question& question = trials.question();
  const std::vector<Input> inputs = inputs_with_a_range(question);
  const double load = question.loads().back();
  StudyProblems warnings;
  const Entrant studied = candidate_to_study(trials, load, warnings);
  const std::size_t point = studied.point;

  std::vector<Trial> variants;
  const auto add = [&](const std::string& setting) {
    variants.push_back(trials.trial(point, load, studied.settings() + Settings{setting},
                                    Loss::long_ago, studied.busy_time));
    variants.back().stops_early = false;  // So that its figures compare with another's.
  };
  for (const Input& input : inputs) {
    add(input.set_to(input.low));
    add(input.set_to(input.high));
  }
  for (int seed = seeds_for_noise; seed >= 0; --seed)
    add(fmt::format("seed={}", question.as_written().seed + seed));
  const std::vector<Tried> runs = trials.run(variants, "Trying each input");
  if (!runs.back().run.ok()) throw std::runtime_error("the run failed: " + runs.back().run.cause);

  const Yardstick yardstick(question, runs.back().run.result);
  SensitivityResult result{.name = question.name(),
                           .settings = question.grid().setting_values(point),
                           .load = load,
                           .as_given = yardstick.response_of(runs.back())};
  for (const FreeChange& change : studied.changes)
    result.settings.emplace_back(change.key, typed_value(change.to));
  for (std::size_t i = 2 * inputs.size(); i < runs.size(); ++i)
    result.noise = std::fmax(result.noise, yardstick.swing(runs[i], runs.back()));
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const Input& input = inputs[i];
    const Tried& low = runs[2 * i];
    const Tried& high = runs[2 * i + 1];
    result.inputs.push_back({input.name, in_base_units(input, input.low),
                             in_base_units(input, input.high), yardstick.swing(low, high),
                             input.range(), basis_names.at(static_cast<std::size_t>(input.basis)),
                             yardstick.response_of(low), yardstick.response_of(high)});
  }
  std::ranges::stable_sort(result.inputs, {}, [](const InputEffect& input) {
    if (std::isnan(input.effect)) return std::pair(HUGE_VAL, 0.0);
    return std::pair(-input.effect, -std::abs(input.at_high.demand - input.at_low.demand));
  });
  result.measure_next = what_to_measure(result);

  for (const std::string& warning : question.warnings()) warnings.add({{.cause = warning}});
  for (const std::string& cause : trials.causes_of_failure())
    warnings.add({{.cause = "a run failed: " + cause}});
  if (const std::string exact = costs_taken_as_exact(question.as_written()); !exact.empty())
    warnings.add({{.cause = exact}});
  warnings.add(question.scenario(point, load).scenario.warnings);
  result.warnings = warnings.texts();
  result.provenance = {std::string(version()), trials.runs()};
  return result;
}

}  // namespace spillway::plan
