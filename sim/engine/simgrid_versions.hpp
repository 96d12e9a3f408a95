#pragma once

// The calls that differ between SimGrid's versions, each under one name.

#include <string>
#include <vector>

#include <simgrid/s4u/Comm.hpp>
#include <simgrid/s4u/Disk.hpp>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Exec.hpp>
#include <simgrid/s4u/Host.hpp>
#include <simgrid/s4u/Io.hpp>
#include <simgrid/s4u/Link.hpp>
#include <simgrid/s4u/NetZone.hpp>
#include <simgrid/version.h>

namespace spillway::any_simgrid {

using simgrid::kernel::routing::NetPoint;
namespace s4u = simgrid::s4u;
using s4u::NetZone;
using Route = std::vector<s4u::LinkInRoute>;

template <class Listener>
void on_completion(const Listener& listener) {
#if SIMGRID_VERSION >= 33400
  s4u::Exec::on_completion_cb(listener);
  s4u::Comm::on_completion_cb(listener);
  s4u::Io::on_completion_cb(listener);
#else
  s4u::Activity::on_completion_cb(listener);
#endif
}

/// Hosts around a switch that never congests.
struct Star {
  NetZone* zone = nullptr;
  NetPoint* gateway = nullptr;
};

#if SIMGRID_VERSION >= 40000

inline NetZone* new_world() {
  return s4u::Engine::get_instance()->get_netzone_root();
}
inline Star new_star(NetZone* world, const std::string& name) {
  NetZone* zone = (world != nullptr ? world : new_world())->add_netzone_star(name + "/zone");
  NetPoint* gateway = zone->add_router(name + "/gateway");
  zone->set_gateway(gateway);
  return {zone, gateway};
}
inline auto* new_host(NetZone* zone, const std::string& name, double speed) {
  return zone->add_host(name, speed);
}
inline auto* new_link(NetZone* zone, const std::string& name, double bandwidth) {
  return zone->add_link(name, bandwidth);
}
inline auto* new_disk(s4u::Host* host, const std::string& name, double read, double write) {
  return host->add_disk(name, read, write);
}
/// A null host stands for the switch.
inline void connect(NetZone* zone, s4u::Host* from, s4u::Host* to, const Route& route) {
  zone->add_route(from, to, route, false);
}
inline void connect(NetZone* world, const Star& from, const Star& to, const Route& route) {
  world->add_route(from.zone, to.zone, route, false);
}

#else

inline NetZone* new_world() {
  return s4u::create_full_zone("/world");
}
inline Star new_star(NetZone* world, const std::string& name) {
  NetZone* zone = s4u::create_star_zone(name + "/zone");
  if (world != nullptr) zone->set_parent(world);
  return {zone, zone->create_router(name + "/gateway")};
}
inline auto* new_host(NetZone* zone, const std::string& name, double speed) {
  return zone->create_host(name, speed);
}
inline auto* new_link(NetZone* zone, const std::string& name, double bandwidth) {
  return zone->create_link(name, bandwidth);
}
inline auto* new_disk(s4u::Host* host, const std::string& name, double read, double write) {
  return host->create_disk(name, read, write);
}
inline void connect(NetZone* zone, s4u::Host* from, s4u::Host* to, const Route& route) {
  const auto point = [](s4u::Host* host) {
    return host != nullptr ? host->get_netpoint() : nullptr;
  };
  zone->add_route(point(from), point(to), nullptr, nullptr, route, false);
}
inline void connect(NetZone* world, const Star& from, const Star& to, const Route& route) {
  world->add_route(from.zone->get_netpoint(), to.zone->get_netpoint(), from.gateway, to.gateway,
                   route, false);
}

#endif

}  // namespace spillway::any_simgrid
