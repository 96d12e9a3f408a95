#include "spillway/models/rivals/scaler.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "spillway/models/core/full.hpp"

namespace spillway::rivals {
namespace {

using namespace control;

/// Giving back executors costs a pause too, so it must free at least this share of them.
constexpr double least_saving = 0.3;
/// The default wait before a shrink, in pauses. Shrinking then stops the spouts for at most 1% of
/// the time.
constexpr double pauses_before_shrinking = 100;

/// What one component did over an interval.
struct Work {
  double offered = 0;  ///< To a spout.
  double executed = 0;
  Seconds busy;
};

/// The readings of one interval, summed.
struct Sample {
  Seconds length;
  double lost = 0;
  std::vector<Work> components;
  std::vector<double> edge_tuples;
  Seconds cpu;  ///< Over all the cores of Storm's hosts.
};

/// The intervals in a row in which the topology has kept up.
struct Lull {
  Seconds length;
  std::vector<double> peaks;  ///< The executors that each component kept busy.
  double cores = 0;           ///< The most that were busy.
};

class Scaler final : public Controller {
 public:
  Scaler(ScalerSettings settings, Rebalancing rebalancing)
      : settings_(std::move(settings)), rebalancing_(std::move(rebalancing)) {}

  Orders step(const Observation& seen) override {
    if (seen.setup) setup_ = *seen.setup;
    if (seen.setup && settings_.prepare) return prepare();
    if (seen.cause != Cause::period) return {};
    if (seen.rebalancing || seen.measured_at <= obeyed_at_) {
      sample_ = {};
      return {};
    }
    take_in(seen);
    if (sample_.length < settings_.interval * (1 - 1e-9)) return {};
    Orders orders = decide(seen);
    if (!orders.decisions.empty()) {
      obeyed_at_ = seen.time + setup_.delay;
      avoidable_loss_ = 0;
      lull_ = {};
    }
    sample_ = {};
    return orders;
  }

 private:
  [[nodiscard]] std::size_t index_of(const std::string& name) const {
    return std::ranges::find(setup_.components, name, &Component::name) - setup_.components.begin();
  }

  /// Executors cost nothing at deployment, and a pause ever after. So the bolts get one for each
  /// idle core, as far as their tasks allow, and in the proportions that the topology was written
  /// with.
  [[nodiscard]] Orders prepare() const {
    std::vector<int> counts = present_sizes();
    int idle = -std::reduce(counts.begin(), counts.end());
    for (const HostDescription& host : setup_.hosts) idle += host.storm ? host.cores : 0;
    for (bool grew = true; grew;) {
      grew = false;
      for (std::size_t i = 0; i < counts.size(); ++i) {
        const Component& bolt = setup_.components[i];
        // A writer is split instead, which takes no pause at any time.
        const bool writes = std::ranges::count(setup_.streams, bolt.name + "[0]") > 0;
        const int more = std::min({bolt.executors, bolt.tasks - counts[i], idle});
        if (!may_scale(bolt) || writes || more <= 0) continue;
        counts[i] += more;
        idle -= more;
        grew = true;
      }
    }
    Orders orders;
    for (std::size_t i = 0; i < counts.size(); ++i) {
      const Component& bolt = setup_.components[i];
      if (counts[i] == bolt.executors) continue;
      orders.scale.push_back({bolt.name, counts[i]});
      orders.decisions.push_back(
          {.action = "prepare",
           .reason = fmt::format(
               "{} is deployed with {} executors in place of {}, since that takes no pause yet",
               bolt.name, counts[i], bolt.executors)});
    }
    return orders;
  }

  void take_in(const Observation& seen) {
    sample_.length += setup_.period;
    sample_.components.resize(seen.components.size());
    sample_.edge_tuples.resize(seen.edges.size());
    for (std::size_t i = 0; i < seen.components.size(); ++i) {
      setup_.components[i].executors = seen.components[i].executors;
      sample_.components[i].executed += seen.components[i].executed;
      sample_.components[i].busy += seen.components[i].busy;
    }
    for (std::size_t i = 0; i < seen.edges.size(); ++i)
      sample_.edge_tuples[i] += seen.edges[i].tuples;
    for (std::size_t i = 0; i < seen.hosts.size(); ++i) {
      if (seen.hosts[i].storm)
        sample_.cpu += setup_.period * (seen.hosts[i].cpu * setup_.hosts[i].cores);
    }
    for (const SourceReading& source : seen.sources) {
      const std::size_t spout = index_of(source.name);
      if (spout >= seen.components.size()) continue;
      sample_.components[spout].offered += source.offered;
      sample_.lost += source.lost;
    }
  }

