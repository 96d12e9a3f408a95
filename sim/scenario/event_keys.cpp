#include <algorithm>
#include <numeric>
#include <set>

#include <fmt/core.h>

#include "spillway/io/text/limits.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/sim/scenario/loading.hpp"
#include "spillway/sim/scenario/sections.hpp"

namespace spillway {
namespace {

/// A run keeps the ring's list of replicas as it was after each node joined or left.
constexpr double most_replica_entries_kept = 60e6;

using HostSet = std::set<const HostSpec*>;

HostSet set_of(const std::vector<const HostSpec*>& hosts) {
  return {hosts.begin(), hosts.end()};
}

void declare_switch(Keys& keys, const std::string& name, bool& on, const std::string& help) {
  std::optional<bool> given;
  keys.optional(name, given, help).must_be("true", [](bool value) { return value; });
  on = given.has_value();
}

/// The one of `models` whose rack has the fewest of its group's hosts.
HostSpec in_emptiest_rack(const Platform& platform, const std::vector<HostSpec>& models) {
  std::map<std::pair<std::string, std::string>, int> counts;
  for (const HostSpec& host : platform.hosts) ++counts[{host.group, host.rack}];
  return std::ranges::min(models, {}, [&](const HostSpec& host) {
    return counts[{host.group, host.rack}];
  });
}

/// Where `add` names nodes of the ring, it makes more hosts like theirs. That is done while the
/// event is read, so that later events can name them.
void make_new_hosts(Keys& keys, Event& event) {
  Scenario& scenario = Loading::of(keys.field()).scenario;
  Platform& platform = scenario.platform;
  if (!scenario.cassandra || !keys.field().reading().sound(keys.field().path())) return;
  const HostSet ring = set_of(platform.hosts_in(scenario.cassandra->hosts));
  std::vector<HostSpec> models;
  for (const HostSpec* host : platform.hosts_in(event.hosts)) {
    if (!ring.contains(host) && !host->added) return;
    models.push_back(*host);
  }
  if (models.empty()) return;
  if (!platform.xml.empty()) {
    return keys.error("add", "cannot make hosts in an XML platform; name hosts outside the ring");
  }
  if (std::ssize(platform.hosts) + event.add > limits::hosts) {
    return keys.error("add", "makes more hosts than the limit of " + readable_count(limits::hosts));
  }
  for (int i = 0; i < event.add; ++i) {
    HostSpec host = in_emptiest_rack(platform, models);
    auto number = std::ranges::count(platform.hosts, host.group, &HostSpec::group);
    do {
      host.name = fmt::format("{}-{}", host.group, number++);
    } while (!platform.hosts_in({host.name}).empty());
    host.added = true;
    event.nodes.push_back(host.name);
    platform.hosts.push_back(std::move(host));
  }
}

/// Follows the ring through the operations, in their order, to find the nodes of each.
class OperationChecker {
 public:
  OperationChecker(Reading& reading, const Scenario& scenario)
      : reading_(reading),
        scenario_(scenario),
        platform_(scenario.platform),
        ring_(set_of(platform_.hosts_in(scenario.cassandra->hosts))),
        ever_in_ring_(ring_) {}

  /// `named` is what the event's `hosts` stand for, with any that `add` makes.
  void check(const std::string& key, Event& event, const std::vector<std::string>& named) {
    if (event.add > 0) return add(key + ".add", event);
    for (const HostSpec* host : platform_.hosts_in(named)) {
      if (ring_.contains(host)) event.nodes.push_back(host->name);
    }
    if (event.nodes.empty()) {
      return reading_.error(key + ".hosts",
                            fmt::format("has no Cassandra node to {} at {}",
                                        event.remove ? "remove" : "restart", readable(event.at)));
    }
    if (event.remove) remove(key + ".remove", event);
  }

 private:
  void add(const std::string& key, Event& event) {
    if (event.nodes.empty() && !take_spare_hosts(key, event)) return;
    for (const HostSpec* host : platform_.hosts_in(event.nodes)) {
      if (nodes_in(host->datacenter) == 0) {
        return reading_.error(key, fmt::format("{} is in datacenter {}, where the ring has no node",
                                               host->name, in_quotes(host->datacenter)));
      }
      ring_.insert(host);
      ever_in_ring_.insert(host);
    }
    count_changes(key, event);
  }

