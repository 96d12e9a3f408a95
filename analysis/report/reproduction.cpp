#include "spillway/analysis/report/reproduction.hpp"

#include <array>

#include "spillway/analysis/report/pages.hpp"
#include "spillway/analysis/report/report.hpp"
#include "spillway/io/files/output_folder.hpp"
#include "spillway/io/json/fields.hpp"
#include "spillway/models/core/version.hpp"

namespace spillway::report {

static std::span<const std::string_view> names_of(Verdict /*verdict*/) {
  static constexpr auto names =
      std::to_array<std::string_view>({"reproduced", "under_conditions", "not_reproduced"});
  return names;
}

std::span<const std::string_view> names_of(Basis /*basis*/) {
  static constexpr auto names = std::to_array<std::string_view>({"predicted", "fitted", "implied"});
  return names;
}

static void declare(Fields& fields, Claim& claim) {
  fields.add("claim", claim.claim, "The claim.");
  fields.add("paper", claim.paper, "What the paper says, and where.");
  fields.add("simulated", claim.simulated, "What the simulation gives.");
  fields.add("verdict", claim.verdict, "Whether the two agree.");
  fields.add("basis", claim.basis,
             "`fitted` if costs were fitted to the paper's figure, and `implied` if it follows "
             "from such figures or by construction.");
  fields.add("reason", claim.reason, "The conditions, or why the claim does not reproduce.");
}

static void declare(Fields& fields, Reproduction::Provenance& provenance) {
  fields.add("version", provenance.version, "Spillway's version.");
}

void declare(Fields& fields, Reproduction& reproduction) {
  fields.format(1);
  std::string kind = "reproduction";
  fields.add("kind", kind, "Always `reproduction`.");
  fields.add("name", reproduction.name, "The system that the paper describes.");
  fields.add("citation", reproduction.citation, "The paper's authors, title, venue and year.");
  fields.add("scorecard", reproduction.scorecard, "Each of the paper's claims.");
  fields.add("assumptions", reproduction.assumptions, "What the paper does not state.");
  fields.add("figures", reproduction.figures, "The figures, as simulated.");
  fields.add("tables", reproduction.tables, "The tables, as simulated.");
  fields.add_defaulted("provenance", reproduction.provenance, "What wrote this document.");
  fields.add_if(!reproduction.outcome.empty(), "outcome", reproduction.outcome,
                "What a study without a scorecard found.");
}

std::string as_json(Reproduction reproduction) {
  reproduction.provenance.version = version();
  return to_json(reproduction);
}

std::string as_text(const Reproduction& reproduction) {
  return as_text(reproduction_page(reproduction));
}

void check_can_save(const std::filesystem::path& folder) {
  const OutputFolder checked(folder, {"reproduction.json", "report.html"});
}

void save(const Reproduction& reproduction, const std::filesystem::path& folder) {
  OutputFolder(folder, {"reproduction.json", "report.html"})
      .write("reproduction.json", as_json(reproduction));
  write_report(folder);
}

}  // namespace spillway::report
