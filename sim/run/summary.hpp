#pragma once

#include <array>

#include "spillway/io/json/fields.hpp"
#include "spillway/sim/cassandra/results.hpp"
#include "spillway/sim/control/results.hpp"
#include "spillway/sim/engine/resource.hpp"
#include "spillway/sim/judge/verdict.hpp"
#include "spillway/sim/scenario/cost_origin.hpp"
#include "spillway/sim/scenario/event.hpp"
#include "spillway/sim/scenario/section_set.hpp"
#include "spillway/sim/skip/sampling_error.hpp"
#include "spillway/sim/storm/results.hpp"
#include "spillway/sim/workload/latency.hpp"
#include "spillway/sim/workload/message.hpp"

// summary.json. summary.cpp says what each field means.

namespace spillway {

/// The version of summary.json, timeline.csv and decisions.jsonl.
inline constexpr int result_format = 1;

struct MessageCounts {
  std::uint64_t offered = 0;
  std::uint64_t completed = 0;
  std::uint64_t lost = 0;
  std::uint64_t pending = 0;
  std::uint64_t overflowed = 0;
  std::uint64_t replayed = 0;
  std::uint64_t shed = 0;
};

/// What became of the messages of one source, or of all.
struct Traffic {
  MessageCounts messages;
  Rate offered;
  Rate throughput;
  double loss_fraction = 0;
  Latency latency;
};

struct SourceResults : Traffic {
  bool closed_loop = false;
};

struct TimeSpent {
  std::array<Seconds, phase_count> by_phase{};
};

/// The limits that held for one source.
struct SourceSloResults {
  std::optional<Seconds> p99;
  std::optional<double> loss_fraction;
  std::vector<std::string> missed;
};

struct SloResults {
  std::optional<Seconds> p99;
  std::optional<double> loss_fraction;
  bool met = true;
  std::vector<std::string> missed;
  std::optional<Seconds> time_missed;
  std::optional<Seconds> lag;
  std::optional<Seconds> longest_lag;
  std::optional<double> disk_fraction;
  Named<SourceSloResults> sources;
};

struct EventResults {
  Seconds at;
  std::optional<Seconds> duration;
  std::string hosts;
  bool down = false;
  std::optional<Bandwidth> nic;
  std::optional<double> speed;
  std::optional<Seconds> time_to_recover;
  std::optional<Seconds> time_to_repair;
  bool silent = false;
  bool isolate = false;
  std::optional<int> worker;
  bool restart = false;
  int add = 0;
  bool remove = false;
  bool repair = false;
  bool replace = false;
  std::optional<event::Disk> disk;
};

/// A stretch of the run in which no event starts or ends.
struct PhaseResults {
  Seconds from;
  Seconds to;
  std::vector<std::size_t> events;
  Rate offered;
  Rate throughput;
  double loss_fraction = 0;
  Latency latency;
};

/// What hosts sent across the boundaries that clouds charge for.
struct CrossTraffic {
  Bandwidth between_racks;
  Bandwidth between_datacenters;
};

struct FidelityResults {
  std::string mode = "exact";
  double exact_fraction = 1;
  SamplingError relative_error;
  std::uint64_t events = 0;
  std::vector<std::string> unsampled;  ///< As in "messages that fail or time out".
};

struct Provenance {
  std::string version;
  std::string simgrid;
  std::uint64_t seed = 0;
  Seconds wall;
};

/// Each subsystem has a section. Those that reports draw on are bases, for `summary.storm`.
struct Summary : Traffic, SectionSet, cassandra::Section, storm::Section, ControlSection {
  std::string name;
  Seconds duration;
  Seconds warmup;
  bool partial = false;
  TimeSpent time_spent;
  bool stable = true;
  RunVerdict verdict = RunVerdict::held;
  std::vector<Finding> findings;
  ResourceUse bottleneck;
  std::optional<ResourceUse> peak;        ///< Absent only from what release 0.1 stored.
  std::optional<ModelError> model_error;  ///< Absent from what releases up to 0.2 stored.
  std::optional<SloResults> slo;
  std::vector<EventResults> events;
  std::vector<PhaseResults> phases;
  Named<SourceResults> sources;
  std::vector<ResourceUse> resources;
  CrossTraffic traffic;
  FidelityResults fidelity;
  std::vector<CostOrigin> costs;
  Provenance provenance;
};

/// Whether any source has `rate: max`.
[[nodiscard]] bool has_closed_loop(const Summary& summary);

void declare(Fields& fields, Summary& summary);
void declare(Fields& fields, TimeSpent& spent);
void declare(Fields& fields, ResourceUse& use);
void declare(Fields& fields, CostOrigin& cost);
void declare(Fields& fields, ModelError& error);

}  // namespace spillway
