#include "spillway/analysis/plan/outcome.hpp"

#include <gmock/gmock.h>

namespace spillway::plan {
namespace {

using enum Outcome::Kind;

/// Against a p99 of 1 s and no loss.
Finished<Summary> run_of(double p99, double loss = 0) {
  Finished<Summary> run;
  run.result.duration = seconds(60);
  run.result.messages.offered = 1000;
  run.result.loss_fraction = loss;
  run.result.latency.p99 = seconds(p99);
  run.result.bottleneck = {{"a-0/MutationStage", ResourceKind::thread}, 0.01};
  SloResults& slo = run.result.slo.emplace(seconds(1), 0.0);
  if (p99 > 1) slo.missed.emplace_back("p99");
  if (loss > 0) slo.missed.emplace_back("loss");
  slo.sources = {{"only", {slo.p99, slo.loss_fraction, slo.missed}}};
  run.result.sources = {{"only", {{.loss_fraction = loss, .latency = run.result.latency}}}};
  return run;
}

Finished<Summary> judged(RunVerdict verdict, const Finding& finding, double p99 = 0.1) {
  Finished<Summary> run = run_of(p99);
  run.result.verdict = verdict;
  run.result.findings = {finding};
  return run;
}

Outcome::Kind of_seeds(const std::vector<Finished<Summary>>& runs) {
  return outcome_on_seeds(runs).kind;
}

TEST(Outcome, OneRunThatJustMissesIsNotFinal) {
  EXPECT_EQ(outcome_of(run_of(1.0)).kind, passes);
  EXPECT_EQ(outcome_of(run_of(1.1)).kind, too_close);
  EXPECT_EQ(outcome_of(run_of(1.5)).kind, misses);
  EXPECT_EQ(outcome_of(run_of(1.1, 0.2)).kind, misses);
  EXPECT_EQ(outcome_of({.status = RunStatus::failed}).kind, cannot_tell);
}

TEST(Outcome, ASmallSourceThatMissesIsNotHiddenByTheOthers) {
  Finished<Summary> run = run_of(0.1);
  run.result.sources.emplace_back("reads", run_of(2).result.sources[0].second);
  run.result.slo->sources.emplace_back("reads", run_of(2).result.slo->sources[0].second);
  EXPECT_THAT(outcome_of(run).reason, ::testing::StartsWith("p99 of reads is 2 s, over 1 s"));
  EXPECT_EQ(of_seeds({run, run, run}), misses);
}

TEST(Outcome, ItsReasonIsTheFindingAndNeverAnIdlePool) {
  const Finding loss{FindingKind::loss, {"half of the writes were told Unavailable"}};
  EXPECT_EQ(outcome_of(judged(RunVerdict::not_held, loss)).reason,
            "half of the writes were told Unavailable");
  EXPECT_EQ(outcome_of(run_of(2)).reason,
            "p99 is 2 s, over 1 s, though nothing is more than 1% busy");
}

TEST(Outcome, ADegradedRunPassesOnlyIfItRecoversInTimeFromALostHost) {
  const Finding outage{FindingKind::outage, {"nothing completed"}, {}, seconds(2), seconds(30)};
  EXPECT_EQ(outcome_of(judged(RunVerdict::degraded, outage)).kind, misses);
  EXPECT_EQ(outcome_of(judged(RunVerdict::degraded, outage), {seconds(20)}).kind, misses);
  EXPECT_EQ(outcome_of(judged(RunVerdict::degraded, outage), {seconds(40)}).kind, passes);
  EXPECT_EQ(outcome_of(judged(RunVerdict::degraded, outage, 5), {seconds(40)}).kind, misses);
}

TEST(Outcome, OnlyLossThatEndsWithTheLossOfAHostGetsItsAllowance) {
  const auto losing_until = [](double end, double share) {
    Finished<Summary> run =
        judged(RunVerdict::degraded, {FindingKind::loss, {"some are lost"}, {}, {}, seconds(end)});
    run.result.loss_fraction = share;
    run.result.slo->loss_fraction = 0.003;
    return outcome_of(
               run, {.recovered_by = Seconds(), .loss_allowance = 30, .loss_ends_by = seconds(40)})
        .kind;
  };
  EXPECT_EQ(losing_until(30, 0.001), passes);
  EXPECT_EQ(losing_until(50, 0.001), misses);
  EXPECT_EQ(losing_until(50, 0.00005), passes);
}

TEST(Outcome, ARunThatIsTooShortAsksForMore) {
  const Finding doubt{FindingKind::too_short, {"the run is too short"}, {}, {}, seconds(600)};
  const Outcome outcome = outcome_of(judged(RunVerdict::inconclusive, doubt));
  EXPECT_EQ(outcome.reason, "cannot tell, because the run is too short");
  EXPECT_EQ(outcome.duration_needed, seconds(600));
  EXPECT_EQ(of_seeds({run_of(0.1), run_of(0.1), judged(RunVerdict::inconclusive, doubt)}),
            cannot_tell);
}

TEST(Outcome, SeedsDecideOnlyWhenTheirIntervalClearsTheLimit) {
  // Three values 0.05 apart have a margin of 4.303 × 0.05 / √3 = 0.124.
  EXPECT_EQ(of_seeds({run_of(0.80), run_of(0.85), run_of(0.90)}), passes);
  EXPECT_EQ(of_seeds({run_of(0.85), run_of(0.90), run_of(0.95)}), too_close);
  EXPECT_EQ(of_seeds({run_of(1.05), run_of(1.10), run_of(1.15)}), too_close);
  EXPECT_EQ(of_seeds({run_of(1.10), run_of(1.15), run_of(1.20)}), misses);
  EXPECT_EQ(of_seeds({run_of(0.1), run_of(0.1), judged(RunVerdict::not_held, {})}), misses);
}

}  // namespace
}  // namespace spillway::plan
