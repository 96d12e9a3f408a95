#pragma once

#include <optional>
#include <string>

#include "spillway/sim/judge/phrase.hpp"

namespace spillway {

/// The first four run from best to worst. `saturated` is of a closed loop, which has no set load.
enum class RunVerdict { held, inconclusive, degraded, not_held, saturated };

enum class FindingKind {
  disk_full,
  outage,
  overload,
  loss,
  interrupted,
  too_short,
  garbage_collection,
  operation,
  peak_not_covered,
  hints_pending,
  compaction_backlog,
  compaction_space,
  idle_executors,
  unsampled,  ///< Only in results of release 0.2.
  will_not_last,
  needs_repair,
  fewer_replicas,
  hot_partition,
  chance,
  near_capacity,
  tombstones,
  not_modelled,  ///< The scenario declares something whose cost is left out.
  other          ///< Of a subsystem that fits none of these. Its effect tells it apart.
};

/// Either may be empty.
struct Cause {
  Phrase what;    ///< It can follow "because".
  Phrase remedy;  ///< It names the key to change.
};

/// Something that an operator should know of a run. Its times may lie after the run's end.
struct Finding {
  FindingKind kind = FindingKind::other;
  Phrase effect;
  Cause cause;
  Seconds from;
  std::optional<Seconds> to;
  Phrase detail;
  std::optional<double> messages;  ///< If it rests on a count of them.
  std::string text;                ///< For those who read summary.json. Code goes by the rest.

  [[nodiscard]] bool harms_messages() const {
    return kind == FindingKind::outage || kind == FindingKind::overload ||
           kind == FindingKind::loss;
  }
};

[[nodiscard]] std::span<const std::string_view> names_of(RunVerdict verdict);
[[nodiscard]] std::span<const std::string_view> names_of(FindingKind kind);
void declare(Fields& fields, Finding& finding);

}  // namespace spillway
