#include "spillway/analysis/plan/outlook.hpp"

#include <random>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "support/paths.hpp"

// In pipeline.yaml a message takes 80 ms of a Storm core and 70 ms of a Cassandra core, and ten
// come each second. A point is 4 × (Storm hosts − 1) + (Cassandra hosts − 1).

namespace spillway::plan {
namespace {

using ::testing::HasSubstr;

/// A question about pipeline.yaml, with the pilot of its first valid candidate.
struct Piloted {
  explicit Piloted(const Settings& settings, std::size_t point = 0)
      : asked(StudyScenario(testing::source_folder() / "tests/analysis/plan/pipeline.yaml",
                            Settings{"plan.keep=[storm, cassandra]"} + settings)),
        pilot(trials, point, 1) {}

  [[nodiscard]] double expected(const std::string& words, std::size_t point, double load) const {
    const std::vector<Resource>& all = asked.candidates().resources();
    const auto place = std::ranges::find(all, words, &Resource::words) - all.begin();
    return pilot.expected(asked.candidates().sizes_of(point), load).at(place);
  }

  Question asked;
  Trials trials{asked, 1, {}};
  Pilot pilot;
};

Entrant failed_with(std::size_t point, const std::vector<ResourceUse>& uses) {
  Entrant entrant{.point = point, .outcome = {Outcome::Kind::misses, "it is slow"}};
  entrant.last.result.resources = uses;
  return entrant;
}

ResourceUse cores_in(const std::string& group, double utilization) {
  return {{group + "-0/cpu", ResourceKind::cpu, group + "-0", group}, utilization};
}

TEST(PilotRun, FollowsTheUtilisationLaw) {
  const Piloted it({});
  EXPECT_NEAR(it.expected("the cores of storm", 4, 3), 30 * 0.08 / 2, 0.06);
  EXPECT_NEAR(it.expected("the cores of cassandra", 3, 1), 10 * 0.07 / 4, 0.01);
  EXPECT_NEAR(it.expected("the network of cassandra", 2, 1), 10 * 1000 / (3 * 125e6), 3e-6);
}

TEST(PilotRun, CountsOnlyTheHostsThatStayUp) {
  // Both of the hosts that are left take every write.
  const Piloted it({"cassandra.replication_factor=3", "cassandra.consistency=QUORUM",
                    "plan.survive=[cassandra]"},
                   2);
  EXPECT_NEAR(it.expected("the cores of cassandra", 2, 1), 10 * 0.07, 0.04);
}

TEST(PlanOutlook, SparesWhatAControllerOrAnEventCanEnlarge) {
  const auto rules_out = [](const Settings& settings) {
    const Piloted it(settings);
    return Outlook(it.asked, it.pilot, 5).rule_out(0, nullptr).has_value();
  };
  EXPECT_TRUE(rules_out({}));
  EXPECT_FALSE(rules_out({"controllers.scaler={}"}));
  EXPECT_FALSE(rules_out({"events=[{at: 0s, hosts: storm, speed: 9}]"}));
}

TEST(PlanOutlook, AllowsAPeakThatAQueueCanAbsorb) {
  const auto rules_out_a_peak_until = [](const std::string& end) {
    const Piloted it({"storm.spouts.source.rate=[{at: 0s, rate: 1/s}, {at: 5s, rate: 50/s}, {at: " +
                      end + ", rate: 1/s}]"});
    return Outlook(it.asked, it.pilot, 1).rule_out(3, nullptr).has_value();
  };
  // The peak is four times the capacity.
  EXPECT_FALSE(rules_out_a_peak_until("5.5s"));
  EXPECT_TRUE(rules_out_a_peak_until("19s"));
}

TEST(PlanOutlook, NeverRulesOutARandomScenarioThatMeetsTheObjective) {
  std::mt19937 random(1);
  const auto any = [&](const std::string& key, const std::vector<std::string>& values) {
    return key + "=" + values[random() % values.size()];
  };
  for (int i = 0; i < 12; ++i) {
    Piloted it(
        {"duration=40s",
         any("platform.groups.storm", {"{cores: 1}", "{cores: 4, speed: 0.5}", "{nic: 100kbps}"}),
         any("storm.version", {"0.10", "2"}),
         any("storm.batch", {"{size: 1}", "{size: 3, timeout: 50ms}"}),
         any("storm.max_spout_pending", {"null", "null", "2"}),
         any("storm.bolts.parse.parallelism", {"2", "12"}),
         any("storm.bolts.parse.inputs[0].grouping",
             {"shuffle", "local_or_shuffle", "fields", "all", "global"}),
         any("cassandra.replication_factor", {"1", "3"}),
         any("cassandra.consistency", {"ONE", "QUORUM", "ALL"})},
        2);
    Entrant entrant{.point = 4 * (random() % 4) + 2 + random() % 2, .load = 0.01};
    while (!Outlook(it.asked, it.pilot, entrant.load).rule_out(entrant.point, nullptr))
      entrant.load *= 1.05;
    EXPECT_FALSE(advance(it.trials, entrant, Stage::steady)) << i << " at " << entrant.load;
  }
}

TEST(PlanOutlook, MoreCassandraHostsDoNothingForFullStormHosts) {
  const Piloted it({});
  Outlook outlook(it.asked, it.pilot, 0.1);
  outlook.learn_from(failed_with(1, {cores_in("storm", 1), cores_in("cassandra", 0.5)}), nullptr);
  EXPECT_THAT(outlook.rule_out(3, nullptr).value_or(""),
              HasSubstr("no more of the cores of storm"));
  EXPECT_FALSE(outlook.rule_out(5, nullptr));

  outlook.learn_from(failed_with(5, {cores_in("storm", 1), cores_in("cassandra", 0.98)}), nullptr);
  EXPECT_TRUE(outlook.rule_out(4, nullptr));
  EXPECT_FALSE(outlook.rule_out(6, nullptr));
}

TEST(PlanOutlook, AFailureWithNothingBusyRulesOutOnlyWhatHasNoMoreOfAnything) {
  const Piloted it({});
  Outlook outlook(it.asked, it.pilot, 0.1);
  outlook.learn_from(failed_with(5, {cores_in("storm", 0.6)}), nullptr);
  EXPECT_TRUE(outlook.rule_out(1, nullptr));
  EXPECT_FALSE(outlook.rule_out(2, nullptr));
  EXPECT_FALSE(outlook.rule_out(8, nullptr));
}

TEST(PlanOutlook, AFailureByChanceRulesOutNothing) {
  for (const double lost : {4, 400}) {
    const Piloted it({});
    Outlook outlook(it.asked, it.pilot, 0.1);
    Entrant entrant = failed_with(5, {cores_in("storm", 1)});
    entrant.outcome = missed_for({.kind = FindingKind::loss, .messages = lost});
    outlook.learn_from(entrant, nullptr);
    EXPECT_EQ(outlook.rule_out(1, nullptr).has_value(), lost == 400);
  }
}

TEST(PlanOutlook, DisksThatFillRuleOutTheSameRingAndOnesFarTooSmall) {
  const Piloted it({"slo.disk=50%"});
  Outlook outlook(it.asked, it.pilot, 0.1);
  Entrant entrant = failed_with(0, {});
  entrant.outcome.disk_share = 1.8;
  outlook.learn_from(entrant, nullptr);
  EXPECT_TRUE(outlook.rule_out(4, nullptr));
  // Two hosts would be at 90%, and three at 60%, which is near enough to try.
  EXPECT_TRUE(outlook.rule_out(1, nullptr));
  EXPECT_FALSE(outlook.rule_out(2, nullptr));
}

TEST(CandidateList, AddsUpToWhatEachCandidateHasWhenItIsLoaded) {
  const Piloted it(
      {"plan.choose=null", "plan.survive=[cassandra]",
       "plan.choose={platform.groups.cassandra.type: [m6i.large, m6i.xlarge], "
       "platform.groups.cassandra.disk.size: [1TB, 3TB], platform.groups.cassandra.count: 2..4, "
       "cassandra.replication_factor: [2, 3], storm.bolts.parse.parallelism: [6, 12]}"});
  for (const Candidate& candidate : it.asked.candidates().all()) {
    const std::string settings = settings_text(it.asked.grid().setting_values(candidate.point));
    ASSERT_EQ(candidate.fault.empty(),
              settings.find("count=2, cassandra.replication_factor=3") == std::string::npos);
    if (!candidate.fault.empty()) continue;
    const Scenario loaded = it.asked.scenario(candidate.point, 1).scenario;
    EXPECT_NEAR(candidate.cost_per_hour * hours_a_month, bill_of(loaded.platform, 0).total(), 0.02);
    const std::vector<Resource> resources = resources_of(loaded, it.asked.lost_hosts());
    const std::vector<Size> sizes = it.asked.candidates().sizes_of(candidate.point);
    for (std::size_t i = 0; i < sizes.size(); ++i)
      EXPECT_NEAR(sizes[i].total() / resources.at(i).size.total(), 1, 1e-9) << settings;
  }
}

}  // namespace
}  // namespace spillway::plan
