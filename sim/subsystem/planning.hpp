#pragma once

#include <map>

#include "spillway/io/json/fields.hpp"
#include "spillway/sim/scenario/scenario.hpp"

// What the subsystems tell the planner, and the run that looks ahead.

namespace spillway {

/// Threads that share one kind of work. What that work costs is left to a run's meters.
struct Threads {
  std::string owner;               ///< Of their resources.
  std::vector<std::string> hosts;  ///< Groups, racks or hosts, among which the work is shared.
  int count = 1;
  std::string key;  ///< It sets `count`, and changes nothing else. May be empty.
};

/// A setting that costs nothing, which a plan tries before it buys hardware.
struct FreeSetting {
  std::string key;  ///< A full resource with this key calls for it.
  std::string value;
  std::vector<std::string> steps;  ///< Ever larger values that these hosts have room for.
  std::string remedy;              ///< So does a finding with the remedy of this name.
  std::vector<std::string> eases_network_of;  ///< And so does a full network card of these hosts.
};

/// A setting that may be doubled a few times, up to `most`.
[[nodiscard]] FreeSetting doubling(std::string key, double value, double most,
                                   const std::string& unit = "", std::string remedy = "");

/// Divides the loads, their buffers and the limits on their messages by one factor: `wanted`, or
/// less if a limit would become so small that it is full by chance.
void divide_alike(const std::vector<Load*>& loads, const std::vector<int*>& limits, double wanted);

/// What is known of a scenario without a run.
struct Outline {
  /// They keep data, so their disks have a limit. Other hosts cannot take their work.
  std::vector<const HostSpec*> store_hosts;
  bool store_is_read = false;  ///< The work of a lost store host then falls on a few others.
  bool data_expires = false;
  Seconds data_grows_for;  ///< Under a steady load.
  /// How long traffic may suffer after a host is lost, where that is more than a moment.
  std::map<const HostSpec*, Seconds> recovery;
  /// The kinds of work that each host starts with, where they can differ within a group.
  std::map<const HostSpec*, std::vector<std::string>> roles;
  Seconds time_to_notice_silence;
  Seconds shortest_timeout = Seconds::infinite();
  Named<std::string> user_costs;  ///< The keys of what the user's own code costs, by its name.
  std::vector<Threads> threads;
  std::vector<FreeSetting> free_settings;

  bool steered = false;    ///< A controller changes the run as it goes.
  bool repeatable = true;  ///< A further run starts no program of the user's again.
};

/// What a run foresees for the fullest disk.
struct Forecast {
  Seconds horizon;        ///< After the run's end.
  double disk_share = 0;  ///< The most that is in use until then. It can be above 1.
  std::optional<Seconds> disk_full_in;
  std::optional<Seconds>
      behind_in;        ///< Its upkeep then falls behind for good, and purges too little.
  std::string largest;  ///< What takes most of it, as in "the table events", if several could.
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
