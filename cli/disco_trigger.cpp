#include <cmath>

#include <fmt/format.h>

#include "command.hpp"
#include "spillway/analysis/runner/axis.hpp"
#include "spillway/analysis/studies/disco/replays.hpp"
#include "spillway/io/csv/series.hpp"
#include "spillway/io/json/fields.hpp"
#include "spillway/io/text/values.hpp"
#include "spillway/models/core/problem.hpp"
#include "standard_streams.hpp"

namespace spillway::cli {
namespace {

struct DiscoTriggerArguments {
  std::string series;
  std::string thetas = "0.5";
  std::string reports = "3";
  std::string out;
  bool json = false;
};

struct Triggers {
  std::vector<reproduce::Replay> points;
};

void declare(Fields& fields, Triggers& triggers) {
  fields.format(1);
  std::vector<Seconds>& times = triggers.points.front().times;
  std::size_t count = times.size();
  fields.add("triggers", count, "How often Algorithm 1 fired.");
  fields.add("times_s", times, "When it fired.");
  fields.add("points", triggers.points, "Each pair of settings. The fields above are the first's.");
}

/// A flag's list, written as a sweep's values are.
template <class Value>
std::vector<Value> listed_in(const std::string& flag, const std::string& text, Value least,
                             std::vector<Problem>& problems) {
  constexpr double most_values = 50;
  const Axis axis = Axis::parse("value=" + text, flag);
  std::vector<Value> values;
  try {
    if (axis.size() > most_values)
      throw BadValue(fmt::format("takes at most {} values", most_values));
    for (std::size_t i = 0; static_cast<double>(i) < axis.size(); ++i) {
      values.push_back(parse<Value>(axis[i]));
      if (std::isfinite(values.back()) && values.back() >= least) continue;
      throw BadValue(fmt::format("must be at least {}, not {}", least, axis[i]));
    }
  } catch (const BadValue& fault) {
    problems.push_back({{.key = flag}, fault.what()});
  }
  return values;
}

void print_one(const reproduce::Replay& replay, std::size_t reports) {
  constexpr std::size_t most_shown = 20;
  fmt::print("Reports   {}\nTriggers  {}\n", reports, replay.times.size());
  if (replay.times.empty()) return;
  std::vector<double> times;
  for (const Seconds time : replay.times) {
    if (times.size() < most_shown) times.push_back(time.value());
  }
  fmt::print("At, in s  {:.10g}{}\n", fmt::join(times, ", "),
             replay.times.size() > most_shown ? ", … (--json lists all)" : "");
}

Exit trigger(const DiscoTriggerArguments& options) {
  std::vector<Problem> problems;
  const std::vector<double> thetas = listed_in("--theta", options.thetas, 0.0, problems);
  const std::vector<int> reports = listed_in("--reports", options.reports, 1, problems);
  if (!problems.empty()) throw BadInput(std::move(problems));

  const Series series = read_series(options.series, "utility", parse<double>);
  if (!series.warning.empty()) tell("warning: " + series.warning);
  std::vector<disco::Score> scores;
  for (std::size_t i = 0; i < series.times.size(); ++i) {
    scores.push_back({series.start + series.times[i], series.values[i]});
  }
  const std::vector<reproduce::Replay> grid = reproduce::replay_grid(scores, thetas, reports);
  const report::Reproduction figures = reproduce::trigger_figures(grid, scores.size());
  if (!options.out.empty()) report::save(figures, options.out);

  if (options.json) {
    fmt::print("{}", to_json(Triggers{grid}));
  } else if (grid.size() == 1) {
    print_one(grid.front(), scores.size());
  } else {
    fmt::print("{}", report::as_text(figures));
  }
  return Exit::done;
}

const Registration disco_trigger_command([](Command& root) {
  static DiscoTriggerArguments options;
  root.subcommand("disco", "Use DIsCO's algorithms on their own")
      .subcommand(
          "trigger", "Replay Algorithm 1 over a recorded series of utilities",
          "spillway disco trigger utility.csv --theta 0.5,1,2,4,8 --reports 1..5 --out figures")
      .option("SERIES", options.series, "A CSV file with columns time and utility", required)
      .option("--theta NUMBERS", options.thetas,
              "The relative change of slope that counts (0.5), or A,B,C or FROM..TO:STEP")
      .option("--reports COUNTS", options.reports, "The reports in a set (3), or a list of them")
      .option("--out DIR", options.out, "Draw the paper's Figs. 7 and 8 in this folder")
      .flag("--json", options.json, "Print JSON instead of a table")
      .action([] { return trigger(options); });
});

}  // namespace
}  // namespace spillway::cli
