#include "spillway/analysis/report/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include "spillway/analysis/report/pages.hpp"
#include "spillway/analysis/report/run_folder.hpp"
#include "spillway/analysis/report/words.hpp"
#include "spillway/io/json/exported.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/io/yaml/yaml.hpp"

namespace spillway::report {
namespace {

constexpr std::size_t most_runs_compared = 12;
constexpr std::size_t most_differences_printed = 25;

/// The values of several documents by their dotted paths, in the order first met.
class Columns {
 public:
  explicit Columns(std::size_t runs) : runs_(runs) {}

  void add(std::size_t run, const std::string& path, const Node& node) {
    // A cost's origin and source only describe its value.
    if (const Node* value = node.find("value"); value != nullptr && node.find("origin") != nullptr)
      return add(run, path, *value);
    if (node.is_scalar()) return set(run, path, to_tree(node.text));
    for (std::size_t i = 0; i < node.items.size(); ++i)
      add(run, path_to(path, node.items[i].key, i), node.items[i]);
  }

  void add(std::size_t run, const std::string& path, const Tree& tree) {
    if (tree.items.empty()) return set(run, path, tree);
    for (std::size_t i = 0; i < tree.items.size(); ++i)
      add(run, path_to(path, tree.items[i].name, i), tree.items[i]);
  }

  [[nodiscard]] Named<std::vector<Tree>> that_differ() && {
    std::erase_if(rows_, [](const auto& row) {
      return std::ranges::all_of(row.second, [&](const Tree& value) {
        return scalar_text(value) == scalar_text(row.second[0]);
      });
    });
    return std::move(rows_);
  }

 private:
  static std::string path_to(const std::string& path, const std::string& key, std::size_t index) {
    if (key.empty()) return fmt::format("{}[{}]", path, index);
    return path.empty() ? key : path + "." + key;
  }

  void set(std::size_t run, const std::string& path, const Tree& value) {
    const auto [place, is_new] = places_.try_emplace(path, rows_.size());
    if (is_new) rows_.emplace_back(path, runs_);
    const bool none = value.kind == Tree::Kind::number && std::isnan(value.number);
    if (!none) rows_[place->second].second[run] = value;
  }