  bool take_spare_hosts(const std::string& key, Event& event) {
    HostSet busy = ever_in_ring_;
    if (scenario_.storm) busy.merge(set_of(platform_.hosts_in(scenario_.storm->hosts)));
    for (const StreamSpec& stream : scenario_.streams)
      busy.merge(set_of(platform_.hosts_in(stream.hosts)));
    for (const HostSpec* host : platform_.hosts_in(event.hosts)) {
      if (!busy.contains(host) && std::ssize(event.nodes) < event.add)
        event.nodes.push_back(host->name);
    }
    if (std::ssize(event.nodes) == event.add) return true;
    reading_.error(key,
                   fmt::format("adds {} to the Cassandra ring, but `hosts` has only {} unused; "
                               "name the ring's own group to make new hosts like its nodes",
                               event.add, event.nodes.size()));
    return false;
  }

  void remove(const std::string& key, const Event& event) {
    const cassandra::Replication& replication = scenario_.cassandra->replication;
    const bool simple = replication.strategy == cassandra::Strategy::simple;
    const std::vector<const HostSpec*> leaving = platform_.hosts_in(event.nodes);
    for (const HostSpec* host : leaving) ring_.erase(host);
    for (const HostSpec* host : leaving) {
      const auto left = simple ? std::ssize(ring_) : nodes_in(host->datacenter);
      const int factor = replication.factor_in(host->datacenter);
      if (left >= factor) continue;
      return reading_.error(
          key, fmt::format("would leave {} node{}{}, fewer than the replication factor of {}", left,
                           left == 1 ? "" : "s",
                           simple ? "" : " in datacenter " + in_quotes(host->datacenter), factor));
    }
    count_changes(key, event);
  }

  void count_changes(const std::string& key, const Event& event) {
    const CassandraSpec& spec = *scenario_.cassandra;
    const double tokens = spec.tokens.empty()
                              ? spec.num_tokens
                              : static_cast<double>(spec.tokens.begin()->second.size());
    const int copies = scenario_.copies_of_a_row();
    entries_ += static_cast<double>(event.nodes.size() * ever_in_ring_.size()) * tokens * copies;
    if (entries_ <= most_replica_entries_kept) return;
    reading_.error(key, fmt::format("nodes moved × hosts × tokens × copies is past the limit of {}",
                                    readable_count(most_replica_entries_kept)));
  }

  [[nodiscard]] std::ptrdiff_t nodes_in(const std::string& datacenter) const {
    return std::ranges::count(ring_, datacenter, &HostSpec::datacenter);
  }

