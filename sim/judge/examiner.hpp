#pragma once

#include "spillway/sim/judge/evidence.hpp"
#include "spillway/sim/judge/verdict.hpp"

namespace spillway::judge {

/// A finding, and what follows from it.
struct Charge : Finding {
  RunVerdict verdict = RunVerdict::held;
  bool unstable = false;
};
using Charges = std::vector<Charge>;

/// Messages wait, are lost from a source's full buffer, or are lost on their way.
enum class Harm { delay, overflow, loss };

struct Diagnosis : Cause {
  /// Each can lead to those before it, so the judge takes the last that any examiner gives. After
  /// an `event`, it also names any resource that is full.
  enum class Depth { guess, event, extra_load, error_reply, root };
  Depth depth = Depth::root;
};

/// The share of a resource's use that a system's cost profile decides.
struct CostShare {
  std::string system;
  double share = 1;
};

/// What one part of the simulation tells the judge.
class Examiner {
 public:
  explicit Examiner(Evidence& of_the_run) : evidence(of_the_run) {}
  virtual ~Examiner() = default;

  /// Notes its state at the evidence's last moment, which may have replaced an earlier one.
  virtual void note() {}
  /// The run's results are in. It adds its share of the evidence's totals.
  virtual void conclude() {}

  /// Why messages came to that harm in the stretch, if it knows.
  [[nodiscard]] virtual std::optional<Diagnosis> diagnose(Harm /*harm*/,
                                                          Stretch /*stretch*/) const {
    return std::nullopt;
  }
  /// May improve on what the judge says of a busy resource, which is to raise its key.
  virtual void explain(const ResourceUse& /*use*/, Stretch /*stretch*/, Cause& /*cause*/) const {}
  /// If its system works on the resource. `all` is every resource's use after the warm-up.
  [[nodiscard]] virtual std::optional<CostShare> cost_share(
      const ResourceUse& /*use*/, std::span<const ResourceUse> /*all*/) const {
    return std::nullopt;
  }
  /// The share of all messages that pass through the resource, or through its like.
  [[nodiscard]] virtual double share_through(const ResourceUse& /*use*/) const { return 1; }
  /// Adds its own findings to those made so far.
  virtual void find(Charges& /*charges*/) const {}

 protected:
  Evidence& evidence;
};

/// Puts a charge first, with the worst verdict of the loss, outage or overload that it accounts
/// for.
void lead_with(Charge charge, Charges& charges);

/// A run that shows `effect` is inconclusive, and one of about the `needed` length would not be.
[[nodiscard]] Charge too_short(const Evidence& evidence, Phrase effect, Seconds needed);

}  // namespace spillway::judge
