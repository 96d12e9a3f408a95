#pragma once

#include <span>
#include <unordered_map>

#include "spillway/sim/storm/cluster.hpp"
#include "spillway/sim/storm/results.hpp"
#include "spillway/sim/subsystem/subsystem.hpp"

namespace spillway::storm {

/// Storm as a run sees it.
class Subsystem final : public spillway::Subsystem {
 public:
  /// `sink` is null without Cassandra.
  Subsystem(Engine& engine, const Scenario& scenario, const SourceFactory& new_source, Sink* sink);

  [[nodiscard]] Cluster& cluster() { return cluster_; }

  [[nodiscard]] static std::span<const ColumnOf<Subsystem>> columns();
  [[nodiscard]] std::vector<Probe> probes() override { return probes_of(*this, columns()); }
  [[nodiscard]] std::unique_ptr<Skippable> skippable() override;
  [[nodiscard]] std::unique_ptr<judge::Examiner> examiner(judge::Evidence& evidence,
                                                          const SectionSet& summary) override;

  void start_measuring() override;
  void begin(const Event& event, const std::function<void()>& ended) override;
  void finish(SectionSet& summary, Seconds measured) override;

 private:
  [[nodiscard]] double growth(const Counter& counter) const;
  [[nodiscard]] ComponentResults component(std::size_t index, Seconds measured);
  [[nodiscard]] EdgeResults edge(std::size_t index, Seconds measured);

  const Platform& platform_;
  Cluster cluster_;
  std::unordered_map<const Counter*, double> in_warmup_;
};

struct Kind final : SubsystemKind {
  [[nodiscard]] std::unique_ptr<spillway::Subsystem> start(Wiring& run) const override;
  void list_columns(std::vector<Column>& all) const override {
    add_columns(all, Subsystem::columns());
  }
  void declare_results(Fields& fields, SectionSet& summary) const override;

  void add_outline(Outline& outline, const Scenario& scenario) const override;
  void thin_out(Scenario& scenario, const Outline& outline, Rate most) const override;
  [[nodiscard]] std::vector<std::string> long_after_losing(
      const Scenario& scenario, const std::vector<const HostSpec*>& hosts) const override;
};

}  // namespace spillway::storm
