// Rows that were acknowledged, but that Arion keeps less safely than the ring would have.

#include "spillway/sim/control/subsystem.hpp"

namespace spillway::control {
namespace {

class ArionExaminer final : public judge::Examiner {
 public:
  ArionExaminer(judge::Evidence& of_the_run, const std::optional<ArionResults>& arion)
      : Examiner(of_the_run), arion_(arion) {}

  void conclude() override {
    if (arion_) evidence.lost_once_stored += static_cast<double>(arion_->rows_lost);
  }

  void find(judge::Charges& charges) const override {
    if (!arion_) return;
    const Phrase kept{"fewer_replicas",
                      {{"rows", arion_->rows_at_fewer_replicas},
                       {"replicas", arion_->fewest_replicas},
                       {"copies", evidence.scenario.copies_of_a_row()}}};
    if (arion_->rows_lost > 0) {
      // No other finding counts these rows, so this one leads whatever the verdict.
      const Phrase remedy = arion_->fewest_replicas ? Phrase{"no_spare_ring", {{"kept", kept}}}
                                                    : Phrase{"safer_spares"};
      const Phrase gone{"rows_gone", {{"rows", arion_->rows_lost}}};
      judge::lead_with({{FindingKind::fewer_replicas, gone, {{}, remedy}}, RunVerdict::degraded},
                       charges);
    } else if (arion_->fewest_replicas) {
      charges.insert(charges.begin(),
                     judge::Charge{{FindingKind::fewer_replicas, kept, {{}, {"no_spare_ring"}}}});
    }
  }

 private:
  const std::optional<ArionResults>& arion_;
};

}  // namespace

std::unique_ptr<judge::Examiner> Subsystem::examiner(judge::Evidence& evidence,
                                                     const SectionSet& summary) {
  return std::make_unique<ArionExaminer>(evidence, summary.of<ControlSection>().arion);
}

}  // namespace spillway::control
