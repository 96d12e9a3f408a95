#include "spillway/sim/skip/fast_forward.hpp"

#include <gtest/gtest.h>

#include "spillway/io/json/fields.hpp"
#include "spillway/io/process/child_process.hpp"

namespace spillway {
namespace {

/// Takes 100 µs for a message, and stands still after every so many, as a collector would.
class PausingServer final : public Skippable {
 public:
  static constexpr Seconds pause = milliseconds(100);

  PausingServer(Engine& engine, Source& source, double messages_a_pause)
      : clock_(engine.traffic_clock()),
        source_(source),
        messages_a_pause_(messages_a_pause),
        pauses_(engine.slow_state().new_counter()) {
    (void)engine.new_meter({"server", ResourceKind::thread});
    source.attach({.wake = [this] { serve(); }, .unfinished = [this] { return in_hand_ ? 1 : 0; }});
  }

  [[nodiscard]] double pauses() const { return pauses_.value(); }

  /// From now on messages take twice as long, and nobody is told.
  void slow_down() { service_ = service_ * 2; }

  void describe(TrafficState& state) override {
    state.rare_paths.push_back(served_ / messages_a_pause_);
  }

 private:
  void serve() {
    if (in_hand_ || !(in_hand_ = source_.take())) return;
    const bool collects = std::fmod(++served_, messages_a_pause_) == 0;
    if (collects) pauses_.add();
    clock_.after(collects ? pause : service_, [this] {
      in_hand_->journey.mark(Phase::work, clock_.now(), {});
      source_.complete(*std::exchange(in_hand_, std::nullopt));
      serve();
    });
  }

  Clock& clock_;
  Source& source_;
  double messages_a_pause_;
  Counter& pauses_;
  Seconds service_ = microseconds(100);
  std::optional<Message> in_hand_;
  double served_ = 0;
};

/// The share skipped, the pauses, p99 and the mean latency, for a day at 1,000 messages a second.
std::vector<double> run_a_day(double messages_a_pause, Seconds slows_at) {
  Scenario scenario;
  scenario.duration = seconds(86'400);
  Engine engine({.hosts = {{.name = "host", .nic = Bandwidth(1e9)}}}, 1);
  Ledger ledger(engine);
  Source& source = ledger.new_source("load", {.rate = RateSchedule(Rate(1000))}, 0, 1);
  std::vector<std::unique_ptr<Skippable>> parts;
  parts.push_back(std::make_unique<PausingServer>(engine, source, messages_a_pause));
  auto& server = static_cast<PausingServer&>(*parts.back());
  const skip::FastForward skipping({scenario, engine, ledger, std::move(parts), seconds(60)});
  engine.calendar().at(slows_at, [&] { server.slow_down(); });
  engine.calendar().at(scenario.duration, [&] {
    engine.slow_state().catch_up();
    engine.stop();
  });
  engine.run();
  const LatencyHistogram& latency = ledger.accounts().front().latency;
  return {skipping.skipped() / scenario.duration, server.pauses(), latency.quantile(0.99).value(),
          latency.mean().value()};
}

std::vector<double> figures_of_a_day(double messages_a_pause, Seconds slows_at) {
  const ChildOutcome outcome =
      in_child_process([&] { return to_json(run_a_day(messages_a_pause, slows_at)); });
  EXPECT_TRUE(outcome.succeeded) << outcome.text;
  return from_json<std::vector<double>>(outcome.text);
}

TEST(FastForward, SkipsPausesThatRecurWithLoad) {
  const std::vector<double> figures = figures_of_a_day(5000, Seconds::infinite());
  EXPECT_GT(figures[0], 0.98);
  EXPECT_NEAR(figures[1], 86'400.0 * 1000 / 5000, 0.06 * 86'400 * 1000 / 5000);
  // The slowest 1% are the first 50 to arrive in a pause. The 50th comes after 50 ms, and waits for
  // the other 50 ms and for the 5 ms that those before it take.
  EXPECT_NEAR(figures[2], 0.055, 0.2 * 0.055);
}

TEST(FastForward, AnAuditCatchesAChangeThatNobodyReported) {
  const std::vector<double> figures = figures_of_a_day(1e18, seconds(3600));
  EXPECT_GT(figures[0], 0.98);
  // M/D/1 takes S (1 + ρ / 2(1 − ρ)): 106 µs before the change, and 225 µs after it. The first
  // audit is an eighth of the way through the day.
  EXPECT_NEAR(figures[3], (106e-6 + 7 * 225e-6) / 8, 5e-6);
}

}  // namespace
}  // namespace spillway
