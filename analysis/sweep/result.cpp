#include "spillway/analysis/sweep/result.hpp"

#include <algorithm>

namespace spillway {

Estimate SweepPoint::mean(const char* measure) const {
  const Estimate* found = find_named(means, measure);
  return found == nullptr ? Estimate{.mean = no_value, .margin = no_value} : *found;
}

RunVerdict SweepPoint::verdict() const {
  using enum RunVerdict;
  for (const RunVerdict worst : {not_held, degraded, inconclusive, saturated, held}) {
    if (std::ranges::count(verdicts, worst) > 0) return worst;
  }
  return inconclusive;
}

static void declare(Fields& fields, SweepAxis& axis) {
  fields.add("key", axis.key, "The scenario key.");
  fields.add("values", axis.values, "Its values.");
}

static void declare(Fields& fields, SweepCounts& runs) {
  fields.add("total", runs.total, "Points times seeds.");
  fields.add("ok", runs.ok, "Runs with a result.");
  fields.add("failed", runs.failed, "Runs that failed, timed out or were invalid.");
  fields.add("missing", runs.missing, "Runs that have not been run.");
}

static void declare(Fields& fields, Difference& difference) {
  declare_estimate(fields, difference, difference.low());
  bool significant = difference.significant();
  fields.add("significant", significant, "True if the interval leaves out zero.");
}

static void declare(Fields& fields, SweepPoint& point) {
  fields.add("settings", point.settings, "The value of each varied key.");
  fields.add("runs", point.runs, "Its runs that have a result.");
  fields.add("unstable", point.unstable, "How many of those runs were not stable.");
  fields.add_defaulted("verdicts", point.verdicts, "The verdict of each of those runs.");
  fields.add_if(point.slo_missed > 0, "slo_missed", point.slo_missed,
                "How many of those runs missed the `slo`, if any did.");
  fields.add("is_baseline", point.is_baseline, "True if other points are compared with this one.");
  fields.add("bottleneck", point.bottleneck, "The commonest bottleneck. Null without a result.");
  fields.add("means", point.means, "By column of runs.csv, in that column's unit.");
  fields.add_if_any("differences", point.differences,
                    "Differences from the baseline, paired by seed.");
}

static void declare(Fields& fields, SweepFailure& failure) {
  fields.add("settings", failure.settings, "The value of each varied key.");
  fields.add("seed", failure.seed, "The run's seed.");
  fields.add("status", failure.status, "How the run ended.");
  fields.add("cause", failure.cause, "Why it has no result.");
}

static void declare(Fields& fields, SweepProvenance& provenance) {
  fields.add("version", provenance.version, "Spillway's version.");
  fields.add_if_any("runs_started", provenance.runs_started,
                    "The runs that this command started. It is printed, but not stored.");
}

void declare(Fields& fields, SweepResult& sweep) {
  fields.format(1);
  fields.add("kind", sweep.kind, "Always `sweep`.");
  fields.add("name", sweep.name, "The scenario's name.");
  fields.add("axes", sweep.axes, "Each varied key.");
  fields.add("seeds", sweep.seeds, "The seeds of each point.");
  fields.add("baseline", sweep.baseline, "The baseline's keys and values. Empty without one.");
  fields.add("runs", sweep.runs, "How the runs ended.");
  fields.add("points", sweep.points, "Every combination of values. The last axis changes fastest.");
  fields.add("failures", sweep.failures, "Each run without a result.");
  fields.add("warnings", sweep.warnings, "The scenario's warnings, at any point.");
  fields.add("provenance", sweep.provenance, "What made this document.");
  if (!fields.reading()) return;
  double combinations = 1;
  for (const SweepAxis& axis : sweep.axes) combinations *= static_cast<double>(axis.values.size());
  const auto fits = [&](const SweepPoint& one) { return one.settings.size() == sweep.axes.size(); };
  if (sweep.points.empty() || combinations != static_cast<double>(sweep.points.size()) ||
      !std::ranges::all_of(sweep.points, fits)) {
    fields.refuse("is damaged: the points do not fill the axes");
  }
}

void declare(Fields& fields, ShardResult& shard) {
  fields.format(1);
  fields.add("shard", shard.shard, "As given to `--shard`.");
  fields.add("runs_started", shard.runs_started, "The runs that this shard started.");
  fields.add("runs_failed", shard.runs_failed, "How many of them failed.");
  fields.add("warnings", shard.warnings, "The scenario's warnings, at any point.");
}

}  // namespace spillway
