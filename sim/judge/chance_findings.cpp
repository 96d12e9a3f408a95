// Outcomes that another seed could reverse.

#include <algorithm>
#include <cmath>
#include <optional>

#include "spillway/models/core/trend.hpp"
#include "spillway/sim/judge/findings.hpp"
#include "spillway/sim/judge/objective.hpp"

namespace spillway::judge {
namespace {

/// With under a hundred messages, one more that is late would miss a limit on p99.
bool is_close(const Standing& standing) {
  return within_chance(std::round(standing.beyond), standing.allowed) ||
         (standing.limit == "p99" && standing.messages > 0 && standing.allowed < 1 &&
          !standing.missed());
}

std::optional<Phrase> chance_in_verdict(const Charges& charges) {
  double most = 0;
  for (const Charge& charge : charges) {
    if (charge.verdict < RunVerdict::degraded) continue;
    if (!charge.messages || !within_chance(*charge.messages, 0)) return std::nullopt;
    most = std::max(most, std::ceil(*charge.messages));
  }
  if (most == 0) return std::nullopt;
  return Phrase{"verdict_by_chance", {{"messages", most}}};
}

/// A miss is chance if every limit that was missed is close, and a success if any is.
std::optional<Phrase> chance_in_slo(const Evidence& evidence, const Slo& slo) {
  const std::vector<std::string> missed = missed_limits(evidence, slo);
  std::vector<Standing> deciding = standings(evidence, slo);
  if (!missed.empty()) {
    std::erase_if(deciding, [](const Standing& standing) { return !standing.missed(); });
    const bool firm = missed.back() == "lag" || missed.back() == "disk";
    if (firm || !std::ranges::all_of(deciding, is_close)) return std::nullopt;
  }
  const auto close = std::ranges::find_if(deciding, is_close);
  if (close == deciding.end()) return std::nullopt;
  const Phrase standing{"standing",
                        {{"source", close->source},
                         {"beyond", std::round(close->beyond)},
                         {"late", close->limit == "p99"},
                         {"messages", std::round(close->messages)},
                         {"allowed", std::floor(close->allowed)}}};
  return Phrase{missed.empty() ? "met_by_chance" : "missed_by_chance", {{"standing", standing}}};
}

}  // namespace

bool within_chance(double count, double limit) {
  return count > 0 && std::abs(count - limit) <= chance_margin(count);
}

void find_chance(const Evidence& evidence, Charges& charges) {
  std::optional<Phrase> doubt = chance_in_verdict(charges);
  // Nobody relies on an SLO that is met under a load that is not held.
  const bool fails = std::ranges::count(charges, RunVerdict::not_held, &Charge::verdict) > 0;
  const std::optional<Slo>& slo = evidence.scenario.slo;
  if (!doubt && slo && !fails) doubt = chance_in_slo(evidence, *slo);
  if (doubt) charges.push_back({{FindingKind::chance, *doubt, {{}, {"more_seeds"}}}});
}

}  // namespace spillway::judge
