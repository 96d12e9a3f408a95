#include <cstdint>
#include <cstdlib>
#include <new>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "sim/hot_path/pipeline.hpp"

// The sanitizer has an operator new of its own, and the pool is off under it.
#ifndef SPILLWAY_SANITIZE

namespace {
std::uint64_t calls_of_new = 0;
}

[[gnu::noinline]] void* operator new(std::size_t size) {
  ++calls_of_new;
  if (void* memory = std::malloc(size)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept {
  std::free(memory);
}
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept {
  std::free(memory);
}

namespace spillway::testing {
namespace {

/// Over the second half of the run, by when pools and queues have grown to their size.
double allocations_a_message(const std::vector<std::string>& settings) {
  return measure_pipeline(settings, [](Pipeline& pipeline) {
    const auto completed = [&] { return pipeline.ledger.balance().tally.completed; };
    std::uint64_t calls_before = 0;
    std::uint64_t completed_before = 0;
    pipeline.engine.calendar().at(seconds(4), [&] {
      completed_before = completed();
      calls_before = calls_of_new;
    });
    pipeline.run_until(seconds(8));
    return static_cast<double>(calls_of_new - calls_before) /
           static_cast<double>(completed() - completed_before);
  });
}

// What remains is a pool or a queue that passes its earlier peak, and a window as it closes.
constexpr double next_to_none = 0.02;

TEST(Allocation, NoneForEachMessageOfAPipeline) {
  EXPECT_LT(allocations_a_message({}), next_to_none);
}

TEST(Allocation, NoneUnderTheOlderVersionsWithBatchesAndPauses) {
  EXPECT_LT(allocations_a_message({"storm.version='0.10'", "storm.batch={size: 10, timeout: 20ms}",
                                   "storm.codec=lz4", "payloads.item.like=short-messages",
                                   "cassandra.version='2.1'", "cassandra.consistency=EACH_QUORUM",
                                   "cassandra.pauses={every: 200ms, for: 5ms}"}),
            next_to_none);
}

TEST(Allocation, NoneForEachTupleOfAWindow) {
  EXPECT_LT(allocations_a_message({"storm.bolts.parse.window=50ms"}), next_to_none);
}

}  // namespace
}  // namespace spillway::testing

#endif