  /// The tuples that would have reached each component had none upstream held them back: DS2's
  /// recursion over the dataflow, with each edge's measured selectivity.
  [[nodiscard]] std::vector<double> unhindered_input() const {
    std::vector<double> input(sample_.components.size());
    // The topology has no cycle, so as many passes as it has components settle every path.
    for (std::size_t pass = 0; pass < input.size(); ++pass) {
      std::vector<double> next;
      for (const Work& work : sample_.components) next.push_back(work.offered);
      for (std::size_t edge = 0; edge < setup_.edges.size(); ++edge) {
        const std::size_t from = index_of(setup_.edges[edge].from);
        const double executed = std::max(sample_.components[from].executed, 1.0);
        next[index_of(setup_.edges[edge].to)] += input[from] * sample_.edge_tuples[edge] / executed;
      }
      if (next == input) break;
      input = std::move(next);
    }
    return input;
  }

  /// The executors that each component keeps fully busy. DS2 divides the unhindered input by the
  /// true processing rate, which is tuples over useful time; a threshold sees only what was done.
  [[nodiscard]] std::vector<double> demands(ScalerSettings::Policy policy) const {
    const bool ds2 = policy == ScalerSettings::Policy::ds2;
    const std::vector<double> input = unhindered_input();
    std::vector<double> all;
    for (std::size_t i = 0; i < input.size(); ++i) {
      const Work& work = sample_.components[i];
      const double factor = ds2 && work.executed > 0 ? input[i] / work.executed : 1;
      all.push_back(factor * (work.busy / sample_.length));
    }
    return all;
  }

  [[nodiscard]] bool may_scale(const Component& component) const {
    const std::vector<std::string>& bolts = settings_.bolts;
    return !component.spout && (bolts.empty() || std::ranges::count(bolts, component.name) > 0);
  }

  [[nodiscard]] int wanted(const Component& component, double demand) const {
    const double fitting = std::ceil(demand / settings_.utilization);
    double count = fitting;
    if (settings_.policy == ScalerSettings::Policy::threshold) {
      const int half = (component.executors + 1) / 2;
      count = fitting > component.executors ? 2 * component.executors
              : fitting <= half             ? half
                                            : component.executors;
    }
    return static_cast<int>(std::clamp<double>(count, 1, component.tasks));
  }

  /// DS2 sizes for `utilization`, so it acts only halfway from there to saturation.
  [[nodiscard]] double act_above() const {
    return settings_.policy == ScalerSettings::Policy::ds2 ? (1 + settings_.utilization) / 2
                                                           : settings_.utilization;
  }

  /// Whether work is piling up, or has yet to clear: more waits than completes in a second.
  [[nodiscard]] bool behind(const Observation& seen) const {
    return std::ranges::any_of(seen.sources, [&](const SourceReading& source) {
      return source.backlog > source.completed / setup_.period * seconds(1);
    });
  }

  /// The executors that it wants for each component.
  [[nodiscard]] std::vector<int> sizes_for(const std::vector<double>& demand) const {
    std::vector<int> counts;
    for (std::size_t i = 0; i < demand.size(); ++i) {
      const Component& component = setup_.components[i];
      counts.push_back(may_scale(component) ? wanted(component, demand[i]) : component.executors);
    }
    return counts;
  }

  [[nodiscard]] std::vector<int> present_sizes() const {
    std::vector<int> counts;
    for (const Component& component : setup_.components) counts.push_back(component.executors);
    return counts;
  }

