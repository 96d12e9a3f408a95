#include "spillway/analysis/import/ring_files.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "spillway/analysis/import/nodetool.hpp"
#include "spillway/io/text/text.hpp"

namespace spillway {
namespace {

/// The hosts of one datacenter, in order of address.
struct Group {
  struct Host {
    std::string address;
    const ListedNode* node;
  };

  std::string name;
  std::string datacenter;
  std::vector<Host> hosts;

  [[nodiscard]] std::string host_name(std::size_t index) const {
    return as_yaml(fmt::format("{}-{}", name, index));
  }
};

std::vector<Group> groups_of(const ClusterListing& cluster) {
  std::map<std::string, Group> by_datacenter;
  for (const auto& [address, node] : cluster.nodes)
    by_datacenter[node.datacenter].hosts.push_back({address, &node});
  std::vector<Group> groups;
  for (auto& [datacenter, group] : by_datacenter) {
    group.datacenter = datacenter;
    group.name = by_datacenter.size() == 1 ? "cassandra" : "cassandra_" + usable_name(datacenter);
    std::ranges::stable_sort(group.hosts, {},
                             [](const Group::Host& host) { return host.address.size(); });
    groups.push_back(std::move(group));
  }
  return groups;
}

/// The shortest list that gives each host its rack when dealt in turn.
std::vector<std::string> racks_of(const Group& group) {
  std::vector<std::string> racks;
  for (const Group::Host& host : group.hosts) racks.push_back(as_yaml(host.node->rack));
  std::ptrdiff_t period = 1;
  while (!std::equal(racks.begin() + period, racks.end(), racks.begin())) ++period;
  racks.resize(static_cast<std::size_t>(period));
  return racks;
}

/// 2 TB, or twice the data if that would not hold it.
Bytes likely_disk(const RingFiles& files, const ImportedRing& ring) {
  constexpr Bytes terabyte{1e12};
  Bytes data = ring.other_data;
  for (const ImportedTable& table : ring.tables) data += table.data;
  Bytes fullest = data * std::min(1.0, ring.copies / ring.nodes);
  for (const auto& [address, node] : files.cluster.nodes)
    fullest = std::max(fullest, node.load.value_or(Bytes()));
  return terabyte * (fullest < 1.9 * terabyte ? 2 : std::ceil(2 * fullest / terabyte));
}

void write_hardware(const RingFiles& files, const ImportedRing& ring, Draft& draft) {
  const NodeReport& node = files.node;
  draft.found_or_assumed(fmt::format("      cores: {}", node.cores.value_or(8)),
                         node.cores ? "from the GC log" : "", "a node's cores: 8");
  const Bytes memory =
      node.memory.value_or(std::max(gibibytes(32), 2 * node.heap.value_or(Bytes())));
  draft.found_or_assumed("      memory: " + exact_text(memory),
                         node.memory ? "from the GC log" : "",
                         "a node's memory: " + readable(memory));
  const Bytes disk = likely_disk(files, ring);
  const std::string guess =
      fmt::format("a node's network and disk: 1 Gbps, and {} that write 300 MB/s", readable(disk));
  draft.assumed("      nic: 1Gbps", "", guess);
  draft.assumed(
      fmt::format("      disk: {{read: 400MB/s, write: 300MB/s, size: {}}}", exact_text(disk)), "",
      guess);
}

void write_ring_hosts(const RingFiles& files, const ImportedRing& ring,
                      const std::vector<Group>& groups, Draft& draft) {
  draft.open(Draft::Section::platform);
  if (groups.size() > 1) {
    draft.assumed("  between_datacenters: {latency: 20ms, bandwidth: 1Gbps}", "",
                  "between datacenters: 20 ms one way, and 1 Gbps");
  }
  draft.open(Draft::Section::groups);
  if (groups.empty()) {
    draft.line("    cassandra:");
    draft.assumed(
        fmt::format("      count: {}", ring.nodes), "",
        fmt::format("the ring: {} hosts in one rack; add the output of `nodetool status` or `ring` "
                    "for the real one",
                    ring.nodes));
    write_hardware(files, ring, draft);
  }
  for (const Group& group : groups) {
    draft.line(fmt::format("    {}:", as_yaml(group.name)), "", group.hosts[0].node->where);
    draft.line(fmt::format("      count: {}", group.hosts.size()));
    draft.line("      datacenter: " + as_yaml(group.datacenter), "", group.hosts[0].node->where);
    draft.line(fmt::format("      racks: [{}]", joined(racks_of(group), ", ")));
    write_hardware(files, ring, draft);
  }
}

void write_clients(int clients, const std::vector<Group>& groups, Draft& draft) {
  if (clients == 0) return;
  draft.open(Draft::Section::groups);
  const std::string place = groups.empty() ? "" : ", datacenter: " + as_yaml(groups[0].datacenter);
  draft.assumed(
      fmt::format("    clients: {{count: {}, cores: 8, nic: 1Gbps{}}}", (clients + 3) / 4, place),
      "", "the clients: hosts of their own, in the first datacenter");
}

void write_dead_nodes(const std::vector<Group>& groups, Draft& draft) {
  for (const Group& group : groups) {
    for (std::size_t i = 0; i < group.hosts.size(); ++i) {
      if (!group.hosts[i].node->down) continue;
      draft.open(Draft::Section::events);
      draft.line(fmt::format("  - {{at: 0s, hosts: {}, down: true}}", group.host_name(i)),
                 group.hosts[i].address + " is down; the ring notices after `failure_detection`");
    }
  }
}

std::string factors_text(const std::map<std::string, int>& factors, std::size_t datacenters) {
  const int first = factors.begin()->second;
  const bool uniform =
      std::ranges::all_of(factors, [&](const auto& entry) { return entry.second == first; });
  if (uniform && factors.size() == datacenters) return std::to_string(first);
  std::vector<std::string> entries;
  for (const auto& [datacenter, factor] : factors)
    entries.push_back(fmt::format("{}: {}", as_yaml(datacenter), factor));
  return "{" + joined(entries, ", ") + "}";
}

/// That of the keyspace with the most data.
void replicate_as_in_schema(const RingFiles& files, ImportedRing& ring, Draft& draft) {
  std::map<std::string, Bytes> data;
  for (const auto& [id, readings] : files.stats) data[id.first] += readings.front().on_disk;
  const auto& [name, replication] = *std::ranges::max_element(
      files.schema.keyspaces, {}, [&](const auto& keyspace) { return data[keyspace.first]; });
  for (const auto& [other, its] : files.schema.keyspaces) {
    if (its.factor == replication.factor && its.by_datacenter == replication.by_datacenter)
      continue;
    draft.warn({.key = other},
               "is replicated as " + in_quotes(name) + " is, since a scenario has one keyspace");
  }
  ring.replication = replication;
  ring.replication_source = ring.strategy_source = "from the schema";
  if (!files.cluster.nodes.empty()) return;
  if (!replication.by_datacenter.empty()) {
    const auto& [datacenter, factor] = *replication.by_datacenter.begin();
    if (replication.by_datacenter.size() > 1) {
      draft.warn({.key = name}, "is modelled only in " + in_quotes(datacenter) +
                                    "; add the output of `nodetool status` for the others");
    }
    ring.replication.factor = factor;
    ring.replication.by_datacenter.clear();
  }
  ring.nodes = std::max<double>(ring.nodes, ring.replication.factor);
}

void settle_replication(const RingFiles& files, ImportedRing& ring, Draft& draft) {
  const std::vector<Group> groups = groups_of(files.cluster);
  if (!files.schema.keyspaces.empty()) {
    replicate_as_in_schema(files, ring, draft);
  } else if (const auto inferred = infer_replication(files.cluster)) {
    ring.replication = inferred->replication;
    ring.replication_source = "from nodetool";
    if (!inferred->explains.empty())
      ring.strategy_source = "gives the " + inferred->explains + " that nodetool shows";
  } else {
    for (const Group& group : groups)
      ring.replication.by_datacenter[group.datacenter] =
          std::min(3, static_cast<int>(group.hosts.size()));
  }
  if (!groups.empty()) ring.nodes = static_cast<double>(files.cluster.nodes.size());
  double copies = 0;
  for (const Group& group : groups) copies += ring.replication.factor_in(group.datacenter);
  const bool simple = ring.replication.strategy == cassandra::Strategy::simple;
  ring.copies = std::max(1.0, simple || groups.empty() ? ring.replication.factor : copies);
}

void write_replication(const ImportedRing& ring, const std::vector<Group>& groups, Draft& draft) {
  const cassandra::Replication& replication = ring.replication;
  const bool simple = replication.strategy == cassandra::Strategy::simple;
  const std::string factor =
      "  replication_factor: " + (replication.by_datacenter.empty()
                                      ? std::to_string(replication.factor)
                                      : factors_text(replication.by_datacenter, groups.size()));
  draft.found_or_assumed(factor, ring.replication_source,
                         "the replication factor: 3, or as many as a datacenter has hosts");
  const std::string strategy = simple ? "SimpleStrategy" : "NetworkTopologyStrategy";
  draft.found_or_assumed("  replication_strategy: " + strategy, ring.strategy_source,
                         "the replication strategy: " + strategy);
  const bool local =
      groups.size() > 1 && !simple && replication.factor_in(groups[0].datacenter) > 0;
  const std::string level = local ? "LOCAL_QUORUM" : "QUORUM";
  draft.assumed("  consistency: " + level, "", "the consistency level: " + level);
}

void write_tokens(const std::vector<Group>& groups, Draft& draft) {
  draft.line("  tokens:", "remove these to change the number of hosts");
  for (const Group& group : groups) {
    for (std::size_t i = 0; i < group.hosts.size(); ++i) {
      const auto& [address, node] = group.hosts[i];
      draft.line("    ", address);
      draft.line(fmt::format("    {}: [{}]", group.host_name(i), fmt::join(node->tokens, ", ")), "",
                 node->where);
    }
  }
}

/// Returns whether nodetool told how many tokens a host has.
bool write_token_count(const ClusterListing& cluster, Draft& draft) {
  std::map<int, int> hosts_with;
  for (const auto& [address, node] : cluster.nodes) {
    if (node.token_count > 0) ++hosts_with[node.token_count];
  }
  if (hosts_with.empty()) return false;
  const int commonest = std::ranges::max_element(hosts_with, {}, [](const auto& entry) {
                          return entry.second;
                        })->first;
  const Location& where = cluster.nodes.begin()->second.where;
  if (hosts_with.size() > 1)
    draft.warn(
        {.file = where.file},
        fmt::format("hosts have different numbers of tokens, approximated as {} each", commonest));
  draft.assumed(fmt::format("  num_tokens: {}", commonest), "where they lie",
                "the tokens' values; add the output of `nodetool ring` for the real ones", where);
  return true;
}

void settle_changing_nodes(ClusterListing& cluster, Draft& draft) {
  for (const auto& [address, node] : cluster.nodes) {
    if (node.down) {
      const std::string but = node.up ? " here, but up in " + node.up->file : "";
      draft.warn(*node.down,
                 address + " is down" + but +
                     ". It stays down in every run and plan, until you remove it from `events`");
    }
    if (node.unknown)
      draft.warn(node.where, address + " is neither up nor down to this node, and is taken as up");
    if (node.state == 'N') continue;
    draft.warn(node.where,
               address + (node.state == 'J' ? " is still joining, and is left out"
                                            : " is leaving or moving, and is kept where it is"));
  }
  std::erase_if(cluster.nodes, [](const auto& entry) { return entry.second.state == 'J'; });
}

/// Keeps only the number of tokens, if their values cannot go into a scenario.
void settle_tokens(ClusterListing& cluster, Draft& draft) {
  constexpr std::size_t most_tokens = 160'000;  // They fill most of the largest YAML file.
  std::size_t tokens = 0;
  for (const auto& [address, node] : cluster.nodes) tokens += node.tokens.size();
  if (!cluster.foreign_tokens && tokens <= most_tokens) return;
  draft.warn({}, cluster.foreign_tokens
                     ? "the tokens are not those of Murmur3Partitioner, and are left out"
                     : fmt::format("more than {} tokens are too many to list, and are left out",
                                   readable_count(most_tokens)));
  for (auto& [address, node] : cluster.nodes) {
    if (!node.tokens.empty())
      node.token_count = static_cast<int>(std::exchange(node.tokens, {}).size());
  }
}

}  // namespace

bool RingFiles::add_output(std::string_view text, const std::string& file, Draft& draft) {
  // One file may hold the output of several commands.
  const std::string shown = as_printed(text);
  const bool lists_nodes = read_nodetool(shown, file, cluster);
  const bool has_tables = read_table_stats(shown, file, stats);
  const bool has_schema = schema.add(shown, file, draft);
  return node.add(shown, file, draft) || lists_nodes || has_tables || has_schema;
}

ImportedRing ring_in(RingFiles& files, Draft& draft) {
  settle_changing_nodes(files.cluster, draft);
  settle_tokens(files.cluster, draft);
  ImportedRing ring{files.settings.cluster_name().empty() ? "cassandra"
                                                          : files.settings.cluster_name()};
  settle_replication(files, ring, draft);
  add_tables(files, ring, draft);
  return ring;
}

void write_ring(const RingFiles& files, const ImportedRing& ring, Draft& draft) {
  const std::vector<Group> groups = groups_of(files.cluster);
  write_ring_hosts(files, ring, groups, draft);
  write_clients(write_streams(files.node, ring, draft), groups, draft);
  write_dead_nodes(groups, draft);

  draft.open(Draft::Section::cassandra);
  if (files.node.version.empty()) {
    files.settings.write_version(draft);
  } else {
    draft.line(fmt::format("  version: \"{}\"", files.node.version), "from nodetool");
  }
  std::vector<std::string> hosts;
  for (const Group& group : groups) hosts.push_back(as_yaml(group.name));
  draft.line("  hosts: " + (hosts.size() > 1 ? "[" + joined(hosts, ", ") + "]" : "cassandra"));
  draft.assumed("  costs: default", "",
                "Cassandra's costs: the default profile; `spillway fit` finds yours");
  write_replication(ring, groups, draft);
  if (files.node.heap) draft.line("  heap: " + exact_text(*files.node.heap));
  if (files.node.gc_threads) draft.line(fmt::format("  gc_threads: {}", *files.node.gc_threads));
  if (files.node.gc_time_fraction)
    draft.observe("summary.cassandra.nodes.0.gc.time_fraction", *files.node.gc_time_fraction);
  const bool has_tokens = has_every_token(files.cluster);
  const bool counted = has_tokens || write_token_count(files.cluster, draft);
  files.settings.write(draft, !counted);
  if (!has_tokens) files.settings.warn_of_random_tokens(draft);
  write_tables(ring, draft);
  if (has_tokens) write_tokens(groups, draft);
}

}  // namespace spillway
