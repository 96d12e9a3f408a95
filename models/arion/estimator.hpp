#pragma once

#include <map>
#include <set>
#include <span>
#include <vector>

#include "spillway/models/arion/capacity.hpp"
#include "spillway/models/arion/drop_monitor.hpp"
#include "spillway/models/arion/layout.hpp"
#include "spillway/models/arion/packing.hpp"

namespace spillway::arion {

/// The trained limits, corrected by what the drop monitor has seen: a resource that falls behind is
/// fully used by what it does deliver, whatever the model says.
class Estimator {
 public:
  explicit Estimator(Settings settings) : settings_(std::move(settings)) {}

  /// Of each stream on its server.
  [[nodiscard]] std::vector<Utilization> of_streams(const Layout& layout) const;
  /// Of each server's ring limit, home first.
  [[nodiscard]] std::vector<double> of_servers(const Layout& layout) const;
  /// The streams on the fewest servers that still work, with none filled beyond `fill`.
  [[nodiscard]] Packing pack(const Layout& layout, double fill) const;
  /// Whether a stream is on an additional server that has stopped storing.
  [[nodiscard]] bool any_stranded(const Layout& layout) const;

  /// Puts a stream's losses down to its clients or to its store. Returns whether that changed any
  /// estimate.
  bool learn(const Layout& layout, std::size_t stream, const StreamReport& report,
             std::span<const Progress> progress);
  /// Trusts the training again, as a slow or dead host may have recovered. What is known of clients
  /// stays, since a needless split costs nothing.
  void forget_stores();
  /// The home ring has grown or shrunk. Its rows are taken to spread evenly from then on.
  void resize_home(int before, int after);

 private:
  [[nodiscard]] std::vector<Utilization> trained(const Layout& layout) const;
  /// Makes the streams that a packing leaves on too busy a node count for more. Returns whether any
  /// does.
  bool weigh_crowded(const Layout& packed, double fill, std::span<Item> items) const;

  Settings settings_;
  std::map<std::size_t, double> client_factors_;
  double home_factor_ = 1;
  double spare_factor_ = 1;
  std::set<int> down_;
};

}  // namespace spillway::arion
