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
  // A thread is busy a little longer than the hardware that it waits for.
  constexpr double as_busy = 0.95;
  using enum ResourceKind;
  const ResourceUse* found = busiest(uses, {cpu, network, disk});
  const ResourceUse* serial = busiest(uses, {thread});
  // Hardware that is full for most of the stretch, though not on average, fills them too.
  constexpr double mostly_full = full_utilization * full_utilization;
  // A thread also counts as busy while it waits for a core that others keep full by polling.
  const auto fill = [](const ResourceUse& use) {
    return use.utilization + (use.utilization >= mostly_full ? use.overhead : 0);
  };
  if (found == nullptr || (serial != nullptr && serial->utilization * as_busy > fill(*found))) {
    found = serial;
  }
  const ResourceUse* limit = busiest(uses, {window});
  if (found == nullptr) return *limit;
  const bool held_back = limit != nullptr && !disk_full && fill(*found) < mostly_full &&
                         limit->utilization > found->utilization;
  return held_back ? *limit : *found;
}

std::vector<Stretch> short_stretches(const Evidence& evidence) {
  // Chance moves a utilisation by one part in the root of the messages, so a twentieth needs 400.
  constexpr double most_parts = 20;
  const double messages = evidence.total().counts.back().offered;
  const auto parts =
      static_cast<int>(std::clamp(messages / (most_parts * most_parts), 1.0, most_parts));
  const Seconds start = evidence.measured().from;
  const Seconds length = evidence.measured().length() / parts;
  std::vector<Stretch> stretches;
  // They overlap by half, so that no peak is only seen cut in two.
  for (int half = 0; half < 2 * parts - 1; ++half)
    stretches.push_back({start + length * half / 2, start + length * (half + 2) / 2});
  return stretches;
}

ResourceUse find_peak(const Evidence& evidence) {
  ResourceUse peak{{}, -1};
  for (const Stretch stretch : short_stretches(evidence)) {
    const std::vector<ResourceUse> uses = evidence.uses_in(stretch);
    const ResourceUse& found = find_bottleneck(uses, !evidence.full_disk_in(stretch).empty());
    if (found.utilization > peak.utilization) peak = found;
  }
  peak.utilization = std::round(peak.utilization * 1e9) / 1e9;
  return peak;
}

}  // namespace spillway::judge
