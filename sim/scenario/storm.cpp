#include "spillway/sim/scenario/storm.hpp"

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
