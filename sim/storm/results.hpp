#pragma once

#include "spillway/io/json/fields.hpp"
#include "spillway/sim/jvm/results.hpp"

namespace spillway::storm {

enum class ComponentKind { spout, bolt, acker };

[[nodiscard]] std::span<const std::string_view> names_of(ComponentKind kind);

struct ComponentResults {
  ComponentKind kind = ComponentKind::spout;
  std::size_t parallelism = 0;
  std::int64_t executed = 0;
  std::int64_t emitted = 0;
  std::int64_t acked = 0;
  std::int64_t failed = 0;

  // Of a spout.
  std::int64_t timed_out = 0;
  Seconds complete_latency{no_value};

  // Of a bolt or the ackers.
  Seconds execute_latency{no_value};
  double capacity = no_value;
  std::vector<double> capacity_by_task;
  std::int64_t queued = 0;
  std::optional<std::string> writes;
};

struct EdgeResults {
  std::string from;
  std::string to;
  std::string stream;
  std::string grouping;
  std::string codec;
  Rate tuples;
  Bandwidth sent;
  double compression_ratio = no_value;
};

struct WorkerResults {
  std::string host;
  bool up = true;
  std::vector<std::string> executors;
  std::optional<jvm::GcResults> gc;
};

/// Something that happened to a worker.
struct Incident {
  Seconds time;
  std::size_t worker = 0;
  std::string what;
  std::string host;
};

struct Results {
  std::string version;
  Seconds complete_latency{no_value};
  std::int64_t failed = 0;
  Named<ComponentResults> components;
  std::vector<EdgeResults> edges;
  std::vector<WorkerResults> workers;
  std::vector<Incident> incidents;
};

/// Of a summary.
struct Section {
  std::optional<Results> storm;
};

void declare(Fields& fields, Results& results);

}  // namespace spillway::storm
