#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "spillway/models/core/random.hpp"
#include "spillway/sim/engine/host.hpp"
#include "spillway/sim/engine/transfer.hpp"

namespace spillway {

/// The simulated hardware and time. SimGrid's clock cannot be reset, so a process can have only
/// one engine in its life.
class Engine {
 public:
  Engine(const Platform& platform, std::uint64_t seed, Dispatch dispatch = Dispatch::fast);
  ~Engine();

  /// For latencies, timeouts and anything else that a message waits on.
  [[nodiscard]] Clock& traffic_clock();
  /// The run's own time: for schedules, faults, controllers and background work.
  [[nodiscard]] Clock& calendar();

  /// `spec` describes one of the platform's hosts.
  [[nodiscard]] Host& host(const HostSpec& spec);
  [[nodiscard]] std::size_t host_count() const;
  /// The hosts that a name, or any of several, stands for. See Platform::hosts_in.
  [[nodiscard]] std::vector<Host*> hosts(std::string_view name);
  [[nodiscard]] std::vector<Host*> hosts(const std::vector<std::string>& names);

  /// Messages from one host to another arrive in order, sharing links with all other flows. A host
  /// reaches itself at once. If either end is down, or crashes meanwhile, `delivered` is destroyed
  /// without being called.
  template <class Delivered>
  void send(Host& from, Host& to, Bytes size, Delivered delivered, Lane lane = Lane::traffic) {
    if (!from.up() || !to.up()) return;
    carry(from, to, *new TransferThen<Delivered>(size, from, to, std::move(delivered)), lane);
  }
  /// For a message that its receiver notices only after a `delay`, which is then no further event.
  /// It may overtake others.
  template <class Delivered>
  void send_delayed(Host& from, Host& to, Bytes size, Seconds delay, Delivered delivered) {
    if (!from.up() || !to.up()) return;
    carry(from, to, *new TransferThen<Delivered>(size, from, to, std::move(delivered), delay),
          Lane::traffic);
  }
  /// For a message whose time of arrival matters only if it misses a `deadline` on the traffic
  /// clock. If it is sure not to, `delivered` is called at once, which spares an event.
  template <class Delivered>
  void send_ahead(Host& from, Host& to, Bytes size, Seconds deadline, Delivered delivered) {
    if (deadline > Seconds() && carry_in_time(from, to, size, deadline)) return delivered();
    send(from, to, size, std::move(delivered));
  }
  /// For bytes from outside the platform, which use only the host's card. An XML platform has none.
  void take_in(Host& to, Bytes size, Callback delivered);
  /// Changes a host's NIC, flows in flight included. Without a value it is restored.
  void set_nic(Host& host, std::optional<Bandwidth> bandwidth);

  /// The bytes that have left hosts so far, for other racks of their datacenter and for other
  /// datacenters.
  struct Crossed {
    Bytes racks;
    Bytes datacenters;
  };
  [[nodiscard]] Crossed crossed() const;

  /// A meter for a thread or a window, named as in "parse[3]". Hardware has its own already.
  [[nodiscard]] Meter& new_meter(ResourceId id, double capacity = 1);
  /// Every meter, brought up to date.
  [[nodiscard]] std::deque<Meter>& meters();

  /// Whether messages leave a Trail. Set it before any part is made.
  void set_tracing(bool on) { tracing_ = on; }
  [[nodiscard]] bool tracing() const { return tracing_; }

  [[nodiscard]] SlowState& slow_state();
  [[nodiscard]] RandomStream random(std::string_view name) const { return {seed_, name}; }
  [[nodiscard]] std::uint64_t seed() const { return seed_; }

  /// Runs until stop() is called.
  void run();
  void stop();
  /// How many have happened so far: timers, ends of work, and arrivals of messages.
  [[nodiscard]] std::uint64_t events() const;
  /// Stops and restarts the traffic lane, for a skip. Frozen traffic holds no core, disk or link.
  void freeze_traffic();
  void thaw_traffic();

 private:
  void carry(Host& from, Host& to, Transfer& transfer, Lane lane);
  [[nodiscard]] bool carry_in_time(Host& from, Host& to, Bytes size, Seconds deadline);

  struct Parts;
  std::unique_ptr<Parts> parts_;
  std::uint64_t seed_;
  bool tracing_ = false;
};

/// The SimGrid library in use, as in "3.32".
[[nodiscard]] std::string simgrid_version();

}  // namespace spillway
