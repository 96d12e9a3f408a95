#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "spillway/analysis/plan/dominance.hpp"
#include "spillway/analysis/plan/trial.hpp"
#include "spillway/analysis/runner/run_store.hpp"

namespace spillway::plan {

/// Hears a line of text for each thing that the search finds out, as it does.
using Narrator = std::function<void(const std::string&)>;

/// A candidate, with any further settings.
struct Case {
  std::size_t point = 0;
  Settings draw;
};

/// A candidate's run on one seed: the scenario's own, or that of a draw.
struct Screening {
  Outcome outcome;
  Finished<Summary> run;
};

/// A candidate's runs on seeds that played no part in choosing it.
struct Confirmation {
  Outcome outcome;
  std::vector<Finished<Summary>> runs;
  std::vector<Finished<Summary>> worst_case_runs;  ///< Only if those pass.
};

/// A short run stands in for a full one where the scenario is steady, and is a full one elsewhere.
enum class Length { full, short_if_steady };

/// How far a run that is too short to tell is lengthened. With `none` it is not stopped early
/// either, so that its figures compare with another's.
enum class Extension { none, while_small, tenfold };

/// Runs a question's candidates, each run at most once and no further than it must go.
class Trials {
 public:
  /// With a store, a plan that is made again takes its runs from there. A launcher needs one.
  Trials(const Question& question, int jobs, std::optional<RunStore> store, Narrator narrator = {},
         Launcher launcher = {})
      : question_(question),
        jobs_(jobs),
        store_(std::move(store)),
        narrator_(std::move(narrator)),
        launcher_(std::move(launcher)) {}

  [[nodiscard]] const Question& question() const { return question_; }
  /// What the runs so far say of other candidates.
  [[nodiscard]] Dominance& dominance() { return dominance_; }

  /// The resources that the load certainly overloads, each with the share of it that is needed.
  [[nodiscard]] std::map<std::string, double> overloads(std::size_t point, double load,
                                                        const Settings& draw = {}) const;
  [[nodiscard]] bool has_short_run(std::size_t point, double load) const;
  [[nodiscard]] std::vector<Screening> screen(const std::vector<Case>& cases, double load,
                                              Length length, Extension extension);
  /// Takes a screening that is promising on to the worst case: the stores that its run foresees, in
  /// their hardest state, and hosts that are lost silently. Returns the one that fares worse.
  [[nodiscard]] Screening in_worst_case(std::size_t point, double load, Length length,
                                        const Screening& first, const Settings& draw = {});
  /// Three fresh seeds, or six if need be, with no skipping around the peak. Then the same in
  /// the worst case.
  [[nodiscard]] Confirmation confirm(std::size_t point, double load, Extension extension);

  void announce(std::size_t point, double load, const std::string& news) const;
  /// It is printed if the plan is stopped.
  void set_best_so_far(std::size_t point, double load, const std::string& standing);

  [[nodiscard]] std::size_t runs() const { return finished_.size(); }
  [[nodiscard]] const std::set<std::string>& causes_of_failure() const { return causes_; }

 private:
  [[nodiscard]] std::string describe(std::size_t point, double load) const;
  [[nodiscard]] std::optional<WorstCase> worst_case_after(
      std::span<const Finished<Summary>> runs) const;
  /// Runs a trial on fresh seeds, until they decide.
  [[nodiscard]] Outcome run_on_fresh_seeds(Trial trial, double load,
                                           std::vector<Finished<Summary>>& runs);
  /// Runs each again for as long as it asks, until it tells or would be too long.
  [[nodiscard]] std::vector<Screening> run_until_clear(std::vector<Trial> trials,
                                                       const std::string& label);
  /// Puts each in `finished_`, unless it is there.
  void run_new(const std::vector<Trial>& trials, const std::string& label);

  const Question& question_;
  Dominance dominance_{question_};
  int jobs_;
  std::optional<RunStore> store_;
  Narrator narrator_;
  Launcher launcher_;
  std::map<std::string, Finished<Summary>> finished_;  ///< By ID.
  std::set<std::string> causes_;
  mutable std::set<std::string> announced_;
  std::string parting_words_ = "Stopped before any candidate was confirmed.";
};

}  // namespace spillway::plan
