#include <algorithm>
#include <bit>
#include <cctype>
#include <utility>

#include <fmt/core.h>

#include "spillway/analysis/import/flux_file.hpp"
#include "spillway/analysis/import/topology.hpp"
#include "spillway/io/text/text.hpp"

namespace spillway {
namespace {

/// Whether it is a setting that the model leaves out, at other than its default.
bool changes_performance(const std::string& name, const std::string& value) {
  static const std::map<std::string, std::string> defaults{
      {"topology.producer.batch.size", "1"},
      {"topology.transfer.batch.size", "1"},
      {"topology.executor.overflow.limit", "0"},
      {"topology.enable.message.timeouts", "true"},
      {"topology.tick.tuple.freq.secs", "none"},
      {"topology.debug", "false"},
      {"topology.eventlogger.executors", "0"},
      {"topology.localityaware.higher.bound", "0.8"},
      {"topology.localityaware.lower.bound", "0.2"},
      {"topology.bolt.wait.strategy", "Progressive"},
      {"topology.bolt.wait.progressive.level2.count", "1000"},
      {"topology.bolt.wait.progressive.level3.sleep.millis", "1"},
      {"topology.spout.wait.progressive.level3.sleep.millis", "1"}};
  if (name == "storm.scheduler") return !value.ends_with("DefaultScheduler");
  const auto usual = defaults.find(name);
  if (usual == defaults.end()) return false;
  return name.ends_with("strategy") ? !value.ends_with(usual->second) : value != usual->second;
}

class Config {
 public:
  explicit Config(std::map<std::string, Node> settings) : unused_(std::move(settings)) {
    std::erase_if(unused_, [](const auto& entry) {
      return entry.second.text.empty() && entry.second.items.empty();
    });
  }

  std::optional<Node> take(const std::string& name) {
    auto entry = unused_.extract(name);
    return entry.empty() ? std::nullopt : std::optional(std::move(entry.mapped()));
  }

  /// `finish` reports one that is not a Value.
  template <class Value>
  std::optional<std::pair<Value, Location>> take_as(const std::string& name) {
    const std::optional<Node> value = take(name);
    if (!value) return std::nullopt;
    try {
      require_substituted(*value);
      return std::pair(parse<Value>(value->text), value->where(name));
    } catch (const BadValue& fault) {
      problems_.push_back({value->where(name), fault.what()});
      return std::nullopt;
    }
  }

  void finish(const ImportedTopology& topology, Draft& draft) {
    if (!problems_.empty()) throw BadInput(problems_);
    std::vector<std::string> names;
    for (const auto& [name, value] : unused_) {
      const bool matters = topology.config_has_defaults ? changes_performance(name, value.text)
                                                        : name.starts_with("topology.");
      if (matters) names.push_back(name);
    }
    if (!names.empty())
      draft.warn({.file = topology.file, .key = "config"}, "not modelled: " + joined(names, ", "));
  }

