#pragma once

// What any controller sees and may order. docs/controllers.md describes each field. Everything here
// is inline, so a plugin needs the installed headers and no library.

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "spillway/models/control/codec_reports.hpp"
#include "spillway/models/control/decision.hpp"
#include "spillway/models/control/streams.hpp"

namespace spillway::control {

struct Component {
  std::string name;
  bool spout = false;
  int executors = 1;
  int tasks = 1;  ///< The most executors that it can have.
};

/// A host that Storm or Cassandra runs on, or one of `controllers.spares`.
struct HostDescription {
  std::string name;
  int cores = 1;
  double price_per_hour = 0;
  bool spare = false;
  bool storm = false;  ///< Whether Storm starts with it.
};

/// What is known before the run, and so what orders may name.
struct Setup {
  std::uint64_t seed = 0;
  Seconds duration;
  Seconds period;
  Seconds delay;
  std::vector<std::string> sources;
  std::vector<Component> components;
  std::vector<compression::Edge> edges;
  std::vector<std::string> codecs;  ///< Empty without `controllers.disco`.
  std::vector<std::string> streams;
  int spare_servers = 0;
  std::vector<Placement> placements;  ///< Of the first of `streams`: those that are not bolts.
  std::vector<HostDescription> hosts;
  int batch_size = 1;
  Seconds deadline;                            ///< A message that takes longer is late.
  std::map<std::string, std::string> outside;  ///< `controllers.outside`, as written.
};

/// One spout or one entry of `streams`. Counts and latencies are of the last period.
struct SourceReading {
  std::string name;
  double offered = 0;
  double completed = 0;
  double lost = 0;
  double shed = 0;  ///< Part of `lost`.
  double backlog = 0;
  double in_flight = 0;
  Seconds p99;         ///< NaN if nothing completed, as is the next.
  Seconds served_p99;  ///< Leaves out the wait at the source.
};

/// One spout or bolt, over the last period.
struct ComponentReading {
  std::string name;
  int executors = 1;
  double executed = 0;
  Seconds busy;  ///< Summed over its executors. Waiting for input or for room is left out.
  double queued = 0;
};

struct EdgeReading {
  std::string from;
  std::string to;
  double tuples = 0;  ///< Sent in the last period.
};

/// One host. Its use is the share of the last period for which the part was busy.
struct HostReading {
  std::string name;
  bool up = true;
  bool storm = false;      ///< Whether Storm may run workers on it.
  bool cassandra = false;  ///< Whether it owns ranges of the home ring.
  bool changing = false;   ///< An order for it is still being carried out.
  double cpu = 0;
  double network = 0;  ///< Of the busier direction.
  double disk = 0;
  double pending_compactions = 0;
};

enum class Cause {
  start,   ///< With `setup`, at time zero.
  period,  ///< With all the readings.
  rates,   ///< With `streams`: a declared rate has stepped.
  report   ///< With `report`.
};

struct Observation {
  Cause cause = Cause::period;
  Seconds time;  ///< When it reaches the controller.
  Seconds measured_at;
  std::optional<Setup> setup;
  std::vector<SourceReading> sources;
  std::vector<ComponentReading> components;  ///< In the order of Setup's, as are the edges.
  std::vector<EdgeReading> edges;
  bool rebalancing = false;  ///< At any time in the last period.
  /// `rate` is NaN unless the scenario declares it. A rebalance may add streams at the end.
  std::vector<StreamReport> streams;
  std::optional<compression::Report> report;
  std::vector<HostReading> hosts;  ///< In the order of Setup's.
  double cost = 0;                 ///< Of the run so far, as docs/arena.md defines it.
};

struct RouteOrder {
  std::string stream;
  Route route;
};

struct ScaleOrder {
  std::string component;
  int executors = 1;
};

/// It replaces the source's last one. A limit that is absent is lifted.
struct ShedOrder {
  std::string source;
  std::optional<Seconds> max_wait;   ///< A message that has waited longer is dropped.
  std::optional<int> max_in_flight;  ///< Others wait at the source.
};

/// Adds a host to a system, or removes it. A system that is absent stays as it is.
struct HostOrder {
  std::string host;
  std::optional<bool> storm;
  std::optional<bool> cassandra;
};

/// What is not named stays as it is.
struct Orders {
  std::vector<compression::Order> codecs;
  std::vector<RouteOrder> routes;
  std::vector<ScaleOrder> scale;
  std::vector<ShedOrder> shed;
  std::vector<Decision> decisions;  ///< The loop sets their `time`, and `controller` if empty.
  std::vector<HostOrder> hosts;
  std::optional<int> batch_size;  ///< The tuples in a full mini-batch, on every edge.
};

/// One is made for each run.
class Controller {
 public:
  virtual ~Controller() = default;
  [[nodiscard]] virtual Orders step(const Observation& seen) = 0;
};

using ControllerFactory = std::function<std::unique_ptr<Controller>()>;

}  // namespace spillway::control
