#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "spillway/models/core/units.hpp"

namespace spillway {

constexpr double hours_a_month = 730;

struct DiskSpec {
  Bandwidth read{200e6};
  Bandwidth write{150e6};
  Bytes size{2e12};
  Seconds latency;  ///< Before each read or write starts.
};

/// One machine. The scenario's groups, or a SimGrid XML file, are expanded into these.
struct HostSpec {
  std::string name;
  std::string group;
  int cores = 1;
  double speed = 1;  ///< 1 is the reference core, on which costs are stated.
  Bandwidth nic;     ///< Each way. Unused with an XML file, which has links of its own.
  Bytes memory = gibibytes(16);
  DiskSpec disk;
  std::string rack = "rack1";
  std::string datacenter = "dc1";
  double price_per_hour = 0;
  std::string currency;  ///< As it was written before the price, if at all.
  std::string type;      ///< Its name in a catalogue, if it has one.
  bool added = false;    ///< Made for an `add` event. Only its own name stands for it.
};

/// The link that joins each pair of datacenters.
struct WideAreaLink {
  Seconds latency;      ///< One way, on top of the platform's own.
  Bandwidth bandwidth;  ///< Each way.
};

/// What SimGrid's solver is given: only the work that needs it, or every job and message.
enum class Dispatch { fast, simgrid };

struct Platform {
  std::vector<HostSpec> hosts;
  Seconds latency;  ///< One way, host to host.
  std::optional<WideAreaLink> between_datacenters;
  std::filesystem::path xml;  ///< If set, SimGrid reads hosts, links and routes from here.

  /// The hosts that any of `names` stands for, in the platform's order. A name is a group, a
  /// host or GROUP/RACK.
  [[nodiscard]] std::vector<const HostSpec*> hosts_in(const std::vector<std::string>& names) const;
};

}  // namespace spillway
