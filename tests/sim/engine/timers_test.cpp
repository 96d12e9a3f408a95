#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "spillway/io/process/child_process.hpp"
#include "spillway/sim/engine/engine.hpp"
#include "spillway/sim/engine/shared.hpp"

namespace spillway {
namespace {

/// Runs until no timer is left, and returns what the callbacks added to `log`.
std::string log_of_timers(const std::function<void(Engine&, std::string& log)>& set_up) {
  const ChildOutcome outcome = in_child_process([&] {
    Engine engine(Platform{.hosts = {{.name = "node", .group = "node"}}}, 1);
    std::string log;
    set_up(engine, log);
    engine.run();
    return log;
  });
  return outcome.text;
}

TEST(Function, OwnsItsCapturesThroughEveryMove) {
  const auto shared = std::make_shared<int>(1);
  Function<int(int)> first = [shared, large = std::array<int, 999>{2}](int more) {
    return *shared + large[0] + more;
  };
  Function<int(int)> second = std::move(first);
  EXPECT_EQ(second(4), 7);
  EXPECT_EQ(shared.use_count(), 2);

  second = [count = 0](int more) mutable { return count += more; };
  EXPECT_EQ(shared.use_count(), 1);
  EXPECT_EQ(second(2), 2);
  EXPECT_EQ(second(3), 5);
}

TEST(Function, HoldsOneReferenceToWhatItKeepsThroughEveryMove) {
  struct Tally : Shared<Tally> {
    int calls = 0;
  };
  const Ref<Tally> tally = new Tally;
  const auto step = [&calls = tally->calls] { ++calls; };
  Callback first = Keeping<Tally, decltype(step)>{tally, step};
  Callback second = std::move(first);
  first = nullptr;
  second();
  EXPECT_EQ(tally->calls, 1);
  EXPECT_EQ(tally->use_count(), 2);
  second = nullptr;
  EXPECT_EQ(tally->use_count(), 1);
}

TEST(Lifetime, CancelsOnlyWhatWasGuardedBeforeItsEnd) {
  std::string log;
  std::optional<Lifetime> life(std::in_place);
  const Callback before = life->guard([&] { log += "before"; });
  life->end();
  const Callback after = life->guard([&] { log += "after"; });
  before();
  after();
  EXPECT_EQ(log, "after");

  life.emplace();
  EXPECT_TRUE(before.cancelled());
  EXPECT_TRUE(after.cancelled());
}

TEST(Lifetime, EitherOfTwoGuardsCancels) {
  for (const std::size_t ending : {0, 1}) {
    std::array<Lifetime, 2> lives;
    int calls = 0;
    const Callback twice = lives[0].guard(Callback(lives[1].guard([&] { ++calls; })));
    twice();
    lives[ending].end();
    twice();
    EXPECT_EQ(calls, 1);
  }
}

TEST(Lifetime, EndsTimersWorkAndListeners) {
  const auto set_up = [](Engine& engine, std::string& log) {
    const auto life = std::make_shared<Lifetime>();
    Host& host = *engine.hosts("node")[0];
    engine.calendar().every(seconds(1), life->guard([&] { log += "tick "; }));
    host.compute(seconds(3), life->guard([&] { log += "computed "; }));
    host.on_crash(life->guard([&] { log += "unheard "; }));
    host.on_crash([&] { log += "crashed"; });
    engine.calendar().at(seconds(2.5), [life] {});
    engine.calendar().at(seconds(4), [&] { host.crash(); });
  };
  EXPECT_EQ(log_of_timers(set_up), "tick tick crashed");
}

TEST(Timer, FiresOnlyItsLastSetting) {
  const auto set_up = [](Engine& engine, std::string& log) {
    Clock& clock = engine.calendar();
    static std::vector<Timer> timers;
    for (const char name : {'a', 'b', 'c', 'd', 'e'}) {
      timers.emplace_back(clock).set(seconds(1), [&log, name] { log += name; });
    }
    timers[0].set(seconds(2), [&] { log += timers[0].pending() ? "pending" : "A"; });
    timers[1].cancel();
    timers[2].set(Seconds::infinite(), [&] { log += "never"; });
    timers.pop_back();
    clock.at(seconds(3), [&] {
      timers[1].set(seconds(1), [&] { log += clock.now() == seconds(3) ? "now" : "past"; });
    });
  };
  EXPECT_EQ(log_of_timers(set_up), "dAnow");
}

TEST(Timer, ThousandsFireByTimeAndThenInTheOrderSet) {
  constexpr int count = 5000;
  const auto time_of = [](int index) { return static_cast<double>(scramble(index) % 300); };
  const auto cancelled = [](int index) { return index % 4 != 0; };
  const auto set_up = [&](Engine& engine, std::string& log) {
    static std::vector<Timer> timers;
    for (int i = 0; i < count; ++i) {
      timers.emplace_back(engine.calendar()).set(seconds(time_of(i)), [&log, i] {
        log += std::to_string(i) + " ";
      });
    }
    for (int i = 0; i < count; ++i) {
      if (cancelled(i)) timers[i].cancel();
    }
  };
  std::vector<int> order;
  for (int i = 0; i < count; ++i) {
    if (!cancelled(i)) order.push_back(i);
  }
  std::ranges::stable_sort(order, {}, time_of);
  std::string expected;
  for (const int i : order) expected += std::to_string(i) + " ";
  EXPECT_EQ(log_of_timers(set_up), expected);
}

TEST(Check, FailsTheRunAndNamesTheInvariant) {
  const auto set_up = [](Engine& engine, std::string& log) {
    engine.calendar().at(seconds(1), [&] { SPILLWAY_CHECK(!log.empty(), "the log is kept"); });
  };
  EXPECT_THAT(log_of_timers(set_up),
              ::testing::HasSubstr("check \"the log is kept\" failed at timers_test.cpp:"));
}

}  // namespace
}  // namespace spillway
