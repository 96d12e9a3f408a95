#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "spillway/analysis/plan/question.hpp"
#include "spillway/analysis/plan/trial.hpp"
#include "spillway/analysis/runner/run_store.hpp"
#include "spillway/io/process/interruption.hpp"

namespace spillway::plan {

/// Hears a line of text for each thing that the search finds out, as it does.
using Narrator = std::function<void(const std::string&)>;

/// A run, and what it means for its candidate.
struct Tried {
  Outcome outcome;
  Finished<Summary> run;
};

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
  /// It is not lengthened unless its `longest` is raised.
  [[nodiscard]] Trial trial(std::size_t point, double load, const Settings& further, Loss loss,
                            std::size_t busy_time = 0) const;
  /// Runs each again for as long as it asks, until it tells or would be too long.
  [[nodiscard]] std::vector<Tried> run(std::vector<Trial> trials, const std::string& label);
  /// Three seeds that played no part in choosing the candidate, or six if those do not decide.
  [[nodiscard]] Outcome run_on_fresh_seeds(Trial trial, std::vector<Finished<Summary>>& runs);

  void announce(std::size_t point, double load, const std::string& news) const;
  /// It is printed if the plan is stopped.
  void set_best_so_far(std::size_t point, double load, const std::string& standing);

  [[nodiscard]] std::size_t runs() const { return finished_.size(); }
  [[nodiscard]] const std::set<std::string>& causes_of_failure() const { return causes_; }

 private:
  [[nodiscard]] std::string describe(std::size_t point, double load) const;
  /// Puts each in `finished_`, unless it is there.
  void run_new(const std::vector<Trial>& trials, const std::string& label);

  const Question& question_;
  int jobs_;
  std::optional<RunStore> store_;
  Narrator narrator_;
  Launcher launcher_;
  std::map<std::string, Finished<Summary>> finished_;  ///< By ID.
  std::set<std::string> causes_;
  mutable std::set<std::string> announced_;
  std::string parting_words_ = "Stopped before any candidate had won.";
  /// So that a plan that talks also has its parting words if it is stopped between two runs.
  std::optional<Interruption> between_runs_;
};

}  // namespace spillway::plan
