#include "spillway/sim/engine/routes.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Host.hpp>
#include <simgrid/s4u/Link.hpp>

namespace spillway {

Routes::Routes(Activities& activities, const Platform& platform, std::vector<s4u::Host*> hosts,
               Crossings& crossings, const NewMeter& new_meter, Changed changed)
    : activities_(activities),
      crossings_(crossings),
      changed_(std::move(changed)),
      hosts_(std::move(hosts)),
      nics_(hosts_.size()),
      trunks_(hosts_.size()) {
  for (s4u::Link* link : s4u::Engine::get_instance()->get_all_links()) {
    const bool shared = link->get_sharing_policy() != s4u::Link::SharingPolicy::FATPIPE;
    links_.try_emplace(link, link, Bandwidth(link->get_bandwidth()),
                       shared ? &new_meter(link->get_name()) : nullptr);
  }
  std::map<std::pair<std::string, std::string>, std::size_t> racks;
  for (const HostSpec& host : platform.hosts) {
    const std::size_t index = seats_.size();
    Seat& seat = seats_.emplace_back(Seat{.place = index});
    if (!platform.xml.empty()) continue;
    seat = {&links_.at(s4u::Link::by_name(host.name + "/nic-out")),
            &links_.at(s4u::Link::by_name(host.name + "/nic-in")),
            racks.try_emplace({host.datacenter, host.rack}, racks.size()).first->second};
    nics_[index].links = {seat.out, seat.in};
  }
}

void Routes::find(const Host& from, const Host& to, Lane lane, Path& path) {
  static const Trunk none;
  const Trunk& trunk = &from == &to ? none : trunk_between(from, to);
  path.shared_links.clear();
  path.narrowest = Bandwidth::infinite();
  path.latency = trunk.latency;
  path.crossed = trunk.crossed[static_cast<std::size_t>(lane)];
  const auto pass = [&](Link* link) {
    if (link == nullptr) return;
    path.narrowest = std::min(path.narrowest, link->bandwidth());
    if (link->meter != nullptr) path.shared_links.push_back(link);
  };
  if (&from != &to) pass(seats_[from.index()].out);
  for (Link* link : trunk.links) pass(link);
  pass(seats_[to.index()].in);
}

const Routes::Trunk& Routes::trunk_between(const Host& from, const Host& to) {
  auto& known = trunks_[seats_[from.index()].place];
  const std::size_t place = seats_[to.index()].place;
  if (place >= known.size()) known.resize(place + 1);
  if (!known[place]) ask_simgrid(from, to, known[place]);
  return *known[place];
}

[[gnu::noinline]] void Routes::ask_simgrid(const Host& from, const Host& to,
                                           std::unique_ptr<Trunk>& trunk) {
  std::vector<s4u::Link*> route;
  double latency = 0;
  in_simgrid(from)->route_to(in_simgrid(to), route, &latency);
  trunk = std::make_unique<Trunk>(
      Trunk{.latency = Seconds(latency) + crossings_.latency(from.spec(), to.spec()),
            .crossed = {crossings_.counter(from.spec(), to.spec(), Lane::traffic),
                        crossings_.counter(from.spec(), to.spec(), Lane::background)}});
  for (const s4u::Link* used : route) {
    Link* link = &links_.at(used);
    if (link != seats_[from.index()].out && link != seats_[to.index()].in)
      trunk->links.push_back(link);
  }
  if (route.empty() || seats_[from.index()].out != nullptr) return;
  for (const auto& [host, link] :
       {std::pair{&from, trunk->links.front()}, {&to, trunk->links.back()}}) {
    Nic& nic = nics_[host->index()];
    if (std::ranges::find(nic.links, link) != nic.links.end()) continue;
    nic.links.push_back(link);
    if (nic.changed_to) apply(nic);
  }
}

void Routes::set_nic(const Host& host, std::optional<Bandwidth> bandwidth) {
  nics_[host.index()].changed_to = bandwidth;
  apply(nics_[host.index()]);
}

void Routes::apply(const Nic& nic) {
  std::vector<Link*> changed;
  for (Link* link : nic.links) {
    const Bandwidth bandwidth = nic.changed_to.value_or(link->rated);
    if (link->bandwidth() == bandwidth) continue;
    link->set_bandwidth(bandwidth);
    activities_.set_bandwidth(link->simgrid, link->in_simgrid = bandwidth);
    changed.push_back(link);
  }
  if (!changed.empty()) changed_(changed);
}

}  // namespace spillway
