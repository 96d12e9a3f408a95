#pragma once

#include <optional>
#include <string>

#include "spillway/io/json/fields.hpp"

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
  unsampled,
  will_not_last,
  needs_repair,
  fewer_replicas,
  hot_partition,
  chance
};

/// Something that an operator should know of a run. Its times may lie after the run's end.
struct Finding {
  FindingKind kind = FindingKind::overload;
  std::string text;  ///< Whole sentences. The first can stand alone.
  Seconds from;
  std::optional<Seconds> to;
};

[[nodiscard]] std::span<const std::string_view> names_of(RunVerdict verdict);
[[nodiscard]] std::span<const std::string_view> names_of(FindingKind kind);
void declare(Fields& fields, Finding& finding);

}  // namespace spillway
