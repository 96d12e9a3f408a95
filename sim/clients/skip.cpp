#include <algorithm>

#include "spillway/sim/clients/subsystem.hpp"

namespace spillway::streams {
namespace {

class SkippableStreams final : public Skippable {
 public:
  explicit SkippableStreams(const std::deque<Stream>& streams) : streams_(streams) {}

  /// Their timeouts are the driver's.
  void describe(TrafficState& state) override {
    // The ledger has their sum, in which one client that falls behind could hide.
    std::uint64_t most = 0;
    for (const Stream& stream : streams_) most = std::max(most, stream.unfinished());
    state.queues.push_back(static_cast<double>(most));
  }

 private:
  const std::deque<Stream>& streams_;
};

}  // namespace

std::unique_ptr<Skippable> Subsystem::skippable() {
  return std::make_unique<SkippableStreams>(clients_);
}

}  // namespace spillway::streams
