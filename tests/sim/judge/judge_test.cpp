// The judgement of made-up evidence: nothing is simulated here.

#include "spillway/sim/judge/judge.hpp"

#include <algorithm>
#include <functional>

#include <gmock/gmock.h>

#include "spillway/sim/judge/bottleneck.hpp"
#include "spillway/sim/judge/examiner.hpp"
#include "spillway/sim/judge/objective.hpp"
#include "spillway/sim/judge/recovery.hpp"
#include "spillway/sim/scenario/load.hpp"
#include "spillway/sim/wording/wording.hpp"

namespace spillway::judge {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;
using enum ResourceKind;

using BySecond = std::function<double(int)>;

BySecond always(double value) {
  return [=](int) { return value; };
}

class Judging : public ::testing::Test {
 protected:
  /// 100 s of a fluid queue, in which one executor can finish `capacity` messages a second.
  Evidence fluid(const std::string& rate, const BySecond& capacity,
                 const BySecond& lost = always(0), const std::string& events = "[]") {
    scenario_ = load_scenario("queue", {"duration=100s", "warmup=0s", "events=" + events,
                                        "storm.spouts.source.rate=" + rate})
                    .scenario;
    const RateSchedule schedule = scenario_.storm->spouts[0].load.rate.value();
    Evidence evidence{scenario_,
                      {{}},
                      {{"source", false, {{}}}},
                      {{{"serve[0]", thread, "", "serve", "storm.bolts.serve.parallelism"}}},
                      {{{}, {0}}}};
    evidence.quickest_latency = milliseconds(1);
    evidence.timeout = seconds(60);
    Counts counts;
    double busy = 0;
    for (int second = 1; second <= 100; ++second) {
      counts.expected = counts.offered = schedule.messages_by(seconds(second));
      counts.lost += lost(second);
      const double done = std::min(counts.pending(), capacity(second));
      counts.completed += done;
      busy += done > 0 ? done / capacity(second) : 0;
      evidence.moments.push_back({seconds(second)});
      evidence.flows[0].counts.push_back(counts);
      evidence.readings.push_back({seconds(second), {busy}});
    }
    return evidence;
  }

  Evidence stopped_between(int from, int to) {
    return fluid(
        "500/s", [=](int second) { return second > from && second <= to ? 0 : 1000; }, always(0),
        "[{at: " + std::to_string(from) + "s, for: 5s, hosts: storm, down: true}]");
  }

