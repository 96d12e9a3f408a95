#include <algorithm>

#include "spillway/sim/clients/subsystem.hpp"

namespace spillway::streams {
namespace {

class SkippableStreams final : public Skippable {
 public:
  explicit SkippableStreams(const std::deque<Stream>& streams) : streams_(streams) {}

  void list_queues(std::vector<double>& lengths) override {
    // The ledger has their sum, in which one client that falls behind could hide.
    std::uint64_t most = 0;
    for (const Stream& stream : streams_) most = std::max(most, stream.unfinished());
    lengths.push_back(static_cast<double>(most));
  }

  /// Their timeouts are the driver's.
  Seconds longest_wait() override { return {}; }

 private:
  const std::deque<Stream>& streams_;
};

}  // namespace

std::unique_ptr<Skippable> Subsystem::skippable() {
  return std::make_unique<SkippableStreams>(clients_);
}

}  // namespace spillway::streams
