#include "spillway/analysis/fit/observations.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "spillway/analysis/fit/tolerances.hpp"
#include "spillway/analysis/runner/measures.hpp"
#include "spillway/io/csv/csv.hpp"
#include "spillway/io/text/limits.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/io/text/values.hpp"

namespace spillway::fit {
namespace {

/// Leaves most rows to fit to, and one to test on even in a table of four.
constexpr std::size_t hold_out_every = 4;

/// What a heading stands for.
struct Meaning {
  std::string measure;
  std::string unit;  ///< Of a bare number. If empty, a time needs one of its own.
};

/// Each measure under its column's name in runs.csv, and as people write it: p99_s, p99_ms, p99.
const std::map<std::string, Meaning>& headings() {
  static const auto all = [] {
    std::map<std::string, Meaning> known{{"throughput", {"throughput_per_s"}},
                                         {"loss", {"loss_fraction"}}};
    std::vector<Measure> numbers{{"complete_latency_s", "storm.complete_latency_s"}};
    std::ranges::copy_if(measures(), std::back_inserter(numbers), &Measure::averaged);
    for (const Measure& measure : numbers) {
      const std::string name(measure.name);
      const std::string field(measure.path.starts_with("storm.") ? measure.path : measure.name);
      known[name] = {field};
      if (unit_of_measure(field) != Unit::seconds) continue;
      const std::string stem = name.substr(0, name.size() - 2);
      known[stem] = {field};
      for (const char* unit : {"s", "ms", "us"}) known[stem + "_" + unit] = {field, unit};
    }
    return known;
  }();
  return all;
}

std::vector<std::string> known_headings() {
  std::vector<std::string> names;
  for (const auto& [name, meaning] : headings()) names.push_back(name);
  return names;
}

/// No scenario key has the path of one of the summary's times or rates.
std::optional<Meaning> meaning_of(const std::string& heading) {
  if (headings().contains(lower_case(heading))) return headings().at(lower_case(heading));
  const std::string prefix = "summary.";
  const bool marked = heading.starts_with(prefix);
  const std::string path = marked ? heading.substr(prefix.size()) : heading;
  const Unit unit = unit_of_measure(path);
  const bool timed =
      unit == Unit::seconds || unit == Unit::per_second || unit == Unit::bytes_per_second;
  if (!marked && !(timed && path.find('.') != std::string::npos)) return std::nullopt;
  return Meaning{path, unit == Unit::seconds ? "s" : ""};
}

bool is_scenario_key(const std::string& name) {
  static const std::vector<std::string> top_level{"load",     "duration", "warmup", "seed",
                                                  "fidelity", "platform", "events"};
  return name.find('.') != std::string::npos || std::ranges::count(top_level, name) > 0;
}

/// The columns of runs.csv that are not observations, and notes.
bool is_bookkeeping(const std::string& name) {
  static const std::vector<std::string> names{"",       "status", "cause", "run",   "verdict",
                                              "wall_s", "note",   "notes", "source"};
  return name.starts_with("note_") || std::ranges::count(names, name) > 0 ||
         std::ranges::count(measures(), name, &Measure::name) > 0;
}

/// As people, spreadsheets and data frames leave a result out.
bool is_not_measured(std::string_view cell) {
  static const std::vector<std::string> marks{"",     "n/a",  "n.a.", "na", "#n/a", "<na>", "nan",
                                              "null", "none", "-",    "--", "–",    "—",    "?"};
  return std::ranges::count(marks, lower_case(cell)) > 0;
}

double measured_value(const std::string& text, const Meaning& meaning) {
  const std::string& name = meaning.measure;
  const bool bare = split_unit(text).unit.empty();
  const Unit unit = unit_of_measure(name);
  double value = 0;
  if (unit == Unit::seconds) {
    value = parse<Seconds>(with_unit(text, meaning.unit)).value();
  } else if (unit == Unit::fraction) {
    value = parse_fraction(text);
    if (value > 1) throw BadValue(in_quotes(text) + " is above 1; write a percentage with its %");
  } else {
    value =
        name == "throughput_per_s" && !bare ? parse<Rate>(text).value() : parse_any_quantity(text);
  }
  if (value < 0) throw BadValue("must be zero or more");
  if (value == 0 && unit == Unit::seconds)
    throw BadValue("a time of zero cannot be fitted; leave the cell empty");
  return value;
}

bool is_held_out(std::string_view use) {
  const std::string word = lower_case(use);
  if (word != "fit" && word != "predict") throw BadValue(in_quotes(use) + " is not fit or predict");
  return word == "predict";
}

/// Keys are in lower case, but for the names that users give to their components and groups.
std::string spelled(const Csv::Column& heading) {
  const std::string written = heading.written.substr(0, heading.name.size());
  const std::size_t dot = written.find('.');
  const bool keeps_case =
      dot != std::string::npos && written.substr(0, dot) == heading.name.substr(0, dot);
  return keeps_case ? written : heading.name;
}

void read_column(const Csv& csv, std::size_t column, Observations& table,
                 std::vector<Problem>& faults) {
  const Csv::Column& heading = csv.columns()[column];
  if (!heading.name.empty()) std::ignore = csv.find(heading.name);  // Refuses one given twice.
  const std::string name = spelled(heading);
  std::vector<Observation>& rows = table.rows;
  const auto each_row = [&](const auto& read_row) { csv.each_row(column, faults, read_row); };
  if (const auto meaning = meaning_of(name)) {
    each_row([&](std::size_t row) {
      if (is_not_measured(csv.cell(row, column))) return;
      rows[row].measured.push_back(
          {meaning->measure, measured_value(csv.value(row, column), *meaning)});
    });
  } else if (heading.name == "use") {
    each_row([&](std::size_t row) { rows[row].held_out = is_held_out(csv.cell(row, column)); });
  } else if (is_scenario_key(name)) {
    each_row([&](std::size_t row) {
      rows[row].settings.push_back(name + "=" + csv.value(row, column));
    });
  } else if (!is_bookkeeping(heading.name)) {
    table.warnings.push_back(
        {csv.where_header(),
         fmt::format("the column {} is not a scenario key or a result, and is left out{}",
                     in_quotes(heading.written), did_you_mean(name, known_headings()))});
  }
}

void add_table_rows(const Csv& csv, Observations& observations, std::vector<Problem>& faults) {
  if (csv.rows() > limits::observed_rows) {
    throw BadInput(csv.where_header(), fmt::format("has {} rows, and the limit is {}", csv.rows(),
                                                   limits::observed_rows));
  }
  const std::size_t earlier_faults = faults.size();
  Observations table{std::vector<Observation>(csv.rows()), observations.warnings};
  for (std::size_t column = 0; column < csv.columns().size(); ++column)
    read_column(csv, column, table, faults);
  observations.warnings = table.warnings;
  const bool sound = faults.size() == earlier_faults;
  const auto status = csv.find("status");
  for (std::size_t row = 0; row < csv.rows(); ++row) {
    table.rows[row].where = {csv.where(row, 0).file, csv.where(row, 0).line};
    if (!table.rows[row].measured.empty()) {
      observations.rows.push_back(table.rows[row]);
    } else if (sound && !(status && csv.cell(row, *status) != "ok")) {
      faults.push_back({table.rows[row].where, "this row measures nothing"});
    }
  }
}

}  // namespace

double tolerance_of(std::string_view measure) {
  if (unit_of_measure(measure) != Unit::seconds) return throughput_tolerance;
  return measure.find("p9") == std::string_view::npos ? latency_tolerance : tail_tolerance;
}

Observations read_observations(const std::vector<std::string>& files,
                               const StudyScenario& scenario) {
  Observations observations;
  std::vector<Problem> faults;
  bool marked = false;
  for (const std::string& file : files) {
    try {
      const std::string text = read_text(file, limits::csv_file);
      if (looks_like_stress(text)) {
        add_stress_rows(parse_stress(text, file), scenario.load(), observations);
        continue;
      }
      std::vector<std::string> expected = known_headings();
      expected.insert(expected.end(), {"use", "storm.complete_latency_s"});
      const Csv csv(text, file, expected);
      marked |= csv.find("use").has_value();
      add_table_rows(csv, observations, faults);
    } catch (const BadInput& error) {
      faults.insert(faults.end(), error.problems().begin(), error.problems().end());
    }
  }
  if (!faults.empty()) throw BadInput(faults);

  // Not the last of each four, which in a table of four would be an extrapolation.
  for (std::size_t row = hold_out_every - 2; !marked && row + 1 < observations.rows.size();
       row += hold_out_every) {
    observations.rows[row].held_out = true;
  }
  return observations;
}

}  // namespace spillway::fit
