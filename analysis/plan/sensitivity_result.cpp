#include "spillway/analysis/plan/sensitivity_result.hpp"

namespace spillway::plan {

static void declare(Fields& fields, Response& outcome) {
  fields.add("passes", outcome.passes, "Whether a plan would pass this run.");
  fields.add("verdict", outcome.verdict, "The run's verdict. Null if the run failed.");
  fields.add("bottleneck", outcome.bottleneck, "The busiest resource.");
  fields.add("demand", outcome.demand,
             "The share of that resource that the load needs. It is above 1 in an overload.",
             Unit::fraction);
  fields.add("throughput_per_s", outcome.throughput, "Messages completed.");
  fields.add("p99_s", outcome.p99, "The p99 latency.");
}

static void declare(Fields& fields, InputEffect& input) {
  fields.add("key", input.key, "The scenario key.");
  fields.add("low", input.low, "The lower end of its range, in seconds and bytes.");
  fields.add("high", input.high, "The upper end.");
  fields.add(
      "effect", input.effect,
      "The widest swing between the two ends: in `demand`, as a share of its value as given, "
      "or in a figure of the `slo`, as a share of its limit. Null if a run failed.",
      Unit::fraction);
  fields.add("range", input.range, "The range, as `uncertain` takes it.");
  fields.add("range_from", input.range_from, "`uncertain`, `fit` or `validation`.");
  fields.add("at_low", input.at_low, "The run at the lower end.");
  fields.add("at_high", input.at_high, "The run at the upper end.");
}

void declare(Fields& fields, SensitivityResult& result) {
  std::string kind = "sensitivity";
  fields.format(1);
  fields.add("kind", kind, "Always `sensitivity`.");
  fields.add("name", result.name, "The scenario's name.");
  fields.add("settings", result.settings, "The candidate of `plan.choose` that was studied.");
  fields.add("load", result.load, "The multiple of the scenario's rates.");
  fields.add("as_given", result.as_given, "The run with the scenario's own values.");
  fields.add("inputs", result.inputs, "Each input that has a range, by falling `effect`.");
  fields.add("noise", result.noise, "The largest effect of only changing the seed.",
             Unit::fraction);
  fields.add("measure_next", result.measure_next,
             "What to measure, and how. Empty if no effect is above `noise`.");
  fields.add("warnings", result.warnings, "What may make the answer wrong.");
  fields.add("provenance", result.provenance, "What made this document.");
}

}  // namespace spillway::plan
