#include "spillway/analysis/studies/arion/reproduce.hpp"

#include "spillway/analysis/studies/arion/parts.hpp"
#include "spillway/sim/scenario/load.hpp"
#include "spillway/sim/scenario/shipped.hpp"

namespace spillway {

void arion::Study::score(report::Claim claim, bool holds, std::string if_not) {
  claim.verdict = report::verdict_if(holds);
  if (!holds) claim.reason = std::move(if_not);
  page.scorecard.push_back(std::move(claim));
}

report::Reproduction reproduce_arion(int jobs, std::size_t stride,
                                     const std::vector<std::string>& settings) {
  const std::filesystem::path file = data_folder() / "scenarios/arion/testbed.yaml";
  arion::Study study{arion::Testbed(load_scenario(file.string(), settings).scenario), jobs, stride};
  study.page.name = "Arion";
  study.page.citation =
      "N. Nguyen, M. M. H. Khan, Y. Albayram, K. Wang and S. Gokhale, Arion: A Model-driven "
      "Middleware for Minimizing Data Loss in Stream Data Storage";
  study.page.assumptions = {
      "The costs are arion-testbed's: a serial client for each stream, a lock on each row, and one "
      "coordinator for the whole ring. They were fitted to the rows marked so.",
      "Writes use consistency ONE. A client sends at even intervals, with up to 128 writes in "
      "flight and a buffer of one second.",
      "Only the figures that the paper states in words or tables are compared, not its charts."};

  const arion::Training training = arion::rerun_training(study);
  arion::rerun_figure_3(study);
  arion::rerun_read_back(study);
  arion::rerun_figure_4(study, training.fit.regression);
  arion::rerun_table_iii(study, training);
  arion::rerun_table_vi(study, training);
  arion::rerun_table_vii(study);
  return study.page;
}

}  // namespace spillway
