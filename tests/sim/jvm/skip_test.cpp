#include "node.hpp"
#include "sim/skip/agreement.hpp"

namespace spillway::testing {
namespace {

/// A pause of 400 ms after every 24,000 writes, unless `changes` say otherwise.
double exact_share(const std::string& name, const std::vector<std::string>& changes) {
  std::vector<std::string> settings{
      "duration=200s", "streams.rows={rate: 1000/s, arrivals: poisson}",
      "cassandra.costs={mutation_cpu: 1ms, gc_cpu: 1.6s, write_allocation: 2.5kB}"};
  settings.insert(settings.end(), changes.begin(), changes.end());
  return expect_agreement(name, one_node, settings);
}

TEST(SkippedCollections, FarApartAreAStratum) {
  EXPECT_LT(exact_share("Far apart", {"duration=400s"}), 0.3);
}

TEST(SkippedCollections, SlowAClosedLoopAsMuch) {
  EXPECT_LT(exact_share("Closed loop", {"streams.rows={rate: max, in_flight: 1}"}), 0.3);
}

TEST(SkippedCollections, CloseTogetherAreWeighedAsWell) {
  EXPECT_LT(
      exact_share("Close together", {"cassandra.costs={gc_cpu: 200ms, write_allocation: 100kB}"}),
      0.5);
}

}  // namespace
}  // namespace spillway::testing