  /// The multiple of the interval's load that so many executors could carry.
  [[nodiscard]] double headroom(const std::vector<int>& counts) const {
    const std::vector<double> demand = demands(ScalerSettings::Policy::ds2);
    double least = HUGE_VAL;
    for (std::size_t i = 0; i < demand.size(); ++i) {
      if (demand[i] > 0) least = std::min(least, counts[i] / demand[i]);
    }
    return least;
  }

  [[nodiscard]] double cores_in_force(const Observation& seen) const {
    double cores = 0;
    for (std::size_t i = 0; i < seen.hosts.size(); ++i)
      cores += seen.hosts[i].storm && seen.hosts[i].up ? setup_.hosts[i].cores : 0;
    return cores;
  }

  /// The spares to add or remove, so that Storm has the fewest cores that are `needed` and to
  /// spare.
  [[nodiscard]] std::vector<HostOrder> hosts_for(double needed, const Observation& seen) const {
    double lacking = needed / settings_.utilization - cores_in_force(seen);
    const bool adding = lacking > 0;
    std::vector<HostOrder> orders;
    for (std::size_t i = 0; settings_.adds_hosts && i < seen.hosts.size(); ++i) {
      const HostReading& host = seen.hosts[i];
      const int cores = setup_.hosts[i].cores;
      if (!setup_.hosts[i].spare || !host.up || host.cassandra || host.changing) continue;
      if (adding ? host.storm || lacking <= 0 : !host.storm || lacking + cores > 0) continue;
      orders.push_back({.host = host.name, .storm = adding});
      lacking += adding ? -cores : cores;
    }
    return orders;
  }

  /// The messages that would overflow if the spouts stopped now for `time`, under `load` times the
  /// present load.
  [[nodiscard]] double overflow(const Observation& seen, Seconds time, double load = 1) const {
    double lost = 0;
    for (const SourceReading& source : seen.sources) {
      const auto found = rebalancing_.buffers.find(source.name);
      if (found == rebalancing_.buffers.end()) continue;
      const double offered = sample_.components[index_of(source.name)].offered;
      const Rate rate = std::max(offered / sample_.length, source.offered / setup_.period) * load;
      if (!(rate > Rate())) continue;
      const double room = std::min(found->second.messages, rate * found->second.longest_wait);
      lost += std::max(0.0, source.backlog + rate * time - room);
    }
    return lost;
  }

  [[nodiscard]] Orders decide(const Observation& seen) {
    const std::vector<double> demand = demands(settings_.policy);
    const bool keeps_up = !behind(seen) && sample_.lost == 0 && headroom(present_sizes()) >= 1;
    const bool closed_loop = std::ranges::any_of(
        rebalancing_.buffers, [](const auto& named) { return named.second.closed_loop; });
    if (!keeps_up || closed_loop) {
      if (Orders orders = grow(seen, demand); !orders.decisions.empty()) return orders;
    }
    if (keeps_up) {
      avoidable_loss_ = 0;
      return shrink(seen, demand);
    }
    lull_ = {};
    return {};
  }

  /// Nothing says how long an overload will last. So a pause that loses messages waits until the
  /// overload has lost as many, which at worst doubles the loss and spares every brief overload:
  /// the break-even rule of ski rental.
  [[nodiscard]] Orders grow(const Observation& seen, const std::vector<double>& demand) {
    std::vector<int> counts = sizes_for(demand);
    bool short_of_executors = false;
    for (std::size_t i = 0; i < counts.size(); ++i) {
      const int present = setup_.components[i].executors;
      counts[i] = std::max(counts[i], present);
      short_of_executors |= counts[i] > present && demand[i] > act_above() * present;
    }
    double offered = 0;
    double emitted = 0;
    for (std::size_t i = 0; i < counts.size(); ++i) {
      offered += sample_.components[i].offered;
      if (setup_.components[i].spout) emitted += sample_.components[i].executed;
    }
    // More executors are no help to hosts whose cores are all busy, unless with a mere backlog.
    const double cores = sample_.cpu / sample_.length;
    const double full = full_utilization * cores_in_force(seen);
    const double needed = cores * offered / std::max(emitted, 1.0);
    const bool short_of_cores = settings_.adds_hosts && std::min(cores, needed) > full;
    std::vector<HostOrder> hosts;
    if (short_of_cores) hosts = hosts_for(needed, seen);
    if (short_of_cores ? hosts.empty() : !short_of_executors) {
      avoidable_loss_ = 0;
      return {};
    }
    const double carried = std::min(headroom(present_sizes()), 1.0);
    const double gain = (short_of_cores ? 1 : std::min(headroom(counts), 1.0)) - carried;
    avoidable_loss_ += std::min(sample_.lost, gain * offered);
    if (overflow(seen, rebalancing_.pause) > avoidable_loss_) return {};
    return rebalance(counts, demand, std::move(hosts));
  }