 private:
  std::map<std::string, Node> unused_;
  std::vector<Problem> problems_;
};

/// The last -Xmx among a JVM's options, which may hold passwords too.
std::string heap_in(const Node& options) {
  const std::string text = options.is_list() ? to_flow_yaml(options) : options.text;
  const std::size_t flag = text.rfind("-Xmx");
  if (flag == std::string::npos) return "";
  const std::size_t end = text.find_first_not_of("0123456789", flag + 4);
  if (end == flag + 4 || end == std::string::npos) return "";
  const char prefix = static_cast<char>(std::toupper(static_cast<unsigned char>(text[end])));
  return prefix == 'K' || prefix == 'M' || prefix == 'G'
             ? text.substr(flag + 4, end - flag - 4) + prefix + "iB"
             : "";
}

/// Since 2.0, Nimbus gives a worker the sum of what its executors ask for.
Bytes heap_by_executors(const ImportedTopology& topology, double usual_mb, int workers) {
  double megabytes = usual_mb * workers;  // The ackers.
  for (const ImportedComponent& component : topology.components)
    megabytes += component.parallelism * (component.heap_mb > 0 ? component.heap_mb : usual_mb);
  return mebibytes(std::ceil(megabytes / std::max(workers, 1)));
}

void write_worker_memory(const ImportedTopology& topology, int workers, Config& config,
                         Draft& draft) {
  const auto of_worker = config.take_as<double>("worker.heap.memory.mb");
  const auto of_executor = config.take_as<double>("topology.component.resources.onheap.memory.mb");
  for (const char* name : {"topology.worker.childopts", "worker.childopts"}) {
    const std::optional<Node> options = config.take(name);
    if (!options || heap_in(*options).empty()) continue;
    return draft.line("  worker_memory: " + heap_in(*options), "-Xmx", options->where(name));
  }
  if (topology.assigned_heap) {
    return draft.line("  worker_memory: " + exact_text(*topology.assigned_heap),
                      "the least that Nimbus assigned");
  }
  const bool old = !topology.version.empty() && topology.version[0] < '2';
  const Bytes heap =
      old ? mebibytes(of_worker ? of_worker->first : 768)
          : heap_by_executors(topology, of_executor ? of_executor->first : 128, workers);
  draft.assumed("  worker_memory: " + exact_text(heap), "as Storm sets it without -Xmx",
                "a worker's heap: " + readable(heap));
}

void write_storm_hosts(const ImportedTopology& topology, int workers, Draft& draft) {
  const ImportedTopology::Hosts hosts =
      topology.hosts.value_or(ImportedTopology::Hosts{.count = std::clamp(workers, 1, 1000)});
  draft.open(Draft::Section::groups);
  const std::string line = fmt::format(
      "    storm: {{count: {}, cores: {}, memory: {}, nic: 1Gbps{}}}", hosts.count, hosts.cores,
      exact_text(hosts.memory),
      topology.datacenter.empty() ? "" : ", datacenter: " + as_yaml(topology.datacenter));
  draft.assumed(line, topology.hosts ? "all but the count" : "",
                topology.hosts
                    ? "Storm's hardware: 1 Gbps, and the cores and memory that its supervisors "
                      "declare, which need not be what they have"
                    : "the hardware: a host for each worker, with 8 cores, 16 GiB and 1 Gbps");
  draft.open(Draft::Section::payloads);
  draft.assumed(fmt::format("  tuple: {{size: 1kB{}}}", topology.likeness()), "",
                "the size of a tuple: 1 kB");
  draft.open(Draft::Section::storm);
  if (topology.version.empty()) {
    draft.assumed("  version: \"2\"", "", "Storm's version: 2");
  } else {
    draft.line(fmt::format("  version: \"{}\"", topology.version), topology.version_remark,
               {.file = topology.file});
  }
  draft.line("  hosts: storm");
  if (hosts.slots > 0) draft.line(fmt::format("  slots: {}", hosts.slots));
}

void write_limits(Config& config, Draft& draft) {
  const auto copy = [&](const std::string& name, const std::string& key, const std::string& unit) {
    if (const auto value = config.take_as<int>(name))
      draft.line(fmt::format("  {}: {}{}", key, value->first, unit), "", value->second);
  };
  copy("topology.acker.executors", "ackers", "");
  if (const auto size = config.take_as<int>("topology.executor.receive.buffer.size")) {
    // Storm rounds it up to a power of two.
    const unsigned slots = size->first > 0 ? std::bit_ceil(static_cast<unsigned>(size->first)) : 0;
    draft.line(fmt::format("  queue_size: {}", slots), "", size->second);
  }
  // Storm takes a limit of zero for none.
  if (const auto limit = config.take_as<int>("topology.max.spout.pending");
      limit && limit->first != 0) {
    draft.line(fmt::format("  max_spout_pending: {}", limit->first), "", limit->second);
  }
  copy("topology.message.timeout.secs", "message_timeout", "s");
  if (const auto disabled = config.take_as<bool>("topology.disable.loadaware.messaging")) {
    draft.line(fmt::format("  load_aware: {}", !disabled->first));
  }
  // Each component has already taken these into account.
  config.take("topology.max.task.parallelism");
  config.take("topology.tuple.compression.enable");
}

}  // namespace

void write_storm_settings(const ImportedTopology& topology, Draft& draft) {
  Config config(topology.config);
  const auto given_workers = config.take_as<int>("topology.workers");
  const int workers = given_workers ? given_workers->first : 1;
  write_storm_hosts(topology, workers, draft);
  if (given_workers) {
    draft.line(fmt::format("  workers: {}", workers), "", given_workers->second);
  } else {
    draft.assumed("  workers: 1", "Storm's default", "topology.workers: 1");
  }
  write_limits(config, draft);
  write_worker_memory(topology, workers, config, draft);
  config.finish(topology, draft);
}

}  // namespace spillway
