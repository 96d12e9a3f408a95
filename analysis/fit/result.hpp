#pragma once

#include "spillway/analysis/fit/fit.hpp"
#include "spillway/analysis/runner/grid.hpp"
#include "spillway/analysis/runner/measures.hpp"

// What `fit --json` prints. result.cpp says what each field means.

namespace spillway::fit {

inline constexpr std::string_view unsaturated_warning =
    "no fitted row was saturated, so this profile cannot tell capacity; add a row's throughput at "
    "`rate: max` with many messages in flight";

struct FittedParameter {
  std::string key;
  std::string start;
  std::string value;
  bool determined = false;
  std::string certainty;
  bool at_limit = false;
  std::optional<double> within_factor;  ///< In which the rows fix it, if they do. Not printed.
};

struct Comparison {
  double observed = 0;
  double simulated = 0;
  double error = 0;
};

struct FittedRow {
  std::string file;
  int line = 0;
  std::string use;
  SettingValues settings;
  Named<Comparison> measures;
};

struct ErrorSizes {
  double median = 0;
  double largest = 0;
};

struct FitErrors {
  Named<ErrorSizes> fit;
  Named<ErrorSizes> predict;
};

struct FitResult {
  std::string kind = "fit";
  bool converged = false;
  bool saturated = false;
  std::optional<Capacity> capacity;
  std::vector<FittedParameter> parameters;
  std::vector<FittedRow> rows;
  FitErrors errors;
  std::vector<std::string> warnings;
  StudyProvenance provenance;
  Settings use_with;
};

void declare(Fields& fields, FitResult& result);

/// All but `use_with`, which depends on where the profile is written.
[[nodiscard]] FitResult result_of(const Fit& fit);

}  // namespace spillway::fit
