#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "spillway/analysis/report/figure.hpp"

namespace spillway::report {

enum class Verdict { reproduced, under_conditions, not_reproduced };

[[nodiscard]] constexpr Verdict verdict_if(bool holds) {
  return holds ? Verdict::reproduced : Verdict::not_reproduced;
}

/// Only a prediction could have come out otherwise. Costs were `fitted` to the others, or they are
/// `implied` by such figures or by how the model is built.
enum class Basis { predicted, fitted, implied };

[[nodiscard]] std::span<const std::string_view> names_of(Basis basis);

struct Claim {
  std::string claim;
  std::string paper;      ///< What the paper says, and where.
  std::string simulated;  ///< What the simulation gives.
  Verdict verdict = Verdict::not_reproduced;
  Basis basis = Basis::predicted;
  std::string reason;  ///< The conditions, or why it does not reproduce.
};

/// A paper's experiments, run again.
struct Reproduction {
  std::string name;      ///< "DIsCO"
  std::string citation;  ///< Authors, title, venue and year.
  std::vector<Claim> scorecard;
  std::vector<std::string> assumptions;
  std::vector<Figure> figures;
  std::vector<Table> tables;
  struct Provenance {
    std::string version;
  } provenance;         ///< Set when it is stored.
  std::string outcome;  ///< In a sentence, for a study that has no scorecard.
};

void declare(Fields& fields, Reproduction& reproduction);

/// The versioned document that `save` stores, and that --json prints.
[[nodiscard]] std::string as_json(Reproduction reproduction);

/// The scorecard and the assumptions, for a terminal.
[[nodiscard]] std::string as_text(const Reproduction& reproduction);

/// Throws BadInput if `save` would refuse the folder. Call it before the experiments.
void check_can_save(const std::filesystem::path& folder);

/// Writes reproduction.json and report.html. Throws BadInput.
void save(const Reproduction& reproduction, const std::filesystem::path& folder);

}  // namespace spillway::report
