#include "spillway/sim/judge/verdict.hpp"

#include <array>

namespace spillway {

std::span<const std::string_view> names_of(RunVerdict /*verdict*/) {
  static constexpr auto names = std::to_array<std::string_view>(
      {"held", "inconclusive", "degraded", "not_held", "saturated"});
  return names;
}

std::span<const std::string_view> names_of(FindingKind /*kind*/) {
  static constexpr auto names = std::to_array<std::string_view>({"disk_full",
                                                                 "outage",
                                                                 "overload",
                                                                 "loss",
                                                                 "interrupted",
                                                                 "too_short",
                                                                 "garbage_collection",
                                                                 "operation",
                                                                 "peak_not_covered",
                                                                 "hints_pending",
                                                                 "compaction_backlog",
                                                                 "compaction_space",
                                                                 "idle_executors",
                                                                 "unsampled",
                                                                 "will_not_last",
                                                                 "needs_repair",
                                                                 "fewer_replicas",
                                                                 "hot_partition",
                                                                 "chance",
                                                                 "near_capacity",
                                                                 "tombstones",
                                                                 "not_modelled",
                                                                 "other"});
  return names;
}

Phrase::Phrase(std::string its_name, std::initializer_list<Value> its_values)
    : name(std::move(its_name)) {
  for (const Value& value : its_values) values.emplace_back(value.name, value.tree);
}

void declare(Fields& fields, Phrase& phrase) {
  fields.add("phrase", phrase.name, "The name of its wording.");
  fields.add("values", phrase.values, "The figures, names and further phrases in it.");
}

void declare(Fields& fields, Finding& finding) {
  fields.add("kind", finding.kind, "What was found.");
  fields.add("text", finding.text, "What happened, its cause, and the key that would change it.");
  fields.add("from_s", finding.from, "When it began, or will begin if that is after the run.");
  fields.add("to_s", finding.to,
             "When it ended, or will end. Null if no end is in sight. For `too_short`, a duration "
             "that would do.");
  const auto add = [&](std::string_view name, Phrase& phrase, std::string_view help) {
    fields.add_if(!phrase.empty(), name, phrase, help);
  };
  add("effect", finding.effect, "What happened.");
  add("cause", finding.cause.what, "Why.");
  add("remedy", finding.cause.remedy, "What would change it.");
  add("detail", finding.detail, "What followed.");
  fields.add_if_any("messages", finding.messages, "The count of messages that it rests on.");
}

}  // namespace spillway