  /// It sizes for the peak of a long lull. The load may return at any time, so the buffers must
  /// hold all that the present executors could carry, through this pause and the one that undoes
  /// it.
  [[nodiscard]] Orders shrink(const Observation& seen, const std::vector<double>& demand) {
    lull_.length += sample_.length;
    lull_.peaks.resize(demand.size());
    for (std::size_t i = 0; i < demand.size(); ++i) {
      lull_.peaks[i] = std::max(lull_.peaks[i], demand[i]);
    }
    lull_.cores = std::max(lull_.cores, sample_.cpu / sample_.length);
    const Seconds pause = rebalancing_.pause;
    if (lull_.length < settings_.shrink_after.value_or(pause * pauses_before_shrinking)) return {};

    std::vector<HostOrder> hosts = hosts_for(lull_.cores, seen);
    std::erase_if(hosts, [](const HostOrder& order) { return *order.storm; });
    const std::vector<double> peaks = std::exchange(lull_, {}).peaks;
    std::vector<int> counts = settings_.prepare ? present_sizes() : sizes_for(peaks);
    double held = 0;
    double freed = 0;
    for (std::size_t i = 0; i < counts.size(); ++i) {
      const Component& bolt = setup_.components[i];
      counts[i] = std::min(counts[i], bolt.executors);
      held += may_scale(bolt) ? bolt.executors : 0;
      freed += bolt.executors - counts[i];
    }
    const double room_to_grow = headroom(present_sizes());
    const bool saves = !hosts.empty() || (freed > 0 && freed >= least_saving * held);
    if (!saves || rebalancing_.misses_slo || !std::isfinite(room_to_grow) ||
        overflow(seen, (pause + settings_.interval) * 2, room_to_grow) > 0) {
      return {};
    }
    return rebalance(counts, peaks, std::move(hosts));
  }

  [[nodiscard]] Orders rebalance(const std::vector<int>& counts, const std::vector<double>& demand,
                                 std::vector<HostOrder> hosts) const {
    Orders orders{.hosts = std::move(hosts)};
    std::vector<std::string> words;
    std::vector<std::string> names;
    std::vector<double> executors;
    for (std::size_t i = 0; i < counts.size(); ++i) {
      const Component& bolt = setup_.components[i];
      if (counts[i] == bolt.executors) continue;
      orders.scale.push_back({bolt.name, counts[i]});
      names.push_back(bolt.name);
      executors.push_back(counts[i]);
      words.push_back(fmt::format("{} has work for {:.1f} executors, and goes from {} to {}",
                                  bolt.name, demand[i], bolt.executors, counts[i]));
    }
    for (const HostOrder& order : orders.hosts)
      words.push_back(fmt::format("{} {} Storm", order.host, *order.storm ? "joins" : "leaves"));
    orders.decisions = {{.action = "rebalance",
                         .reason = fmt::to_string(fmt::join(words, "; ")),
                         .inputs = {{"components", names}, {"executors", executors}}}};
    return orders;
  }

  ScalerSettings settings_;
  Rebalancing rebalancing_;
  Setup setup_;
  Sample sample_;
  Seconds obeyed_at_;
  double avoidable_loss_ = 0;  ///< Messages, in the overload under way.
  Lull lull_;
};

}  // namespace

std::unique_ptr<Controller> make_scaler(ScalerSettings settings, Rebalancing rebalancing) {
  return std::make_unique<Scaler>(std::move(settings), std::move(rebalancing));
}

}  // namespace spillway::rivals
