#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "command.hpp"
#include "spillway/io/json/fields.hpp"
#include "spillway/io/text/columns.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/io/text/values.hpp"
#include "spillway/models/arion/predictor.hpp"
#include "spillway/models/arion/unplaced.hpp"
#include "spillway/models/core/problem.hpp"
#include "spillway/sim/run/own_models.hpp"
#include "spillway/sim/scenario/arion_model_file.hpp"
#include "spillway/sim/scenario/load.hpp"

namespace spillway::cli {
namespace {

struct ArionPredictArguments {
  std::string scenario;
  std::string rates;
  std::string sizes;
  std::optional<int> replication;
  std::string model;
  bool json = false;
};

struct AdaptiveVerdict : arion::Utilization {};

struct OverloadVerdicts {
  arion::Prediction paper;
  std::optional<AdaptiveVerdict> adaptive;
};

void declare(Fields& fields, AdaptiveVerdict& used) {
  bool overloaded = used.highest() > arion::overloaded_above;
  fields.add("overloaded", overloaded, "Whether the streams need over 96% of a limit.");
  fields.add("stream_utilization", used.stream, "Of the busiest client's limit.", Unit::fraction);
  fields.add("partition_utilization", used.partition, "Of the busiest row's limit.",
             Unit::fraction);
  fields.add("ring_utilization", used.ring, "Of the ring's limit.", Unit::fraction);
  fields.add_if(used.host > 0, "host_utilization", used.host, "Of the busiest client host's limit.",
                Unit::fraction);
}

void declare(Fields& fields, OverloadVerdicts& verdicts) {
  fields.format(1);
  fields.add("predicted_rate_per_s", verdicts.paper.predicted_rate, "Eq. 1's rate for a stream.");
  fields.add("overloaded", verdicts.paper.overloaded, "The verdict of the paper's policy.");
  fields.add_if_any("adaptive", verdicts.adaptive, "The verdict of a trained model's limits.");
}

/// The positive values of a flag such as `--rates 100,2000/s`. A bare number gets `unit`, if any.
template <class Value>
std::vector<Value> read_list(const std::string& flag, const std::string& list,
                             const std::string& unit, std::vector<Problem>& problems) {
  std::vector<Value> values;
  for (const std::string_view item : split(list, ',')) {
    Value& value = values.emplace_back();
    try {
      // Otherwise "45,000" would pass for two streams.
      if (item.starts_with("00"))
        throw BadValue("commas separate streams; write 45000, not 45,000");
      value = parse_positive<Value>(std::string(item), unit);
    } catch (const BadValue& fault) {
      problems.push_back({{.key = flag}, fault.what()});
    }
  }
  return values;
}

std::vector<arion::Demand> read_demands(const ArionPredictArguments& options) {
  std::vector<Problem> problems;
  const auto rates = read_list<Rate>("--rates", options.rates, "/s", problems);
  const auto sizes = read_list<Bytes>("--size", options.sizes, "", problems);
  if (sizes.size() != 1 && sizes.size() != rates.size()) {
    problems.push_back(
        {{.key = "--size"},
         fmt::format("give one size, or one for each of the {} rates", rates.size())});
  }
  if (options.replication ? *options.replication < 1 : options.scenario.empty()) {
    problems.push_back(
        {{.key = "--replication"},
         options.replication ? "must be at least 1" : "is required without a SCENARIO"});
  }
  if (!options.scenario.empty() && !options.model.empty()) {
    problems.push_back({{.key = "--model"}, "give either a SCENARIO or a model"});
  }
  if (!problems.empty()) throw BadInput(std::move(problems));

  std::vector<arion::Demand> demands;
  for (const Rate rate : rates) demands.push_back({rate, sizes[demands.size() % sizes.size()]});
  return demands;
}

arion::Model read_model(const std::string& name) {
  if (name.empty()) return {};
  return read_at({.key = "--model"}, [&] { return read_arion_model(find_arion_model(name)); });
}

/// The scenario's model, trained for these streams unless it names one, and its copies of a row.
std::pair<arion::Model, int> model_of_scenario(const ArionPredictArguments& options,
                                               const std::vector<arion::Demand>& demands) {
  // This also gives Arion to a scenario that has none.
  std::vector<std::string> settings{"controllers.arion={rates: measured, redirect: false}"};
  if (options.replication) {
    settings.push_back(fmt::format("cassandra.replication_factor={}", *options.replication));
  }
  Scenario scenario = load_scenario(options.scenario, settings).scenario;
  ArionSurvey& survey = scenario.arion->survey;
  const auto [smallest, largest] = std::ranges::minmax(demands, {}, &arion::Demand::size);
  survey.smallest = smallest.size;
  survey.largest = largest.size;
  survey.streams = static_cast<int>(demands.size());
  survey.one_row = true;
  return {with_own_models(scenario).arion->model, scenario.copies_of_a_row()};
}

Exit predict(const ArionPredictArguments& options) {
  const std::vector<arion::Demand> demands = read_demands(options);
  const auto [model, replication] = options.scenario.empty()
                                        ? std::pair(read_model(options.model), *options.replication)
                                        : model_of_scenario(options, demands);
  const auto verdict = [](bool overloaded) { return overloaded ? "overloaded" : "not overloaded"; };

  const arion::Prediction prediction = arion::predict(demands, {model, replication});
  OverloadVerdicts verdicts{prediction};
  TextRows rows{{"Policy", "Verdict", "Why"},
                {"paper", verdict(prediction.overloaded), prediction.reason()}};
  if (model.limits) {
    const arion::Utilization used = arion::use_of_unplaced({model, replication}, demands);
    verdicts.adaptive = {used};
    rows.push_back(
        {"adaptive", verdict(used.highest() > arion::overloaded_above),
         fmt::format("they need {} limit{}", used.readable_highest(),
                     model.hosts ? ", or less, in nine placements of their rows in ten" : "")});
  }
  fmt::print("{}", options.json ? to_json(verdicts) : in_columns(rows));
  return Exit::done;
}

const Registration arion_predict_command([](Command& root) {
  static ArionPredictArguments options;
  root.subcommand("arion", "Train and try Arion's capacity model")
      .subcommand("predict", "Say whether some streams would overload the ring",
                  "spillway arion predict ingest --rates 6000,1000,30000 --size 100B")
      .option("SCENARIO", options.scenario, "The ring and clients (default: the paper's)")
      .option("--rates RATES", options.rates, "Each stream's messages a second: A,B,C", required)
      .option("--size SIZES", options.sizes, "The size of a message, or one for each stream",
              required)
      .option("--replication", options.replication,
              "The replication factor (default: the scenario's)")
      .option("--model FILE", options.model,
              "A trained model, in place of the paper's coefficients")
      .flag("--json", options.json, "Print JSON instead of a table")
      .action([] { return predict(options); });
});

}  // namespace
}  // namespace spillway::cli
