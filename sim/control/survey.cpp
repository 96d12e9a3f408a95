#include "spillway/sim/control/survey.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "spillway/models/arion/training.hpp"

namespace spillway::control {
namespace {

/// Rates that are closer than this ratio count as the same: thrice the noise of a brief run.
constexpr double same_rate = 1.1;
/// A run measures at least so many writes, and so many windows of them, after two of warm-up.
/// Writes finish in bunches of up to a window, so fewer would misplace the rate by more than the
/// above.
constexpr double fewest_writes = 1000;
constexpr double fewest_windows = 8;
/// Four times `native_transport_max_threads`, by which a node has long been full.
constexpr int most_in_flight_a_node = 512;
/// A flood costs more than in proportion to the nodes, so about this many stand for a larger ring.
constexpr double nodes_sampled = 6;
/// Stands for the rate of a store that acknowledges nothing.
constexpr Rate next_to_nothing{1e-3};

constexpr const char* real_client = "survey-client";
constexpr const char* ideal_client = "survey-ideal-client";

/// The time that one write takes of each limit, at one size of row.
struct Times {
  Seconds stream;
  Seconds partition;
  Seconds ring;
  Seconds client_host;
  Seconds node;
};

class Surveyor {
 public:
  Surveyor(const ArionSurvey& survey, const std::vector<std::string>& nodes,
           const Throughput& throughput)
      : survey_(survey),
        throughput_(throughput),
        bare_(*survey.ring),
        client_(*bare_.platform.hosts_in({survey.client}).front()) {
    CassandraSpec& store = *bare_.cassandra;
    store.hosts = nodes;
    // One of these would fill a run that lasts for milliseconds.
    store.pauses.reset();
    store.costs.gc = {};
    for (TableSpec& table : store.tables) table.data = {};
    bare_.fidelity = Fidelity::exact;
    nodes_ = static_cast<int>(bare_.platform.hosts_in(nodes).size());
    copies_ = std::min(bare_.copies_of_a_row(), nodes_);
    sample_nodes();
    if (bare_.platform.xml.empty()) seat_clients();
  }

  [[nodiscard]] int nodes() const { return nodes_; }
  [[nodiscard]] int copies() const { return copies_; }

  [[nodiscard]] Times times_for(Bytes size) const {
    const auto nodes = static_cast<int>(bare_.cassandra->hosts.size());
    // A row that is refused for its size says nothing of the others.
    const Payload row = payload_of_size(std::min(size, bare_.cassandra->max_mutation_size * 0.9));
    const int unlimited = most_in_flight_a_node * nodes;
    const StreamSpec spread{.load = {.keys = KeyDistribution()}, .payload = row};
    Times times{.stream = time_of(with_clients(spread, 1), survey_.in_flight),
                .ring = time_of(with_ideal_client(spread), unlimited)};

    const Seconds host = time_of(with_clients(spread, client_.cores), unlimited);
    if (host > times.ring * same_rate) times.client_host = host;
    if (survey_.one_row) times.partition = time_of(with_ideal_client({.payload = row}), unlimited);
    // If a row's replicas carry no more than their part of the ring's rate, the nodes are the
    // limit, and it matters which rows share one.
    const Seconds node = times.ring * nodes / copies_;
    if (survey_.one_row && nodes > copies_ && times.partition * same_rate * same_rate > node) {
      times.node = std::min(node, times.partition);
      times.ring = {};
    }
    times.ring = times.ring / ring_over_sample_;
    return times;
  }

 private:
  /// Keeps some of each kind of node in each rack, and enough for every replica.
  void sample_nodes() {
    CassandraSpec& store = *bare_.cassandra;
    std::map<std::tuple<std::string, std::string, std::string>, std::vector<const HostSpec*>> kinds;
    for (const HostSpec* node : bare_.platform.hosts_in(store.hosts)) {
      kinds[{node->datacenter, node->rack, node->group}].push_back(node);
    }
    store.hosts.clear();
    double least_multiple = nodes_;
    for (const auto& [kind, nodes] : kinds) {
      const auto all = static_cast<double>(nodes.size());
      const double replicas = store.replication.factor_in(nodes.front()->datacenter);
      const double wanted = std::max(std::ceil(all * nodes_sampled / nodes_), replicas);
      const auto kept = static_cast<std::size_t>(std::min(wanted, all));
      for (std::size_t i = 0; i < kept; ++i) store.hosts.push_back(nodes[i]->name);
      least_multiple = std::min(least_multiple, all / static_cast<double>(kept));
    }
    if (std::ssize(store.hosts) < nodes_) store.tokens.clear();
    // The ring grows no further than its coordinators do.
    const double coordinators = store.coordinators > 0 ? store.coordinators : HUGE_VAL;
    ring_over_sample_ =
        std::clamp(coordinators / static_cast<double>(store.hosts.size()), 1.0, least_multiple);
  }

  /// Leaves the store's hosts, a client host, and one whose network is never the limit.
  void seat_clients() {
    std::vector<HostSpec> hosts;
    HostSpec ideal = client_;
    for (const HostSpec* node : bare_.platform.hosts_in(bare_.cassandra->hosts)) {
      hosts.push_back(*node);
      ideal.nic += node->nic;
    }
    client_.name = client_.group = real_client;
    ideal.name = ideal.group = ideal_client;
    hosts.insert(hosts.end(), {client_, ideal});
    bare_.platform.hosts = std::move(hosts);
  }

