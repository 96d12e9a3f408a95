#pragma once

#include <string>
#include <vector>

#include "spillway/analysis/plan/result.hpp"
#include "spillway/analysis/report/page.hpp"

// The tables and charts of a plan's page, and the words that they share with its top.

namespace spillway::report {

/// In the plan's currency, as in "$3,285".
[[nodiscard]] std::string money(double sum, const plan::PlanResult& plan);
[[nodiscard]] std::string monthly(double per_hour, const plan::PlanResult& plan);
/// As in "the parallelism of bolt parse" or "Cassandra's heap".
[[nodiscard]] std::string setting_in_words(const std::string& key);
/// A whole section's value is in flow style, without its braces.
[[nodiscard]] std::string value_in_words(const Tree& value);
/// As in "6 ring hosts, Storm's codec set to lz4".
[[nodiscard]] std::string choice_in_words(const plan::Choice& choice);
/// As in "in month 9".
[[nodiscard]] std::string when_reached(double month);

/// What to buy and what it costs, how busy it is, and the other candidates.
[[nodiscard]] std::vector<Section> sections_of(const plan::Level& level,
                                               const plan::PlanResult& plan);
[[nodiscard]] Section cost_against_load(const plan::PlanResult& plan);

}  // namespace spillway::report
