#pragma once

#include <optional>
#include <vector>

#include "spillway/sim/engine/by_peer.hpp"
#include "spillway/sim/engine/routes.hpp"
#include "spillway/sim/engine/transfer.hpp"

namespace spillway {

/// Carries messages as TCP does: in order, on one connection for each ordered pair of hosts.
///
/// A card sends small messages one after another, so their times are arithmetic. A message is
/// booked at the port of each link on its route, has left when the slowest has sent it, and arrives
/// after the route's latency. That is one event, however many others are under way.
///
/// A connection may book only one *turn* of bytes, as under Linux's TCP Small Queues, until the
/// first of them have left. Busy connections therefore take turns at a full port. Each
/// is paced by the longest queue on its route, which tends to max-min fairness (Wydrowski and
/// Zukerman's MaxNet, 2002).
///
/// Messages that last, the background lane, and everything under `dispatch: simgrid` are Flows.
class Network {
 public:
  Network(Activities& activities, Scheduler& scheduler, const Platform& platform,
          std::vector<s4u::Host*> hosts, Crossings& crossings, const Routes::NewMeter& new_meter);
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;
  ~Network();

  /// It owns the transfer from now on.
  void send(Host& from, Host& to, Transfer& transfer, Lane lane);
  /// The same from outside the platform. A host's connection from itself stands for that.
  void take_in(Host& to, Transfer& transfer);
  /// Sends bytes that nobody awaits, but only if they can be booked now and arrive by `deadline`.
  [[nodiscard]] bool send_in_time(Host& from, Host& to, Bytes size, Seconds deadline);
  void set_nic(const Host& host, std::optional<Bandwidth> bandwidth) {
    routes_.set_nic(host, bandwidth);
  }
  void freeze_traffic();
  void thaw_traffic();

 private:
  struct Connection;
  struct Queue;

  ByPeer<Connection>& connections_from(const Host& host, Lane lane);
  Connection& connection(Host& from, Host& to, Lane lane);
  Connection& connect(Host& from, Host& to, Lane lane);
  void route(Connection& connection);
  void route_again(const std::vector<Link*>& changed);

  void deliver_at_once(Transfer& transfer, Lane lane);
  [[nodiscard]] bool fits_in_turn(const Connection& connection, Bytes size) const;
  Seconds book(Connection& connection, Bytes size);
  void enqueue(Connection& connection, Transfer& transfer);
  void send_next(Connection& connection);
  void wait_for_healing(Connection& connection);
  void take_turn(Connection& connection);
  void start_flow(Connection& connection);
  void finish_flow(Connection& connection);

  Activities& activities_;
  Scheduler& scheduler_;
  Clock& traffic_;
  Flows flows_;
  Routes routes_;
  std::vector<ByPeer<Connection>> connections_;  ///< For each sender and lane.
};

}  // namespace spillway