  Reading& reading_;
  const Scenario& scenario_;
  const Platform& platform_;
  HostSet ring_;
  HostSet ever_in_ring_;
  double entries_ = 0;
};

void check_worker(Reading& reading, const std::string& key, const Scenario& scenario,
                  const Event& event) {
  if (!scenario.storm) return reading.error(key, "needs a `storm` section");
  if (!reading.sound("storm")) return;
  const std::vector<const HostSpec*> hosts = scenario.platform.hosts_in(scenario.storm->hosts);
  const HostSet named =
      set_of(event.hosts.empty() ? hosts : scenario.platform.hosts_in(event.hosts));
  const auto workers =
      std::ranges::count_if(scenario.storm->placement_among(hosts.size()).host_of_worker,
                            [&](std::size_t host) { return named.contains(hosts[host]); });
  if (*event.worker < workers) return;
  reading.error(key, fmt::format("must be under {}, the number of workers{}; they count from 0",
                                 workers, event.hosts.empty() ? "" : " on these hosts"));
}

/// The hosts that `add` makes, of those groups and racks that are among `names`.
std::vector<std::string> new_hosts_in(const Platform& new_hosts,
                                      const std::vector<std::string>& names) {
  std::vector<std::string> found;
  for (const HostSpec* host : new_hosts.hosts_in(names)) found.push_back(host->name);
  return found;
}

}  // namespace

std::string Event::subject() const {
  const std::string named = joined(hosts, ", ");
  if (!worker) return named;
  return fmt::format("worker {}{}{}", *worker, hosts.empty() ? "" : " of ", named);
}

void declare_event(Keys& keys, Event& event) {
  keys.required("at", event.at, "When it starts.");
  keys.optional("hosts", event.hosts, "The hosts that it strikes.", host_list)
      .by_default("required without `worker`");
  keys.optional(
          "worker", event.worker,
          "With `down`: only this Storm worker is killed. Workers count from 0, among those on "
          "`hosts` if that is given. Its supervisor restarts it once `for` has passed.")
      .between(0, limits::hosts);
  if (!keys.given("hosts")) keys.field().resolved.erase("hosts");
  if (!keys.given("hosts") && !keys.given("worker")) keys.error("hosts", "is required");
  keys.optional("for", event.duration, "How long it lasts.").positive();
  declare_switch(keys, "down", event.down, "Their processes are killed, and connections reset.");
  declare_switch(keys, "silent", event.silent, "They vanish, and leave their connections open.");
  declare_switch(keys, "isolate", event.isolate, "They reach each other, but no other host.");
  keys.optional("nic", event.nic, "Their network cards change to this speed.").positive();
  keys.optional("speed", event.speed, "Their cores change to this speed.").positive();

  std::optional<std::string> restart;
  std::optional<bool> wait_for_hints;
  std::optional<int> add;
  keys.optional("restart", restart, "Their Cassandra nodes are drained and restarted, one by one.",
                one_word_of({"rolling"}));
  keys.optional("wait_for_hints", wait_for_hints,
                "With `restart`: each node gets its hints before the next is stopped.")
      .by_default("false");
  keys.optional("add", add,
                "This many Cassandra nodes join, one by one: new hosts like these if they are in "
                "the ring, and otherwise the first of these.")
      .between(1, 1000);
  declare_switch(keys, "remove", event.remove, "Their Cassandra nodes leave, one by one.");
  event.restart = restart.has_value();
  event.wait_for_hints = wait_for_hints.value_or(false);
  event.add = add.value_or(0);

  // A silent host is down, so that may be said too.
  std::vector<std::string> kinds{"down",  "silent",  "isolate", "nic",
                                 "speed", "restart", "add",     "remove"};
  if (event.silent && event.down) std::erase(kinds, "down");
  event.down = event.down || event.silent;
  if (!keys.exactly_one_of(kinds)) return;
  if (wait_for_hints && !event.restart) keys.error("wait_for_hints", "goes only with `restart`");
  if (event.worker && (!event.down || event.silent)) keys.error("worker", "goes only with `down`");
  if (event.worker && !keys.given("for")) event.duration = {};
  if (event.is_operation() && event.duration < Seconds::infinite()) {
    keys.error("for", "cannot be set for an operation: the run finds how long it takes");
  }
  if (event.add > 0) make_new_hosts(keys, event);
}

void check_events(Reading& reading, Scenario& scenario) {
  if (!reading.sound("events")) return;
  Platform new_hosts;
  for (const HostSpec& host : scenario.platform.hosts) {
    if (host.added) new_hosts.hosts.emplace_back(host).added = false;
  }
  std::optional<OperationChecker> checker;
  if (scenario.cassandra && reading.sound("cassandra.hosts")) checker.emplace(reading, scenario);

  std::vector<std::size_t> order(scenario.events.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return scenario.events[i].at; });
  for (const std::size_t i : order) {
    Event& event = scenario.events[i];
    const std::string key = fmt::format("events[{}]", i);
    std::vector<std::string> named = new_hosts_in(new_hosts, event.hosts);
    if (event.worker) {
      check_worker(reading, key + ".worker", scenario, event);
    } else if (!event.is_operation()) {
      event.nodes = std::move(named);
    } else if (!scenario.cassandra) {
      reading.error(key, "acts on Cassandra nodes, so it needs a `cassandra` section");
    } else if (checker) {
      named.insert(named.end(), event.hosts.begin(), event.hosts.end());
      checker->check(key, event, named);
    }
  }
}

}  // namespace spillway