  [[nodiscard]] Scenario with_clients(StreamSpec stream, int count) const {
    Scenario scenario = bare_;
    stream.name = "survey";
    stream.hosts = {client_.name};
    stream.count = count;
    scenario.streams = {std::move(stream)};
    return scenario;
  }

  [[nodiscard]] Scenario with_ideal_client(const StreamSpec& stream) const {
    Scenario scenario = with_clients(stream, 1);
    if (scenario.platform.xml.empty()) scenario.streams[0].hosts = {ideal_client};
    scenario.cassandra->costs.client = {};
    scenario.cassandra->costs.client_handover_cpu = {};
    scenario.cassandra->costs.client_wait_cpu = {};
    return scenario;
  }

  /// One over the highest rate. The writes in flight rise only while that gains something, because
  /// a deep queue takes long to simulate, and times out if rows are large.
  [[nodiscard]] Seconds time_of(Scenario scenario, int most_in_flight) const {
    constexpr int first_window = 4;
    StreamSpec& stream = scenario.streams[0];
    Rate best;
    for (int window = std::max(first_window, stream.count);; window *= 4) {
      stream.in_flight = std::max(std::min(window, most_in_flight) / stream.count, 1);
      const Rate rate =
          best > Rate() ? rate_over(scenario, best * same_rate) : steady_rate(scenario);
      const bool gained = rate > best * same_rate;
      best = std::max(best, rate);
      if (!gained || window >= most_in_flight) return 1 / std::max(best, next_to_nothing);
    }
  }

  /// Of a run that is long enough if writes finish at about the `guess`, or faster.
  [[nodiscard]] Rate rate_over(Scenario& scenario, Rate guess) const {
    const double window = scenario.streams[0].in_flight * scenario.streams[0].count;
    const double writes = std::max(fewest_writes, fewest_windows * window);
    scenario.warmup = writes / 4 / guess;
    scenario.duration = scenario.warmup + writes / guess;
    return throughput_(scenario);
  }

  /// A guess that is too high makes a run too short, which costs little, and the next is longer.
  [[nodiscard]] Rate steady_rate(Scenario& scenario) const {
    constexpr Rate first_guess{1e6};
    for (Rate guess = first_guess;;) {
      const Rate rate = rate_over(scenario, guess);
      // Over many timeouts, a low rate is no accident of a short run.
      const bool long_enough = scenario.duration > scenario.cassandra->driver.timeout * 100;
      if (rate > guess * 0.7 || long_enough) return rate;
      if (rate == Rate() && scenario.duration > scenario.cassandra->driver.timeout * 2) return rate;
      guess = std::max(rate, guess / 20);
    }
  }

  const ArionSurvey& survey_;
  const Throughput& throughput_;
  Scenario bare_;
  HostSpec client_;
  int nodes_ = 0;
  int copies_ = 0;
  double ring_over_sample_ = 1;  ///< In capacity.
};

/// The line through two points, kept from falling and from going below zero.
arion::ServiceTime line_through(Bytes small, Seconds at_small, Bytes large, Seconds at_large) {
  if (at_large <= at_small) return {at_small};
  const SecondsPerByte slope = std::min((at_large - at_small) / (large - small), at_large / large);
  return {std::max(at_large - slope * large, Seconds()), slope};
}

/// Eq. 1 cannot follow a store over a wide range, so it is fitted to the rates that the limits give
/// for up to twice the scenario's streams, which is each of them split.
arion::Regression regression_for(const arion::Model& model, int streams,
                                 const std::vector<Bytes>& sizes, int copies) {
  constexpr int most_counts = 16;
  const int most = 2 * std::max(streams, 2);
  std::vector<arion::Measurement> runs;
  for (const Bytes size : sizes) {
    runs.push_back({1, size, copies, 2, Rate(1)});
    for (int count = 1; count <= most; count += count == 1 ? 1 : 1 + most / most_counts) {
      runs.push_back({count, size, copies, 1, Rate(1)});
    }
  }
  for (arion::Measurement& run : runs) run.rate = highest_rate(*model.limits, run, model.hosts);
  return fit_regression(runs).regression;
}

}  // namespace

arion::Model survey_store(const ArionSurvey& survey, const std::vector<std::string>& nodes,
                          const Throughput& throughput) {
  const Surveyor surveyor(survey, nodes, throughput);
  std::vector<Bytes> sizes{survey.largest};
  if (survey.largest > survey.smallest * same_rate) sizes.push_back(survey.smallest);
  const Times large = surveyor.times_for(sizes.front());
  const Times small = sizes.size() > 1 ? surveyor.times_for(sizes.back()) : large;
  const auto line = [&](Seconds Times::*limit) {
    return line_through(sizes.back(), small.*limit, sizes.front(), large.*limit);
  };

  arion::Model model;
  model.limits = {line(&Times::stream), line(&Times::partition), line(&Times::ring)};
  if (small.client_host + large.client_host + small.node + large.node > Seconds()) {
    model.hosts = {.client = line(&Times::client_host),
                   .coordinator = line(&Times::node),
                   .clients = survey.client_hosts,
                   .nodes = surveyor.nodes()};
  }
  model.regression = regression_for(model, survey.streams, sizes, surveyor.copies());
  return model;
}

}  // namespace spillway::control
