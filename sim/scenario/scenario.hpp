#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "spillway/models/core/problem.hpp"
#include "spillway/sim/scenario/arion.hpp"
#include "spillway/sim/scenario/cassandra.hpp"
#include "spillway/sim/scenario/control.hpp"
#include "spillway/sim/scenario/cost_origin.hpp"
#include "spillway/sim/scenario/disco.hpp"
#include "spillway/sim/scenario/event.hpp"
#include "spillway/sim/scenario/platform.hpp"
#include "spillway/sim/scenario/section_set.hpp"
#include "spillway/sim/scenario/storm.hpp"
#include "spillway/sim/scenario/study.hpp"
#include "spillway/sim/scenario/workload.hpp"

namespace spillway {

enum class Fidelity { automatic, exact };

struct SourceSlo {
  std::optional<Seconds> p99;
  std::optional<double> loss;
};

struct Slo {
  std::optional<Seconds> p99;
  std::optional<double> loss;
  std::optional<Seconds> lag;
  std::optional<double> disk;
  std::map<std::string, SourceSlo> sources;

  /// The limits of a spout or a stream: its own, or else those of all.
  [[nodiscard]] SourceSlo of(const std::string& source) const {
    const auto own = sources.find(source);
    if (own == sources.end()) return {p99, loss};
    return {own->second.p99 ? own->second.p99 : p99, own->second.loss ? own->second.loss : loss};
  }
};

/// Where one source, or all together, are offered most for some length of time.
struct BusyStretch {
  std::string source;  ///< Empty for all.
  Seconds at;
  Seconds length;  ///< Zero for the highest rate at any moment.
  Rate rate;
};

/// The highest total rate that the schedules ever reach. Sources with `rate: max` add nothing.
struct PeakLoad {
  Seconds at;  ///< When they first reach it, as they are written: `start` does not move this.
  Rate rate;
  bool varies = false;  ///< False if every rate is constant.
  /// The peak itself, and then the other times that may be hardest on some resource.
  std::vector<BusyStretch> stretches;
};

/// A spout, a stream, or anything else that is offered messages.
struct SourceSpec {
  std::string name;
  std::string key;  ///< Of the section that has its `rate`.
  const Load* load = nullptr;
  std::vector<std::string> hosts;
  int count = 1;   ///< Its tasks or clients.
  int copies = 1;  ///< How many times `load` they are offered in all.
};

/// Everything that a run needs, validated, with every name and file resolved.
struct Scenario {
  std::string name;
  Seconds duration;
  Seconds warmup;
  std::uint64_t seed = 1;
  Fidelity fidelity = Fidelity::automatic;
  /// Times at which `automatic` does not skip. It has no key: a plan sets it to confirm its winner.
  std::vector<std::pair<Seconds, Seconds>> exact_during;
  std::size_t traced = 0;  ///< How many of the slowest messages to follow. It has no key.
  /// How far ahead slow state, such as a disk's use, is judged. It has no key: a plan sets it.
  Seconds outlook = seconds(90 * 86400);
  /// It stands for the mean load alone, so no rare message is brought into it. It has no key.
  bool is_sample = false;
  Dispatch dispatch = Dispatch::fast;
  double load = 1;               ///< Every rate below is already multiplied by this.
  std::optional<Seconds> start;  ///< Every schedule below already begins at this time.
  PeakLoad peak;

  Platform platform;
  std::map<std::string, Payload> payloads;
  std::optional<StormSpec> storm;
  std::optional<CassandraSpec> cassandra;
  std::vector<StreamSpec> streams;
  std::optional<DiscoSpec> disco;
  std::optional<ArionSpec> arion;
  ControlSpec control;
  SectionSet added;  ///< What each of added_sections() has read.
  std::vector<Event> events;
  std::optional<Slo> slo;
  std::vector<Uncertain> uncertain;
  std::optional<PlanSpec> plan;
  std::optional<SweepSpec> sweep;

  std::vector<CostOrigin> cost_origins;
  std::map<std::string, ModelError> model_errors;  ///< Of each system's costs, as under "storm".
  std::vector<Problem> warnings;

  /// They point into this scenario.
  [[nodiscard]] std::vector<SourceSpec> sources() const;
  [[nodiscard]] std::vector<const HostSpec*> hosts_that_send() const;
  /// When a source that is too slow to be sure of sending does so: early enough to see the outcome.
  [[nodiscard]] std::pair<Seconds, Seconds> time_for_rare_messages() const {
    return {warmup, is_sample ? warmup : (warmup + duration) / 2};
  }
  /// The longest rhythm in the traffic, such as a tumbling window, or zero. A measurement must span
  /// several.
  [[nodiscard]] Seconds longest_cycle() const;
  /// How many nodes hold each row, over all datacenters. It needs `cassandra`.
  [[nodiscard]] int copies_of_a_row() const;
  /// Whether any stream reads from Cassandra.
  [[nodiscard]] bool has_reads() const;
  /// Whether it reads from Kafka or limits lag.
  [[nodiscard]] bool watches_lag() const;
};

class Keys;

/// Top-level keys beyond those that this folder declares.
class AddedSection {
 public:
  virtual ~AddedSection() = default;
  /// Reads them into `scenario.added`, once the platform has been read.
  virtual void declare_keys(Keys& /*keys*/, Scenario& /*scenario*/) const {}
  virtual void list_sources(const Scenario& /*scenario*/, std::vector<SourceSpec>& /*all*/) const {}
};
[[nodiscard]] std::vector<const AddedSection*>& added_sections();

}  // namespace spillway
