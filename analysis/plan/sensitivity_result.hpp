#pragma once

#include "spillway/analysis/plan/result.hpp"

// sensitivity.json. sensitivity_result.cpp says what each field means.

namespace spillway::plan {

struct Response {
  bool passes = false;
  std::optional<RunVerdict> verdict;
  std::string bottleneck;
  double demand = no_value;
  Rate throughput{no_value};
  Seconds p99{no_value};
};

struct InputEffect {
  std::string key;
  double low = 0;
  double high = 0;
  double effect = 0;
  std::string range;
  std::string range_from;
  Response at_low;
  Response at_high;
};

struct SensitivityResult {
  std::string name;
  SettingValues settings;
  double load = 1;
  Response as_given;
  std::vector<InputEffect> inputs;
  double noise = 0;
  std::string measure_next;
  std::vector<std::string> warnings;
  StudyProvenance provenance;
};

void declare(Fields& fields, SensitivityResult& result);

}  // namespace spillway::plan
