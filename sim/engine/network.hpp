#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "spillway/sim/engine/flows.hpp"
#include "spillway/sim/engine/host.hpp"

namespace spillway {

/// Carries messages as TCP connections do: one flow for each ordered pair of hosts, sharing links
/// fairly with the others. The route's latency follows the bytes as a timer, so that a connection
/// sends its next message while the last is still on the wire.
class Network {
 public:
  using NewMeter = std::function<Meter&(const std::string& link)>;

  /// `hosts` are SimGrid's, in the order of Host::index.
  Network(Activities& activities, Scheduler& scheduler, std::vector<s4u::Host*> hosts,
          const NewMeter& new_meter);
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;
  ~Network();

  void send(Host& from, Host& to, Bytes size, Callback&& delivered, Lane lane);
  void set_nic(const Host& host, std::optional<Bandwidth> bandwidth);
  void freeze_traffic();
  void thaw_traffic();

 private:
  /// An XML platform has no NICs as such: they are the links at the ends of a host's routes.
  struct Nic {
    std::vector<Link*> links;
    std::optional<Bandwidth> changed_to;
  };
  struct Parcel;
  struct Connection;

  Connection*& place_of(const Host& from, const Host& to, Lane lane);
  Connection& connection(Host& from, Host& to, Lane lane);
  void forget_idle_connections();
  Connection& connect(Host& from, Host& to, Lane lane);
  void wait_for_healing(Connection& connection);
  void start_transfer(Connection& connection);
  void finish_transfer(Connection& connection);
  static void deliver(Connection& connection, int count);
  void apply(const Nic& nic);

  Activities& activities_;
  Scheduler& scheduler_;
  Flows flows_;
  std::vector<s4u::Host*> hosts_;
  std::vector<Nic> nics_;
  std::unordered_map<const s4u::Link*, Link> links_;
  std::vector<std::unique_ptr<Connection>> connections_;
  std::size_t kept_connections_ = 0;  ///< When idle ones were last forgotten.
  /// For each sender, its connections by lane and receiver.
  std::vector<std::vector<Connection*>> connections_from_;
};

}  // namespace spillway