  std::size_t runs_;
  std::map<std::string, std::size_t> places_;
  Named<std::vector<Tree>> rows_;
};

void add_results(std::size_t run, Summary summary, Columns& results) {
  // The costs are among the keys, findings are sentences, and resources go by name.
  const std::vector<ResourceUse> resources = std::exchange(summary.resources, {});
  for (const Tree& field : to_tree(summary).items) {
    if (field.name != "provenance" && field.name != "costs" && field.name != "findings" &&
        field.name != "name")
      results.add(run, field.name, field);
  }
  for (const ResourceUse& use : resources) {
    Tree busy = to_tree(use.utilization);
    busy.unit = Unit::fraction;
    results.add(run, "utilization of " + use.name, busy);
  }
}

std::string shown(const Tree& value) {
  if (value.kind == Tree::Kind::null) return amount(no_value);
  return value.is_number() ? amount(static_cast<double>(value.number), value.unit)
                           : scalar_text(value);
}

/// Whether a reader would see the difference: it is over 2%, or is not one of numbers.
bool stands_out(const std::vector<Tree>& values) {
  if (!std::ranges::all_of(values, &Tree::is_number)) return true;
  const auto [least, most] = std::ranges::minmax(values, {}, &Tree::number);
  return most.number - least.number > 0.02 * std::abs(most.number);
}

Listing differences(const Comparison& comparison, const Named<std::vector<Tree>>& rows,
                    const char* heading) {
  Listing listing{.columns = {heading}, .most_in_terminal = most_differences_printed};
  listing.columns.insert(listing.columns.end(), comparison.folders.begin(),
                         comparison.folders.end());
  for (const auto& [path, values] : rows) {
    if (!stands_out(values)) continue;
    std::vector<Cell>& row = listing.rows.emplace_back(1, path);
    for (const Tree& value : values) row.emplace_back(shown(value));
  }
  return listing;
}

Listing side_by_side(const Comparison& comparison) {
  Listing listing{.columns = {"Run", "Load", "Throughput", "p50", "p99", "Loss", "Bottleneck"},
                  .in_terminal = true};
  for (std::size_t i = 0; i < comparison.runs.size(); ++i) {
    const Summary& run = comparison.runs[i].summary;
    listing.rows.push_back(
        {comparison.folders[i],
         Cell(lower_case(title_of(word_for(run.verdict))), tone_for(run.verdict)),
         amount(run.throughput), amount(run.latency.p50), amount(run.latency.p99),
         percent(run.loss_fraction),
         run.bottleneck.name + ", " + whole_percent(run.bottleneck.utilization) + " busy"});
  }
  return listing;
}

Figure overlay(const Comparison& comparison, const std::string& title, const char* column,
               Unit unit) {
  Chart chart{{"Time", Unit::seconds}, {title, unit, unit == Unit::seconds}};
  for (std::size_t i = 0; i < comparison.runs.size(); ++i)
    chart.series.push_back(series_of(comparison.runs[i], comparison.folders[i], column));
  return {title, "", chart};
}

std::string how_they_differ(const Comparison& comparison) {
  if (comparison.keys.empty()) {
    return comparison.results.empty()
               ? "The runs have the same scenario and the same results."
               : "The runs have the same scenario, but their results differ.";
  }
  std::vector<std::string> held;
  for (std::size_t i = 0; i < comparison.runs.size(); ++i) {
    if (comparison.runs[i].summary.verdict == RunVerdict::held)
      held.push_back(comparison.folders[i]);
  }
  const std::size_t keys = comparison.keys.size();
  return fmt::format("The scenarios differ in {}, and the load is held in {}.",
                     keys == 1 ? comparison.keys[0].first : counted(keys, "key"),
                     held.empty() ? "none of the runs" : joined(held, " and "));
}

}  // namespace

Comparison compare_runs(const std::vector<std::string>& folders) {
  if (folders.size() < 2 || folders.size() > most_runs_compared)
    throw BadInput({}, fmt::format("name from 2 to {} folders, each made by `spillway run --out`",
                                   most_runs_compared));
  Comparison comparison{folders};
  Columns keys(folders.size());
  Columns results(folders.size());
  for (std::size_t run = 0; run < folders.size(); ++run) {
    const std::filesystem::path folder = folders[run];
    if (std::error_code error; !exists(folder / "summary.json", error))
      throw BadInput({.file = folder},
                     "holds no run; name a folder that `spillway run --out` made");
    add_results(run, comparison.runs.emplace_back(read_run_folder(folder)).summary, results);
    keys.add(run, "", read_yaml(folder / "scenario.yaml"));
  }
  comparison.keys = std::move(keys).that_differ();
  comparison.results = std::move(results).that_differ();
  return comparison;
}

Page comparison_page(const Comparison& comparison) {
  Listing keys = differences(comparison, comparison.keys, "Key");
  Listing results = differences(comparison, comparison.results, "Result");
  keys.in_terminal = results.in_terminal = true;
  results.caption = "Those that differ by over 2%. `--json` lists all.";
  Page page{
      .kind = "Comparison",
      .name = joined(comparison.folders, " and "),
      .verdict = how_they_differ(comparison),
      .remarks = {"Each run is one seed, so a small difference may be chance. `spillway sweep "
                  "--seeds` tells."},
      .sections = {{"Side by side", {side_by_side(comparison)}},
                   {"Keys that differ", {keys}},
                   {"Over time",
                    {Wide{overlay(comparison, "Completed", "completed_per_s", Unit::per_second)},
                     Wide{overlay(comparison, "p99 latency", "p99_s", Unit::seconds)},
                     overlay(comparison, "Pending messages", "pending", Unit::none),
                     overlay(comparison, "Lost", "lost_per_s", Unit::per_second)}},
                   {"Results that differ", {results}}}};
  for (std::size_t i = 0; i < comparison.runs.size(); ++i) {
    Page own;
    judge_run(comparison.runs[i].summary, own);
    page.findings.push_back(comparison.folders[i] + ": " + own.verdict);
  }
  return page;
}

void declare(Fields& fields, Comparison& comparison) {
  fields.format(1);
  fields.add("runs", comparison.folders, "The folders, as they were named.");
  fields.add("keys", comparison.keys,
             "Each scenario key that differs, with its value in each run.");
  fields.add("results", comparison.results, "The same for the fields of the summaries.");
}

}  // namespace spillway::report