 private:
  Scenario scenario_;
};

TEST_F(Judging, OnePercentEitherSideOfCapacity) {
  const Judgement under = weigh(fluid("990/s", always(1000)));
  EXPECT_EQ(under.verdict, RunVerdict::held);
  EXPECT_THAT(under.findings, IsEmpty());

  const Judgement over = weigh(fluid("1010/s", always(1000)));
  EXPECT_EQ(over.verdict, RunVerdict::not_held);
  EXPECT_FALSE(over.stable);
  EXPECT_EQ(wording::text_of(over.findings.at(0)),
            "Only 1,000/s of 1,010/s completes and the backlog is still growing, because serve[0] "
            "is 100% busy. Raise `storm.bolts.serve.parallelism`.");
}

TEST_F(Judging, TooFewMessagesToTellSaysHowLongWouldDo) {
  const Judgement judged = weigh(fluid("0.99/s", always(1)));
  EXPECT_EQ(judged.verdict, RunVerdict::inconclusive);
  EXPECT_EQ(judged.findings.at(0).kind, FindingKind::too_short);
  // A margin of ten messages is 1% of a thousand.
  EXPECT_GE(judged.findings.at(0).to, seconds(1000));
}

TEST_F(Judging, BurstsAreJudgedByWholePeriods) {
  // Each run ends in the middle of a burst. The mean loads are 80% and 120% of capacity.
  const auto with_peak = [&](const std::string& peak) {
    return weigh(fluid("{bursts: {every: 12s, for: 6s, peak: " + peak + "}}", always(1000)));
  };
  EXPECT_EQ(with_peak("1600/s").verdict, RunVerdict::degraded);
  EXPECT_TRUE(with_peak("1600/s").stable);
  EXPECT_FALSE(with_peak("2400/s").stable);
}

TEST_F(Judging, ALateStepIsNotHiddenByTheMean) {
  const std::string rate = "[{at: 0s, rate: 500/s}, {at: 96s, rate: 2000/s}]";
  EXPECT_EQ(weigh(fluid(rate, always(1000))).verdict, RunVerdict::not_held);
}

TEST_F(Judging, ABacklogThatDrainsIsStableButNotHeldThroughout) {
  const Judgement judged = weigh(fluid("1000/s", [](int at) { return at <= 90 ? 500 : 2000; }));
  EXPECT_EQ(judged.verdict, RunVerdict::degraded);
  EXPECT_TRUE(judged.stable);
  EXPECT_THAT(wording::text_of(judged.findings.at(0)), HasSubstr("A backlog of 35,000 remains"));
}

TEST_F(Judging, GrowthInFitsIsGrowth) {
  const auto stalling = [](int second) { return second % 10 < 3 ? 1 : 1100; };
  EXPECT_FALSE(weigh(fluid("1000/s", stalling)).stable);
}

TEST_F(Judging, GrowthInAFewLongStallsIsGrowth) {
  // Each of three stalls leaves 4,000 behind, and only 300 are made up before the next.
  const auto stalling = [](int second) { return second % 34 >= 14 && second % 34 < 18 ? 1 : 1010; };
  EXPECT_EQ(weigh(fluid("1000/s", stalling)).verdict, RunVerdict::not_held);
}

TEST_F(Judging, ASmallPileWithNoEventIsFound) {
  // 90 a second pile up for 3 s, which is nearly three times a second's load.
  const Judgement judged =
      weigh(fluid("100/s", [](int at) { return at > 30 && at <= 33 ? 10 : 200; }));
  EXPECT_EQ(judged.verdict, RunVerdict::degraded);
}

TEST_F(Judging, APileBetweenTwoMomentsShowsInTheLag) {
  Evidence evidence = fluid("500/s", always(1000));
  evidence.moments[40].lag = milliseconds(500);
  EXPECT_EQ(weigh(evidence).verdict, RunVerdict::held);
  evidence.moments[40].lag = seconds(5);
  EXPECT_EQ(weigh(evidence).verdict, RunVerdict::degraded);
}

TEST_F(Judging, AnExaminerGivesCausesAndFindingsInItsOwnWords) {
  struct Vault final : Examiner {
    using Examiner::Examiner;
    [[nodiscard]] std::optional<Diagnosis> diagnose(Harm /*harm*/, Stretch stretch) const override {
      return Diagnosis{
          {{"the vault is shut from {{from_s}}", {{"from_s", stretch.from}}}, {"Open it."}}};
    }
    void find(Charges& charges) const override {
      charges.push_back(
          {{.effect = {"{{keys}} key{{keys:s}} {{keys:is}} lost", {{"keys", 1200}}}}});
    }
  };
  Evidence evidence = fluid("500/s", [](int at) { return at > 30 && at <= 50 ? 0 : 1000; });
  Vault vault(evidence);
  evidence.examiners = {&vault};
  // Findings reach a report as JSON.
  const auto found = from_json<std::vector<Finding>>(to_json(weigh(evidence).findings));
  ASSERT_EQ(found.size(), 2);
  EXPECT_THAT(wording::text_of(found[0]),
              HasSubstr("because the vault is shut from 31 s. Open it."));
  EXPECT_EQ(wording::text_of(found[1]), "1,200 keys are lost.");
}

TEST_F(Judging, AnOutageIsFoundWithItsTimes) {
  const Judgement past = weigh(stopped_between(30, 50));
  EXPECT_EQ(past.verdict, RunVerdict::degraded);
  ASSERT_EQ(past.findings.size(), 1);
  EXPECT_EQ(past.findings[0].kind, FindingKind::outage);
  EXPECT_NEAR(past.findings[0].from.value(), 30, 1);
  EXPECT_EQ(past.findings[0].to, seconds(50));
  EXPECT_THAT(wording::text_of(past.findings[0]), HasSubstr("because storm goes down"));
  EXPECT_FALSE(weigh(stopped_between(97, 100)).stable);
}

TEST_F(Judging, LossThatGoesOnIsNotHeld) {
  const auto losing = [&](const BySecond& lost) {
    return weigh(fluid("500/s", always(1000), lost));
  };
  EXPECT_EQ(losing([](int at) { return at == 20 ? 100 : 0; }).verdict, RunVerdict::degraded);
  EXPECT_EQ(losing([](int at) { return at % 30 == 0 ? 400 : 0; }).verdict, RunVerdict::not_held);
  EXPECT_EQ(losing(always(1)).verdict, RunVerdict::not_held);
  EXPECT_TRUE(losing(always(1)).stable);
  EXPECT_FALSE(losing(always(50)).stable);
}

TEST_F(Judging, AVerdictOnAHandfulOfMessagesIsChance) {
  const auto kinds_if_losing = [&](double count) {
    std::vector<FindingKind> kinds;
    const auto lost = [=](int at) { return at == 20 ? count : 0; };
    for (const Finding& found : weigh(fluid("500/s", always(1000), lost)).findings)
      kinds.push_back(found.kind);
    return kinds;
  };
  // With a mean of 2, one seed in seven loses none. With a mean of 30, no seed does.
  EXPECT_THAT(kinds_if_losing(2), ::testing::ElementsAre(FindingKind::loss, FindingKind::chance));
  EXPECT_THAT(kinds_if_losing(30), ::testing::ElementsAre(FindingKind::loss));
}

TEST_F(Judging, AnIdleResourceGetsNoRemedy) {
  const auto stalling = [](int second) { return second > 30 && second <= 50 ? 0 : 100'000; };
  const std::string text = wording::text_of(weigh(fluid("500/s", stalling)).findings.at(0));
  EXPECT_THAT(text, HasSubstr("--trace"));
  EXPECT_THAT(text, ::testing::Not(HasSubstr("serve")));
}

TEST_F(Judging, TheSloIsMissedWhileMessagesAreOverdue) {
  // 10,000 pile up by 50 s and are gone by 70 s. Some are over 2 s old from 33 s until 67 s.
  const Evidence evidence = stopped_between(30, 50);
  EXPECT_EQ(time_missed(evidence, {.p99 = seconds(2)}), seconds(35));
  EXPECT_EQ(standings(stopped_between(90, 100), {.p99 = seconds(2)}).at(0).beyond, 4000);
}

TEST_F(Judging, RecoveryComesWhenTheBacklogIsGone) {
  const Evidence evidence = stopped_between(30, 50);
  const auto recovery = [&](double from, double to) {
    return time_of_recovery(evidence, evidence.total(), {}, {seconds(from), seconds(to)},
                            seconds(from + 20));
  };
  EXPECT_EQ(recovery(30, 100), seconds(70));
  EXPECT_EQ(recovery(30, 60), std::nullopt);
  EXPECT_EQ(recovery(95, 100), seconds(95));
}

TEST_F(Judging, AnEventAtTheStartIsRecoveredFromToo) {
  // 10,000 pile up in 20 s, and drain at 500 a second.
  const Evidence evidence = stopped_between(0, 20);
  EXPECT_EQ(time_of_recovery(evidence, evidence.total(), {}, {{}, seconds(100)}, seconds(20)),
            seconds(40));
}

TEST_F(Judging, HarmAfterALongCalmIsNotTheEvents) {
  // Calm lasts for over two message timeouts, by when any lost tuple has been missed.
  const Evidence evidence = stopped_between(88, 92);
  EXPECT_EQ(
      time_of_recovery(evidence, evidence.total(), {}, {seconds(2), seconds(100)}, seconds(5)),
      seconds(2));
}

TEST(Bottleneck, IsTheCauseAndNotWhatFillsBehindIt) {
  const auto of = [](const std::vector<ResourceUse>& uses) { return find_bottleneck(uses).name; };
  EXPECT_EQ(of({{{"limit", window}, 1}, {{"bolt", thread}, 1}, {{"link", network}, 0.98}}), "link");
  EXPECT_EQ(of({{{"limit", window}, 1}, {{"bolt", thread}, 1}, {{"link", network}, 0.9}}), "bolt");
  EXPECT_EQ(of({{{"limit", window}, 1}, {{"bolt", thread}, 0.5}, {{"link", network}, 0.2}}),
            "limit");
}

}  // namespace
}  // namespace spillway::judge
