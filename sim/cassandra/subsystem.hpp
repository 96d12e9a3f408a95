#pragma once

#include <deque>
#include <span>
#include <vector>

#include "spillway/sim/cassandra/condition.hpp"
#include "spillway/sim/cassandra/driver.hpp"
#include "spillway/sim/cassandra/operations.hpp"
#include "spillway/sim/cassandra/repair_schedule.hpp"
#include "spillway/sim/cassandra/results.hpp"
#include "spillway/sim/subsystem/subsystem.hpp"

namespace spillway::cassandra {

/// Cassandra as a run sees it: the scenario's ring, and any that Arion adds.
class Subsystem final : public spillway::Subsystem {
 public:
  struct Store {
    Store(Context& context, const std::vector<Host*>& hosts, const std::vector<Host*>& joiners = {})
        : cluster(context, hosts, joiners) {}

    Cluster cluster;
    Driver driver{cluster};
  };

  Subsystem(Engine& engine, const Scenario& scenario);

  [[nodiscard]] std::deque<Store>& stores() { return stores_; }
  [[nodiscard]] Sink& sink() { return stores_.front().driver; }
  /// A further, separate ring on `hosts`, set up like the first. Its rows count in the results.
  [[nodiscard]] Sink& add_store(const std::vector<Host*>& hosts);

  [[nodiscard]] static std::span<const ColumnOf<Subsystem>> columns();
  [[nodiscard]] std::vector<Probe> probes() override;
  [[nodiscard]] std::unique_ptr<Skippable> skippable() override;
  [[nodiscard]] std::unique_ptr<judge::Examiner> examiner(judge::Evidence& evidence,
                                                          const SectionSet& summary) override;

  [[nodiscard]] Condition condition() const;

  void start_measuring() override;
  void begin(const Event& event, const std::function<void()>& ended) override;
  void finish(SectionSet& summary, Seconds measured) override;

 private:
  /// The reads acknowledged so far, and the time that they took.
  struct ReadTotals {
    double count = 0;
    double time = 0;
  };

  void follow_tombstones();
  [[nodiscard]] double sum(double (*measure)(const Node&)) const;
  /// The mean latency of the reads since `mark`, which moves to the present.
  Seconds read_latency_since(ReadTotals& mark) const;

  Context context_;
  std::deque<Store> stores_;
  std::optional<Operations> operations_;
  std::optional<RepairSchedule> repair_schedule_;
  ReadTotals reads_in_warmup_;
  ReadTotals reads_recorded_;
  Timer next_recount_{context_.engine.calendar()};
};

struct Kind final : SubsystemKind {
  [[nodiscard]] std::unique_ptr<spillway::Subsystem> start(Wiring& run) const override;
  void list_columns(std::vector<Column>& all) const override {
    add_columns(all, Subsystem::columns());
  }
  void declare_results(Fields& fields, SectionSet& summary) const override;

  void add_outline(Outline& outline, const Scenario& scenario) const override;
  [[nodiscard]] std::vector<std::string> long_after_losing(
      const Scenario& scenario, const std::vector<const HostSpec*>& hosts) const override;
  [[nodiscard]] std::optional<Finding> harm_of_losing(
      const Scenario& scenario, const std::vector<const HostSpec*>& hosts) const override;
  [[nodiscard]] Forecast forecast(const SectionSet& summary, Seconds horizon) const override;
  [[nodiscard]] std::optional<AgedState> aged_state(
      std::span<const SectionSet* const> summaries) const override;
  Seconds age(Scenario& scenario, const AgedState& aged) const override;
};

}  // namespace spillway::cassandra
