#pragma once

#include <optional>
#include <string>
#include <vector>

#include "spillway/sim/run/summary.hpp"
#include "spillway/sim/scenario/scenario.hpp"

namespace spillway::plan {

/// How much of a resource a cluster has, once it has lost the hosts that it must survive.
struct Size {
  double count = 0;  ///< Of hosts or threads.
  double each = 0;
  double hosts = 0;  ///< That share the work.

  [[nodiscard]] double total() const { return count * each; }
};

/// Like parts that share one load: the cores of a ring, or the threads of a bolt.
struct Resource {
  enum class Part { cores, network, disk, requests, space, memory, threads };

  Part part = Part::cores;
  std::vector<std::string> owners;  ///< Groups of hosts, or the one owner of threads.
  std::string key;                  ///< Of threads, the setting that adds more.
  Size size;
  std::size_t cores = 0;  ///< Of threads, the place in the list of the cores that they run on.

  /// As in "the cores of ring".
  [[nodiscard]] std::string words() const;
  [[nodiscard]] bool includes(const ResourceId& meter) const;
};

/// Groups that share any work count as one. Throws BadInput if some work has no host left.
[[nodiscard]] std::vector<Resource> resources_of(const Scenario& scenario,
                                                 const std::vector<std::string>& lost_hosts);

/// The share of a resource that a run used.
struct Use {
  double mean = 0;
  double most = 0;  ///< On any one host or thread.
};
[[nodiscard]] Use use_of(const Resource& resource, const Summary& run);

}  // namespace spillway::plan
