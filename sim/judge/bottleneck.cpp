#include "spillway/sim/judge/bottleneck.hpp"

#include <algorithm>
#include <cmath>

namespace spillway::judge {

const ResourceUse* busiest(std::span<const ResourceUse> uses,
                           std::initializer_list<ResourceKind> kinds) {
  const ResourceUse* found = nullptr;
  for (const ResourceUse& use : uses) {
    if (std::ranges::find(kinds, use.kind) == kinds.end()) continue;
    if (found == nullptr || use.utilization > found->utilization) found = &use;
  }
  return found;
}

const ResourceUse& find_bottleneck(std::span<const ResourceUse> uses, bool disk_full) {
  constexpr double as_busy = 0.95;
  using enum ResourceKind;
  const ResourceUse* found = busiest(uses, {cpu, network, disk});
  const ResourceUse* serial = busiest(uses, {thread});
  // A thread also counts as busy while it waits for a core that others keep full by polling.
  const auto fill = [](const ResourceUse& use) {
    return use.utilization + (use.utilization >= nearly_full * 0.9 ? use.overhead : 0);
  };
  if (found == nullptr || (serial != nullptr && serial->utilization * as_busy > fill(*found))) {
    found = serial;
  }
  const ResourceUse* limit = busiest(uses, {window});
  if (found == nullptr) return *limit;
  const bool held_back = limit != nullptr && !disk_full && fill(*found) < nearly_full &&
                         limit->utilization > found->utilization;
  return held_back ? *limit : *found;
}

std::string full_disk_in(const Evidence& evidence, Stretch stretch) {
  const std::size_t last = evidence.moment_at(stretch.to);
  for (std::size_t i = evidence.moment_at(stretch.from); i <= last; ++i) {
    const std::string& host = evidence.moments[i].ring.full_disk;
    if (!host.empty()) return host;
  }
  return "";
}

bool has_filled_a_disk(const Evidence& evidence) {
  return !full_disk_in(evidence, {{}, evidence.end()}).empty();
}

ResourceUse find_peak(const Evidence& evidence) {
  // Chance moves the utilisation of so many messages by about 5%.
  constexpr double fewest_messages = 400;
  const double messages = evidence.total().counts.back().offered;
  const auto parts = static_cast<int>(std::clamp(messages / fewest_messages, 1.0, 20.0));
  const Seconds warmup = evidence.scenario.warmup;
  const Seconds start = warmup < evidence.end() ? warmup : Seconds();
  const Seconds length = (evidence.end() - start) / parts;
  ResourceUse peak{{}, -1};
  // The stretches overlap by half, so that no peak is only seen cut in two.
  for (int half = 0; half < 2 * parts - 1; ++half) {
    const Stretch stretch{start + length * half / 2, start + length * (half + 2) / 2};
    const std::vector<ResourceUse> uses = evidence.uses_in(stretch);
    const ResourceUse& found = find_bottleneck(uses, !full_disk_in(evidence, stretch).empty());
    if (found.utilization > peak.utilization) peak = found;
  }
  peak.utilization = std::round(peak.utilization * 1e9) / 1e9;
  return peak;
}

}  // namespace spillway::judge
