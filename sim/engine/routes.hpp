#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "spillway/sim/engine/crossings.hpp"
#include "spillway/sim/engine/flows.hpp"
#include "spillway/sim/engine/host.hpp"

namespace spillway {

/// SimGrid's links and routes, as messages need them.
///
/// On a platform of groups, all routes between two racks differ only in the cards at their ends, so
/// SimGrid is asked once for each pair of racks. On an XML platform it is asked for each pair of
/// hosts.
class Routes {
 public:
  using NewMeter = std::function<Meter&(const std::string& link)>;
  /// Hears of links whose bandwidth has changed.
  using Changed = std::function<void(const std::vector<Link*>&)>;

  /// `hosts` are SimGrid's, in the platform's order.
  Routes(Activities& activities, const Platform& platform, std::vector<s4u::Host*> hosts,
         Crossings& crossings, const NewMeter& new_meter, Changed changed);

  [[nodiscard]] std::size_t hosts() const { return hosts_.size(); }
  [[nodiscard]] s4u::Host* in_simgrid(const Host& host) const { return hosts_[host.index()]; }
  /// With the bandwidths that the links have now. From a host to itself is from outside.
  void find(const Host& from, const Host& to, Lane lane, Path& path);
  /// Without a value it is restored.
  void set_nic(const Host& host, std::optional<Bandwidth> bandwidth);

 private:
  /// What lies between the cards of two places.
  struct Trunk {
    std::vector<Link*> links;
    Seconds latency;
    std::array<Counter*, 2> crossed{};  ///< By lane.
  };
  /// The links are null on an XML platform.
  struct Seat {
    Link* out = nullptr;
    Link* in = nullptr;
    std::size_t place = 0;
  };
  /// An XML platform has no NICs as such: they are the links at the ends of a host's routes.
  struct Nic {
    std::vector<Link*> links;
    std::optional<Bandwidth> changed_to;
  };

  [[nodiscard]] const Trunk& trunk_between(const Host& from, const Host& to);
  void ask_simgrid(const Host& from, const Host& to, std::unique_ptr<Trunk>& trunk);
  void apply(const Nic& nic);

  Activities& activities_;
  Crossings& crossings_;
  Changed changed_;
  std::vector<s4u::Host*> hosts_;
  std::unordered_map<const s4u::Link*, Link> links_;
  std::vector<Seat> seats_;
  std::vector<Nic> nics_;
  std::vector<std::vector<std::unique_ptr<Trunk>>> trunks_;  ///< By the two places, once used.
};

}  // namespace spillway
