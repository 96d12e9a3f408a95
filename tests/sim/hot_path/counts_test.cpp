// What a message costs in events and pooled objects. Unlike time, these are the same on every
// machine. Each bound is counted from the steps of the protocol.

#include <gtest/gtest.h>

#include "sim/hot_path/pipeline.hpp"

namespace spillway::testing {
namespace {

using Count = std::uint64_t (*)(Pipeline&);

std::uint64_t events(Pipeline& pipeline) {
  return pipeline.engine.events();
}

std::uint64_t objects(Pipeline& /*pipeline*/) {
  return Pool::allocated;
}

double for_each_message(Count count, const std::vector<std::string>& settings) {
  return measure_pipeline(settings, [count](Pipeline& pipeline) {
    const std::uint64_t before = count(pipeline);
    pipeline.run_until(seconds(5));
    return static_cast<double>(count(pipeline) - before) /
           static_cast<double>(pipeline.ledger.balance().tally.completed);
  });
}

const std::string silent = ".rate=[{at: 0s, rate: 1/s}, {at: 1ms, rate: 0/s}]";

TEST(Counts, AWriteToThreeReplicas) {
  std::vector<std::string> writes_alone{
      "storm.spouts.source" + silent, "cassandra.version='2.1'", "cassandra.consistency=ONE",
      "streams.lookups.operation=write", "streams.lookups.rate=2000/s"};
  // Its arrival; work on the client, the coordinator and three replicas; the request, two copies
  // and the reply. The answers that come after the reply need none.
  constexpr double steps = 1 + 5 + 4;
  // An object for each of those but the arrival. Then the row; the driver's call and its way back;
  // the write and its list of copies.
  constexpr double parts = 9 + 5;
  // Waking the driver's thread, and the coordinator's work on the answers.
  constexpr double hand_overs = 2;
  EXPECT_LT(for_each_message(events, writes_alone), steps + hand_overs + 0.2);
  EXPECT_LT(for_each_message(objects, writes_alone), parts + hand_overs + 0.2);

  writes_alone.emplace_back("cassandra.costs={client_handover_cpu: 0s, handover_cpu: 0s}");
  EXPECT_LT(for_each_message(events, writes_alone), steps + 0.2);
  EXPECT_LT(for_each_message(objects, writes_alone), parts + 0.2);
}

TEST(Counts, ATupleToABoltInAnotherWorker) {
  // So few that no two share a frame or a wake-up. With no ackers there is one parcel.
  const std::vector<std::string> tuples_alone{
      "streams.lookups" + silent, "storm.ackers=0",
      "storm.spouts.source={parallelism: 1, rate: 10/s, arrivals: periodic, replay: false}",
      "storm.bolts={parse: {parallelism: 1}, store: null}"};
  // Its arrival; a poll and work on each of the spout, the transfer thread and the bolt; the frame
  // and the receiving thread's work; and the bolt's return to lazy polling.
  EXPECT_LT(for_each_message(events, tuples_alone), 1 + 6 + 2 + 1 + 0.2);
  // Four jobs; the connection, its frame and the frame's transfer. Then the tree; the parcel and
  // its list of tuples; the tuple's anchor.
  EXPECT_LT(for_each_message(objects, tuples_alone), 4 + 3 + 4 + 0.5);
}

}  // namespace
}  // namespace spillway::testing
