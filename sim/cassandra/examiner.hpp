#pragma once

#include <functional>

#include "spillway/sim/cassandra/condition.hpp"
#include "spillway/sim/cassandra/results.hpp"
#include "spillway/sim/judge/examiner.hpp"

namespace spillway::cassandra {

struct TableUse;

/// What Cassandra tells the judge.
class Examiner final : public judge::Examiner {
 public:
  Examiner(judge::Evidence& of_the_run, std::function<Condition()> condition,
           const std::vector<TableUse>& uses, const std::optional<Results>& results)
      : judge::Examiner(of_the_run),
        spec_(*evidence.scenario.cassandra),
        condition_(std::move(condition)),
        uses_(uses),
        results_(results) {}

  void note() override;
  void conclude() override;
  [[nodiscard]] std::optional<judge::Diagnosis> diagnose(judge::Harm harm,
                                                         judge::Stretch stretch) const override;
  void explain(const ResourceUse& use, judge::Stretch stretch, Cause& cause) const override;
  [[nodiscard]] std::optional<judge::CostShare> cost_share(
      const ResourceUse& use, std::span<const ResourceUse> all) const override;
  void find(judge::Charges& charges) const override;

 private:
  [[nodiscard]] const Results& ring() const { return results_.value(); }
  [[nodiscard]] const Condition& at(Seconds time) const {
    return conditions_[evidence.moment_at(time)];
  }
  /// When the count first rose above zero.
  [[nodiscard]] Seconds start_of(double Condition::*count) const;
  [[nodiscard]] bool is_node(const std::string& host) const;
  [[nodiscard]] std::optional<Cause> error_heard(judge::Stretch stretch, double fewest) const;

  // In disk_findings.cpp.
  [[nodiscard]] Phrase more_disk(const std::string& host) const;
  [[nodiscard]] Cause disk_advice(const std::string& host) const;
  void find_full_disk(judge::Charges& charges) const;
  void find_filling_disk(judge::Charges& charges) const;
  void find_compaction_backlog(judge::Charges& charges) const;
  void find_lagging_disk(judge::Charges& charges) const;

  // In table_findings.cpp.
  [[nodiscard]] const TableUse& use_of(const std::string& table) const;
  [[nodiscard]] Phrase fewer_tombstones(const std::string& table) const;
  [[nodiscard]] Cause aborted_reads() const;
  void find_tombstones(judge::Charges& charges) const;
  void find_what_is_left_out(judge::Charges& charges) const;

  // In replica_findings.cpp.
  void find_dropped_copies(judge::Charges& charges) const;
  void find_pending_hints(judge::Charges& charges) const;
  void find_missing_writes(judge::Charges& charges) const;

  // In operation_findings.cpp.
  void find_troubled_operations(judge::Charges& charges) const;

  // In repair_findings.cpp.
  [[nodiscard]] bool repairs_in(judge::Stretch stretch) const;
  void find_troubled_repairs(judge::Charges& charges) const;

  // In hot_partition.cpp.
  /// If the resource is a node's, and one partition makes most of its work in the stretch.
  [[nodiscard]] std::optional<Cause> hot_partition_behind(const ResourceUse& use,
                                                          judge::Stretch stretch) const;
  void find_hot_partition(judge::Charges& charges) const;

  const CassandraSpec& spec_;
  std::function<Condition()> condition_;
  const std::vector<TableUse>& uses_;
  const std::optional<Results>& results_;
  std::vector<Condition> conditions_{{}};  ///< At each moment.
};

}  // namespace spillway::cassandra
