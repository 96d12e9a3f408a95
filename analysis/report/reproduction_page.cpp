#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "spillway/analysis/report/pages.hpp"
#include "spillway/analysis/report/words.hpp"

namespace spillway::report {
namespace {

constexpr std::array tones{Tone::good, Tone::caution, Tone::bad};  // By verdict.

std::string in_words(Verdict verdict) {
  if (verdict == Verdict::under_conditions) return "reproduced under stated conditions";
  return verdict == Verdict::reproduced ? "reproduced" : "not reproduced";
}

std::string tally_of(const std::vector<Claim>& scorecard) {
  const auto count = [&](Verdict verdict) {
    const auto claims = std::ranges::count(scorecard, verdict, &Claim::verdict);
    return fmt::format("{} {} {}", claims, claims == 1 ? "is" : "are", in_words(verdict));
  };
  const auto foregone = std::ranges::count_if(scorecard, [](const Claim& claim) {
    return claim.verdict != Verdict::not_reproduced && claim.basis != Basis::predicted;
  });
  const std::string caveat =
      fmt::format(" Those that hold include {} by fitting or by construction.", foregone);
  return fmt::format("Of {}, {}, {}, and {}.{}", counted(scorecard.size(), "claim"),
                     count(Verdict::reproduced), count(Verdict::under_conditions),
                     count(Verdict::not_reproduced), foregone > 0 ? caveat : "");
}

Listing scorecard_of(const Reproduction& reproduction) {
  Listing scorecard{
      .caption =
          "Costs were fitted to a fitted row, and an implied row follows from those or from how "
          "the "
          "model is built. Only a predicted row is evidence for the simulator.",
      .columns = {"Claim", "The paper", "The simulation", "Verdict", "Basis", "Reason"},
      .in_terminal = true};
  for (const Claim& claim : reproduction.scorecard) {
    scorecard.rows.push_back(
        {claim.claim, claim.paper, claim.simulated,
         Cell(in_words(claim.verdict), tones.at(static_cast<std::size_t>(claim.verdict))),
         std::string(word_for(claim.basis)), claim.reason});
  }
  return scorecard;
}

}  // namespace

Page reproduction_page(const Reproduction& reproduction) {
  const auto all_are = [&](Verdict verdict) {
    return std::ranges::count(reproduction.scorecard, verdict, &Claim::verdict) ==
           std::ssize(reproduction.scorecard);
  };
  Section figures{"Figures", {reproduction.figures.begin(), reproduction.figures.end()}};
  const bool scored = reproduction.outcome.empty();
  Section tables{"Tables"};
  for (const Table& table : reproduction.tables) {
    Listing listing{table.title, table.caption, table.columns, {}, !scored};
    for (const auto& row : table.rows) listing.rows.emplace_back(row.begin(), row.end());
    tables.blocks.emplace_back(listing);
  }
  return {.kind = "Reproduction",
          .name = reproduction.name,
          .about = reproduction.citation,
          .verdict = scored ? tally_of(reproduction.scorecard) : reproduction.outcome,
          .tone = !scored                            ? Tone::plain
                  : all_are(Verdict::reproduced)     ? Tone::good
                  : all_are(Verdict::not_reproduced) ? Tone::bad
                                                     : Tone::caution,
          .sections = {{"Scorecard", {scorecard_of(reproduction)}},
                       figures,
                       tables,
                       {"Assumptions",
                        {Bullets{.items = reproduction.assumptions, .in_terminal = true}}}},
          .provenance = "Spillway " + reproduction.provenance.version};
}

}  // namespace spillway::report
