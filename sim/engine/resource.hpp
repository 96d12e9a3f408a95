#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

namespace spillway {

enum class ResourceKind { cpu, network, disk, thread, window };

[[nodiscard]] inline std::span<const std::string_view> names_of(ResourceKind /*kind*/) {
  static constexpr auto names =
      std::to_array<std::string_view>({"cpu", "network", "disk", "thread", "window"});
  return names;
}

/// What a meter measures. Code goes by the fields, and only shows the name.
struct ResourceId {
  std::string name;  ///< Unique in a run, as in "ring-0/cpu" or "parse[3]".
  ResourceKind kind = ResourceKind::cpu;
  std::string host;   ///< Empty for what can move between hosts, or lies between them.
  std::string owner;  ///< A group of hosts, a stream, a component or a system.
  std::string key;    ///< Of the scenario: raising it gives more of the resource. May be empty.
  std::string part;   ///< Which of its owner's resources, as in "cpu". Empty for a main thread.

  /// Another resource with the same host and owner.
  [[nodiscard]] ResourceId with_part(const std::string& other, ResourceKind its_kind,
                                     const std::string& its_key) const {
    return {name + "/" + other, its_kind, host, owner, its_key, other};
  }
};

struct ResourceUse : ResourceId {
  double utilization = 0;
  double overhead = 0;
};

}  // namespace spillway
