#pragma once

#include <functional>
#include <map>

#include "spillway/io/json/fields.hpp"
#include "spillway/sim/scenario/scenario.hpp"

// What the subsystems tell the planner, and the run that looks ahead.

namespace spillway {

/// What is known of a scenario without a run.
struct Outline {
  /// They keep data, so their disks have a limit. Other hosts cannot take their work.
  std::vector<const HostSpec*> store_hosts;
  bool data_expires = false;
  /// How long traffic may suffer after a host is lost, where that is more than a moment.
  std::map<const HostSpec*, Seconds> recovery;
  Seconds time_to_notice_silence;
  Named<std::string> user_costs;  ///< The keys of what the user's own code costs, by its name.

  bool steered = false;      ///< A controller changes the run as it goes.
  bool rescaled = false;     ///< One sheds work or adds threads, so no demand is certain.
  bool store_grows = false;  ///< One adds stores.
  bool repeatable = true;    ///< A further run starts no program of the user's again.
};

/// Messages a second, and their bytes.
struct Volume {
  Rate messages;
  Bandwidth raw;
  Bandwidth compressed;  ///< By whichever codec leaves least.

  [[nodiscard]] static Volume of(Rate rate, const codec::Profile& payload);
  void add(const Volume& other, double times = 1);
};

/// Those of some hosts that are up while the run is measured, at the best that they ever are.
struct HostPool {
  HostPool(const Scenario& scenario, const std::vector<std::string>& names);

  int hosts = 0;
  double cores = 0;  ///< In reference cores.
  double speed = 0;  ///< Of the fastest core.
  double most_cores = 0;
  Bandwidth network;
  Bandwidth best_network;
  Bandwidth disk;
};

/// The utilisation law, applied to only the work that no placement, routing or controller can
/// avoid, spread perfectly over the hosts that stay up. A run must never do better.
struct Demands {
  const Scenario& scenario;
  std::function<Rate(const Load&)> rate_of;
  std::map<std::string, double>& least;  ///< The share of each resource that is needed.
  Volume writes;                         ///< To the run's Sink.

  /// `resource` reads as in "Storm's cores".
  void need(const std::string& resource, double demand, double capacity) const {
    if (demand > 0) least[resource] = std::max(least[resource], demand / capacity);
  }
};

/// What a run foresees for the fullest disk.
struct Forecast {
  Seconds horizon;        ///< After the run's end.
  double disk_share = 0;  ///< The most that is in use until then. It can be above 1.
  std::optional<Seconds> disk_full_in;
  bool keeps_up = true;  ///< With purging what has expired.
  std::string largest;   ///< What takes most of it, as in "the table events", if several could.
};

/// The hardest state that recurs once a store has been in use for long.
struct AgedState {
  Tree state;               ///< Only the subsystem reads it.
  std::string store;        ///< As in "ring".
  std::string description;  ///< As in "with a flush under way".
  bool contended = false;   ///< Requests would compete with it for cores or the disk.
  Seconds begins;           ///< After the run's end.
  std::size_t kind = 0;     ///< The subsystem's place in the list, which fills it in.
};

/// As much of it as `SubsystemKind::age` needs.
void declare(Fields& fields, AgedState& aged);

}  // namespace spillway
