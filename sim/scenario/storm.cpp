#include "spillway/sim/scenario/storm.hpp"

#include <algorithm>

namespace spillway {

const StreamOutput* ComponentSpec::find_stream(const std::string& stream) const {
  if (stream == "default") return &output;
  const auto found = streams.find(stream);
  return found == streams.end() ? nullptr : &found->second;
}

const ComponentSpec& StormSpec::component(std::size_t index) const {
  if (index < spouts.size()) return spouts[index];
  return bolt_at(index);
}

/// Storm's default is four, but a scenario that asks for more workers means them to run.
std::size_t StormSpec::slots_among(std::size_t host_count) const {
  const std::size_t needed = (workers.value_or(1) + host_count - 1) / host_count;
  return slots ? *slots : std::max<std::size_t>(needed, 4);
}

storm::Component StormSpec::ackers_among(std::size_t host_count) const {
  return {std::string(storm::acker_name), ackers.value_or(workers.value_or(host_count))};
}

storm::Placement StormSpec::placement_among(std::size_t host_count) const {
  std::vector<storm::Component> components = topology_of(*this).components;
  components.push_back(ackers_among(host_count));
  const std::size_t wanted = workers.value_or(host_count);
  return place_evenly(components, std::min(wanted, host_count * slots_among(host_count)),
                      host_count);
}

storm::Topology topology_of(const StormSpec& spec) {
  storm::Topology topology;
  std::map<std::string, std::size_t> index_of;
  for (std::size_t index = 0; index < spec.component_count(); ++index) {
    const ComponentSpec& component = spec.component(index);
    topology.components.push_back({component.name, component.parallelism});
    index_of.emplace(component.name, index);
  }
  for (std::size_t bolt = 0; bolt < spec.bolts.size(); ++bolt) {
    for (const InputSpec& input : spec.bolts[bolt].inputs) {
      const auto from = index_of.find(input.from);
      if (from == index_of.end()) continue;
      const StreamOutput* output = spec.component(from->second).find_stream(input.stream);
      if (output == nullptr) continue;
      topology.edges.push_back({from->second, spec.spouts.size() + bolt, input.stream,
                                input.grouping, output->selectivity});
    }
  }
  return topology;
}

}  // namespace spillway
