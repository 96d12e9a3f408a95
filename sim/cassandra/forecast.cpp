#include <algorithm>
#include <array>
#include <set>

#include "spillway/models/cassandra/slow_model.hpp"
#include "spillway/sim/cassandra/cluster.hpp"
#include "spillway/sim/cassandra/disk_results.hpp"
#include "spillway/sim/cassandra/repair_schedule.hpp"

namespace spillway::cassandra {
namespace {

constexpr std::array forecast_days{0.0,  1 / 24.0, 0.25, 1.0,   2.0,   4.0,   7.0,    14.0,
                                   30.0, 60.0,     90.0, 180.0, 365.0, 730.0, 1825.0, 3650.0};
/// Compactors that compete with a commit log, two flushes and a reader still get this share.
constexpr double fair_share = 0.2;
/// Cores that are less busy than this add little to a request's time.
constexpr double busy_without_queues = 0.7;

/// A node, and the rate at which each of its tables will grow.
struct Prospect {
  const Node* node;
  std::vector<Bandwidth> growth;
  Bandwidth total;
  Bytes incoming;         ///< What operations that are under way will yet stream to it.
  Bandwidth incoming_at;  ///< The most that their throttles allow.

  [[nodiscard]] Bytes disk() const { return node->host.spec().disk.size; }
  [[nodiscard]] Bytes used() const { return node->storage.disk_used() + incoming; }
};

double ownership_ahead(const Node& node) {
  return node.ownership_to_come.value_or(node.storage.tables().ownership());
}

/// A node that gains tokens ends up with as much for each as one that gives some up has now.
void add_incoming(std::vector<Prospect>& prospects) {
  Bytes for_all_tokens;
  Bandwidth throttles;
  for (const Prospect& it : prospects) {
    const Tables& tables = it.node->storage.tables();
    if (ownership_ahead(*it.node) >= tables.ownership()) continue;
    for_all_tokens = std::max(for_all_tokens, tables.size() / tables.ownership());
    const Bandwidth throttle = it.node->context.spec.stream_throughput_outbound;
    throttles += throttle > Bandwidth() ? throttle : it.node->host.spec().nic;
  }
  Bytes all;
  for (Prospect& it : prospects) {
    const Tables& tables = it.node->storage.tables();
    if (ownership_ahead(*it.node) <= tables.ownership()) continue;
    all += it.incoming =
        std::max(for_all_tokens * ownership_ahead(*it.node) - tables.size(), Bytes());
  }
  for (Prospect& it : prospects) {
    if (it.incoming > Bytes()) it.incoming_at = throttles * (it.incoming / all);
  }
}

/// What a node took in says nothing of its future if its tokens have changed since, or will. It
/// then gets its share of what all took in.
std::vector<Prospect> prospects_of(const Context& context, Nodes nodes, Seconds measured) {
  std::vector<Prospect> prospects;
  double owned = 0;
  for (const Node* node : nodes) {
    prospects.push_back({node});
    owned += node->storage.tables().ownership();
  }
  for (std::size_t table = 0; table < context.tables.size(); ++table) {
    Bytes all;
    for (const Node* node : nodes) all += node->storage.written_lately(table);
    for (Prospect& prospect : prospects) {
      const Storage& storage = prospect.node->storage;
      const Bytes written = storage.tokens_changed() || prospect.node->ownership_to_come
                                ? all * ownership_ahead(*prospect.node) / owned
                                : storage.written_lately(table);
      prospect.growth.push_back(storage.usual_growth(table, written, measured));
      prospect.total += prospect.growth.back();
    }
  }
  add_incoming(prospects);
  return prospects;
}

/// The live nodes share the hints for those that are away, until the hint window closes.
void add_hints(AgeingNode& ageing, const Node& holder, Bandwidth logged) {
  double owned_by_absent = 0;
  double holders = 0;
  for (const auto& peer : holder.cluster.nodes()) {
    if (peer->standing != Node::Standing::member) continue;
    if (peer->running) ++holders;
    if (!peer->running && holder.hints.accepts(*peer))
      owned_by_absent += peer->storage.tables().ownership();
  }
  const double ownership = holder.storage.tables().ownership();
  if (!holder.running || owned_by_absent == 0 || ownership == 0) return;
  ageing.hints = logged * (owned_by_absent / ownership / holders);
  ageing.hints_last = std::max(
      holder.context.spec.max_hint_window - holder.storage.hints_held() / ageing.hints, Seconds());
}

/// `written` is what the commit log and the flushes write, and `busy` the share of the cores that
/// requests take.
Compactors compactors_of(const Prospect& prospect, Bandwidth written, double busy) {
  const Node& node = *prospect.node;
  const CassandraSpec& spec = node.context.spec;
  const Bytes request =
      scan_request(spec, std::ranges::max_element(prospect.growth) - prospect.growth.begin());
  const HostSpec& host = node.host.spec();
  const DiskSpec& disk = node.host.disk();
  const double disk_left = std::max(1 - written / disk.write, fair_share);
  Meter* iops = node.host.iops_use();
  const double asked =
      iops == nullptr ? 0 : iops->traffic_totals().busy / node.context.engine.calendar().now();
  const double iops_left = std::max(1 - asked - written / disk.allowed_by_requests(), fair_share);
  return {.count = spec.concurrent_compactors,
          .costs = spec.compaction_costs(),
          .throttle = spec.compaction_throughput > Bandwidth() ? spec.compaction_throughput
                                                               : Bandwidth::infinite(),
          .cores = host.cores * std::max(1 - busy, fair_share),
          .core_speed = host.speed_among(host.cores * busy + spec.concurrent_compactors),
          .read = disk.read * disk_left,
          .write = disk.write * disk_left,
          .read_by_requests = disk.allowed_by_requests(request) * iops_left,
          .write_by_requests = disk.allowed_by_requests() * iops_left,
          .read_wait = SecondsPerByte(disk.latency.value() / request.value())};
}

AgeingNode ageing_of(const Prospect& prospect, Seconds measured, Seconds now) {
  const Node& node = *prospect.node;
  const Tables& tables = node.storage.tables();
  AgeingNode ageing{.room = prospect.disk() - prospect.used() + tables.size() + tables.reserved()};
  Bandwidth seen;
  for (std::size_t table = 0; table < prospect.growth.size(); ++table) {
    const TableUse& use = node.context.tables[table];
    ageing.tables.push_back({tables.files(table), node.storage.memtables().typical_flush(table),
                             prospect.growth[table], use.queries,
                             node.storage.read_costs().view_of(table).row_share});
    seen += node.storage.written_lately(table) / measured;
  }
  const double usual = seen > Bandwidth() ? prospect.total / seen : 1;
  const Bandwidth logged = node.storage.logged_lately() / measured * usual;
  const double busy = node.host.cpu_use().traffic_totals().busy / now * usual;
  ageing.compactors = compactors_of(prospect, logged + prospect.total, busy);
  if (logged > Bandwidth()) add_hints(ageing, node, logged);
  return ageing;
}

/// Not if requests wait for no disk and have cores to spare, and each sync of the commit log ends
/// in time however the disk is shared.
bool is_contended(const Regime& regime, const Node& node, Bandwidth hints, Seconds measured) {
  const Context& context = node.context;
  const Seconds now = context.engine.calendar().now();
  const Bandwidth logged = node.storage.logged_lately() / measured * context.peak_over_mean + hints;
  const double busy = node.host.cpu_use().traffic_totals().busy / now * context.peak_over_mean;
  const int validations = regime.repairs > 0 ? context.spec.concurrent_compactors : 0;
  return context.has_reads || node.storage.traffic_uses_disk() ||
         busy + (regime.compactions + validations + 1.0) / node.host.spec().cores >
             busy_without_queues ||
         logged * context.spec.commitlog_sync_period > node.storage.largest_safe_sync();
}

/// Scheduled repair costs as much as the data, so a first pass finds the most of that.
NodeFuture play_with_repair(Results& results, const Node& node, AgeingNode ageing) {
  const Context& context = node.context;
  const Seconds now = context.engine.calendar().now();
  std::vector<Seconds> horizons;
  for (const DiskUse& use : results.disk_forecast) horizons.push_back(use.within);
  if (!context.spec.repair) return play_forward(std::move(ageing), now, horizons, context.outlook);
  const RepairLoad load(node,
                        play_forward(ageing, now, {&context.outlook, 1}, context.outlook).hardest,
                        ageing.compactors);
  ageing.compactors = load.left_to_compactors(fair_share);
  NodeFuture future = play_forward(std::move(ageing), now, horizons, context.outlook);
  future.hardest.repairs = load.overlapping();
  future.hardest.begins = std::min(future.hardest.begins, context.spec.repair->every);
  results.shortest_repair_period =
      std::max(results.shortest_repair_period.value_or(Seconds()), load.shortest_period());
  return future;
}

void add_future(Results& results, const Prospect& prospect, Seconds measured) {
  const Context& context = prospect.node->context;
  const Seconds now = context.engine.calendar().now();
  AgeingNode ageing = ageing_of(prospect, measured, now);
  const Bytes other = prospect.disk() - ageing.room;
  const Bandwidth hints = ageing.hints;
  NodeFuture future = play_with_repair(results, *prospect.node, std::move(ageing));
  future.hardest.contended =
      future.hardest.has_work() && is_contended(future.hardest, *prospect.node, hints, measured);

  const Bytes free = prospect.disk() - prospect.node->storage.disk_used();
  const Seconds full_in = free <= Bytes()            ? Seconds()
                          : prospect.incoming > free ? free / prospect.incoming_at
                                                     : future.full_in;
  if (full_in < results.disk_full_in.value_or(Seconds::infinite())) {
    results.disk_full_in = full_in;
    results.fills_first = prospect.node->host.name();
  }
  if (future.behind_in &&
      future.behind_in < results.compaction_behind_in.value_or(Seconds::infinite()))
    results.compaction_behind_in = future.behind_in;
  results.hardest_regime->include(future.hardest);
  for (std::size_t i = 0; i < results.disk_forecast.size(); ++i) {
    double& share = results.disk_forecast[i].share;
    share = std::max(share, (future.most_used[i] + other) / prospect.disk());
  }
}

}  // namespace

void add_forecast(Results& results, const Context& context, Nodes nodes, Seconds measured) {
  double peak = 0;
  for (const Node* node : nodes) {
    peak = std::max(peak, node->storage.most_disk_used() / node->host.spec().disk.size);
  }
  std::set horizons{context.outlook};
  for (const double days : forecast_days) horizons.insert(seconds(days * 86400));
  for (const Seconds horizon : horizons) results.disk_forecast.push_back({horizon, peak});
  results.hardest_regime.emplace();

  // The fullest disk is that which is fullest now, or grows fastest, or has least time left.
  const std::vector<Prospect> prospects = prospects_of(context, nodes, measured);
  const auto worst = [&](auto measure) {
    return &*std::ranges::max_element(prospects, {}, measure);
  };
  const std::set<const Prospect*> suspects{
      worst([](const Prospect& it) { return it.used() / it.disk(); }),
      worst([](const Prospect& it) { return it.total / it.disk(); }), worst([](const Prospect& it) {
        return it.total / std::max(it.disk() - it.used(), Bytes(1));
      })};
  for (const Prospect* suspect : suspects) add_future(results, *suspect, measured);
}

}  // namespace spillway::cassandra
