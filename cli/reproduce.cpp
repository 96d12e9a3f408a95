#include "spillway/analysis/studies/arion/reproduce.hpp"

#include <fmt/core.h>

#include "command.hpp"
#include "spillway/analysis/studies/disco/reproduce.hpp"
#include "spillway/analysis/studies/disco/suite.hpp"
#include "spillway/analysis/studies/rivals/compare.hpp"
#include "spillway/io/files/output_folder.hpp"
#include "spillway/io/text/columns.hpp"

namespace spillway::cli {
namespace {

constexpr const char* series_file = "utility.csv";

struct ReproduceArguments {
  std::string out;
  int jobs = 0;
  bool json = false;
  // For DIsCO.
  std::string only;
  std::optional<std::uint64_t> seed;
  int seeds = 20;
  reproduce::RivalsOptions rivals;
};

std::vector<Problem> faults_of_seeds(int seeds) {
  if (seeds >= 2 && seeds <= 1000) return {};
  return {{{.key = "--seeds"}, fmt::format("must be from 2 to 1000, not {}", seeds)}};
}

Exit run_and_show(const ReproduceArguments& options, const auto& study) {
  if (!options.out.empty()) report::check_can_save(options.out);
  const report::Reproduction result = study();
  if (!options.out.empty()) report::save(result, options.out);
  fmt::print("{}", options.json ? report::as_json(result) : report::as_text(result));
  return Exit::done;
}

Exit reproduce_rivals(const ReproduceArguments& options) {
  if (auto problems = faults_of_seeds(options.rivals.seeds); !problems.empty())
    throw BadInput(problems);
  return run_and_show(options, [&] { return reproduce::compare_rivals(options.rivals); });
}

void print_disco(const report::Reproduction& result) {
  if (!result.scorecard.empty()) fmt::print("{}", report::as_text(result));
  for (const report::Table& table : result.tables) {
    TextRows rows = table.rows;
    rows.insert(rows.begin(), table.columns);
    fmt::print("\n{}.{}{}\n{}", table.title, table.caption.empty() ? "" : " ", table.caption,
               in_columns(rows));
  }
}

Exit reproduce_disco(const ReproduceArguments& options) {
  std::vector<Problem> problems = faults_of_seeds(options.seeds);
  if (!options.only.empty() && options.only != "paper" && options.only != "suite") {
    problems.push_back(
        {{.key = "--only"}, fmt::format("must be paper or suite, not \"{}\"", options.only)});
  }
  if (!problems.empty()) throw BadInput(std::move(problems));
  std::optional<OutputFolder> folder;
  if (!options.out.empty()) {
    report::check_can_save(options.out);
    folder.emplace(options.out, std::vector<std::string>{series_file});
  }

  reproduce::DiscoLab lab{.jobs = options.jobs};
  lab.seed = options.seed.value_or(lab.seed);
  report::Reproduction result = reproduce::disco_preamble();
  std::string series;
  if (options.only != "suite") {
    reproduce::jpeg_quality(lab, result);
    reproduce::codec_threads(lab, result);
    reproduce::data_size(lab, result);
    series = reproduce::triggers(lab, result);
    reproduce::codec_choices(lab, result);
  }
  if (options.only != "paper") reproduce::policy_suite(lab, options.seeds, result);

  if (options.json) {
    fmt::print("{}", report::as_json(result));
  } else {
    print_disco(result);
  }
  if (!folder) return Exit::done;
  report::save(result, folder->path());
  if (!series.empty()) folder->write(series_file, series);
  if (!options.json)
    fmt::print("\nThe figures are in {}\n", (folder->path() / "report.html").string());
  return Exit::done;
}

const Registration reproduce_command([](Command& root) {
  static ReproduceArguments options;
  Command studies = root.subcommand("reproduce", "Run a paper's experiments again, and score them");
  studies
      .subcommand("arion", "Arion's Figs. 2 to 4 and Tables III, VI and VII",
                  "spillway reproduce arion --out arion")
      .option("--out DIR", options.out, "A folder for the scorecard, with its charts")
      .jobs(options.jobs)
      .flag("--json", options.json, "Print JSON instead of a table")
      .action([] { return run_and_show(options, [&] { return reproduce_arion(options.jobs); }); });
  studies
      .subcommand("disco", "DIsCO's figures, and the comparison of compression policies",
                  "spillway reproduce disco --only paper --out disco")
      .option("--out DIR", options.out, "Draw the figures in this folder")
      .option("--only PART", options.only,
              "One part: paper (its figures) or suite (the comparison)")
      .option("--seed", options.seed, "The first seed (1001)")
      .option("--seeds", options.seeds, "Paired seeds in the comparison (20)")
      .jobs(options.jobs)
      .flag("--json", options.json, "Print JSON instead of the scorecard")
      .action([] { return reproduce_disco(options); });
  studies
      .subcommand("rivals", "DIsCO and Arion against scaling and shedding, under four overloads",
                  "spillway reproduce rivals --out rivals")
      .option("--out DIR", options.out, "A folder for the tables, with their charts")
      .option("--seeds", options.rivals.seeds, "Paired seeds (3)")
      .option("--set KEY=VALUE", options.rivals.settings, "KEY=VALUE, for every run")
      .jobs(options.rivals.jobs)
      .flag("--json", options.json, "Print JSON instead of tables")
      .action([] { return reproduce_rivals(options); });
});

}  // namespace
}  // namespace spillway::cli
