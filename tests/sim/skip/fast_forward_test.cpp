#include "spillway/sim/skip/fast_forward.hpp"

#include <gtest/gtest.h>

#include "spillway/io/json/fields.hpp"
#include "spillway/io/process/child_process.hpp"

namespace spillway {
namespace {

/// Takes 100 µs for a message, and stands still after every 5,000, as a collector would.
class PausingServer final : public Skippable {
 public:
  static constexpr int messages_a_pause = 5000;
  static constexpr Seconds pause = milliseconds(100);

  PausingServer(Engine& engine, Source& source)
      : clock_(engine.traffic_clock()),
        source_(source),
        pauses_(engine.slow_state().new_counter()) {
    (void)engine.new_meter({"server", ResourceKind::thread});
    source.attach({.wake = [this] { serve(); }, .unfinished = [this] { return in_hand_ ? 1 : 0; }});
  }

  [[nodiscard]] double pauses() const { return pauses_.value(); }

  void list_queues(std::vector<double>& /*lengths*/) override {}
  Seconds longest_wait() override { return {}; }
  void list_rare_paths(std::vector<RarePath>& paths) override {
    paths.push_back({"pauses", served_, pauses()});
  }

 private:
  void serve() {
    if (in_hand_ || !(in_hand_ = source_.take())) return;
    const bool collects = std::fmod(++served_, messages_a_pause) == 0;
    if (collects) pauses_.add();
    clock_.after(collects ? pause : microseconds(100), [this] {
      in_hand_->journey.mark(Phase::work, clock_.now(), {});
      source_.complete(*std::exchange(in_hand_, std::nullopt));
      serve();
    });
  }

  Clock& clock_;
  Source& source_;
  Counter& pauses_;
  std::optional<Message> in_hand_;
  double served_ = 0;
};

/// The share skipped, the pauses and p99, for a day at 1,000 messages a second.
std::vector<double> day_of_pauses() {
  const Seconds day = seconds(86'400);
  Engine engine({.hosts = {{.name = "host", .nic = Bandwidth(1e9)}}}, 1);
  Ledger ledger(engine);
  Source& source = ledger.new_source("load", {.rate = RateSchedule(Rate(1000))}, 0, 1);
  std::vector<std::unique_ptr<Skippable>> parts;
  parts.push_back(std::make_unique<PausingServer>(engine, source));
  const auto& server = static_cast<PausingServer&>(*parts.back());
  const FastForward skipping(
      engine, ledger, SkippableParts(std::move(parts)),
      {.batch_messages = 1500, .shortest_jump = seconds(1), .end_of_run = day});
  engine.calendar().at(day, [&] {
    engine.slow_state().catch_up();
    engine.stop();
  });
  engine.run();
  return {skipping.skipped() / day, server.pauses(),
          ledger.accounts().front().latency.quantile(0.99).value()};
}

TEST(FastForward, SkipsPausesThatRecurWithLoad) {
  const ChildOutcome outcome = in_child_process([] { return to_json(day_of_pauses()); });
  ASSERT_TRUE(outcome.succeeded) << outcome.text;
  const auto figures = from_json<std::vector<double>>(outcome.text);
  EXPECT_GT(figures[0], 0.98);
  EXPECT_NEAR(figures[1], 86'400.0 * 1000 / 5000, 0.06 * 86'400 * 1000 / 5000);
  // The slowest 1% are the first 50 to arrive in a pause. The 50th comes after 50 ms, and waits for
  // the other 50 ms and for the 5 ms that those before it take.
  EXPECT_NEAR(figures[2], 0.055, 0.2 * 0.055);
}

}  // namespace
}  // namespace spillway
