// Small messages against queueing theory and max-min fairness.

#include "sim/engine/bench.hpp"
#include "spillway/models/core/distributions.hpp"
#include "spillway/models/core/estimate.hpp"

namespace spillway {
namespace {

using ::testing::DoubleNear;
using ::testing::Pointwise;

constexpr double line_rate = 125e6;

Platform five_hosts() {
  Platform platform = three_hosts();
  for (const char* name : {"node-3", "node-4"})
    platform.hosts.push_back({.name = name, .group = "node", .nic = Bandwidth(line_rate)});
  return platform;
}

/// A connection that always has a window of messages to send.
struct Sender {
  std::size_t from;
  std::size_t to;
  Bytes size;
  int window = 64;
  Lane lane = Lane::traffic;
};

void send_again(Bench& bench, const Sender& sender, double& delivered) {
  const auto arrived = [&] {
    delivered += sender.size.value() / line_rate;
    send_again(bench, sender, delivered);
  };
  bench.engine.send(*bench.node[sender.from], *bench.node[sender.to], sender.size, arrived,
                    sender.lane);
}

/// What each gets in four seconds, as a share of a NIC.
std::vector<double> shares_of(const std::vector<Sender>& senders, const Platform& platform) {
  const auto set_up = [&](Bench& bench) {
    bench.noted.resize(senders.size());
    for (std::size_t i = 0; i < senders.size(); ++i) {
      for (int sent = 0; sent < senders[i].window; ++sent)
        send_again(bench, senders[i], bench.noted[i]);
    }
    bench.engine.calendar().at(seconds(4), [&] {
      for (double& share : bench.noted) share /= 4;
      bench.engine.stop();
    });
  };
  return notes_of(set_up, platform);
}

TEST(Ports, PoissonMessagesWaitAsInMD1) {
  constexpr double service = 1000 / line_rate;
  for (const double load : {0.3, 0.8}) {
    const auto set_up = [load](Bench& bench) {
      RandomStream random(1, "arrivals");
      const TimeDistribution gap{TimeDistribution::Shape::exponential, Seconds(service / load)};
      Seconds time;
      for (int i = 0; i < 200'000; ++i) {
        bench.engine.calendar().at(time += gap.draw(random), [&bench, to = 1 + random.below(4)] {
          bench.engine.send(*bench.node[0], *bench.node[to], Bytes(1000), [&, sent = bench.now()] {
            bench.noted.push_back(bench.now() - sent - service - 50e-6);
          });
        });
      }
    };
    // Pollaczek and Khinchine's formula.
    const double wait = service * load / (2 * (1 - load));
    EXPECT_NEAR(mean_of(notes_of(set_up, five_hosts())), wait, 0.05 * wait) << load;
  }
}

TEST(Ports, BusyConnectionsGetEqualBytesWhateverTheirMessages) {
  const std::vector<Sender> senders{
      {0, 1, Bytes(1000), 500}, {0, 2, Bytes(30e3)}, {0, 3, Bytes(500e3)}};
  EXPECT_THAT(shares_of(senders, five_hosts()),
              Pointwise(DoubleNear(0.01), {1 / 3.0, 1 / 3.0, 1 / 3.0}));
}

TEST(Ports, WhatOneCannotUseGoesToTheOthers) {
  // Three share the way into node 4, which leaves two thirds of the way out of node 0.
  const Bytes size(20e3);
  const std::vector<Sender> senders{{0, 4, size}, {1, 4, size}, {2, 4, size}, {0, 3, size}};
  EXPECT_THAT(shares_of(senders, five_hosts()),
              Pointwise(DoubleNear(0.01), {1 / 3.0, 1 / 3.0, 1 / 3.0, 2 / 3.0}));
}

TEST(Ports, SmallMessagesAndLastingOnesShareALink) {
  const Sender small{0, 1, Bytes(20e3)};
  const Sender lasting{0, 2, Bytes(2e6), 2};
  const Sender background{0, 3, Bytes(1e6), 2, Lane::background};
  EXPECT_THAT(shares_of({small, lasting}, five_hosts()), Pointwise(DoubleNear(0.02), {0.5, 0.5}));
  EXPECT_THAT(shares_of({small, lasting, background}, five_hosts()),
              Pointwise(DoubleNear(0.02), {1 / 3.0, 1 / 3.0, 1 / 3.0}));

  Platform one_slow = five_hosts();
  one_slow.hosts[2].nic = Bandwidth(line_rate / 5);
  EXPECT_THAT(shares_of({small, lasting}, one_slow), Pointwise(DoubleNear(0.02), {0.8, 0.2}));
}

TEST(Ports, AQuietConnectionDoesNotWaitBehindAnothersBacklog) {
  const auto set_up = [](Bench& bench) {
    for (int i = 0; i < 100; ++i)
      bench.engine.send(*bench.node[0], *bench.node[1], Bytes(1e5), [] {});
    bench.engine.send(*bench.node[0], *bench.node[2], Bytes(1000), bench.note());
  };
  // One turn of 50 µs, its own 8 µs and the latency, where the backlog lasts 80 ms.
  EXPECT_THAT(notes_of(set_up, five_hosts()), Pointwise(DoubleNear(1e-7), {108e-6}));
}

TEST(Ports, AMessageIsHeardAheadOnlyIfItIsInTime) {
  const auto set_up = [](Bench& bench) {
    for (const Seconds deadline : {microseconds(60), microseconds(65)})
      bench.engine.send_ahead(*bench.node[0], *bench.node[1], Bytes(1000), deadline, bench.note());
  };
  EXPECT_THAT(notes_of(set_up, five_hosts()), Pointwise(DoubleNear(1e-7), {0.0, 66e-6}));
}

// With so many hosts, each new peer takes over a connection that another has left idle.
TEST(Ports, OfALargeClusterGiveEachMessageItsOwnRoute) {
  constexpr std::size_t hosts = 100;
  Platform platform{.latency = microseconds(50)};
  platform.between_racks.latency = microseconds(300);
  std::vector<double> expected;
  for (std::size_t i = 0; i < hosts; ++i) {
    const Bandwidth nic(i % 3 == 2 ? line_rate / 10 : line_rate);
    platform.hosts.push_back({.name = fmt::format("node-{}", i), .group = "node", .nic = nic});
    platform.hosts.back().rack = i % 2 == 0 ? "a" : "b";
    if (i > 0) expected.push_back(1000 / nic.value() + 50e-6 + (i % 2 == 0 ? 0 : 300e-6));
  }
  expect_notes(
      expected,
      [](Bench& bench) {
        for (std::size_t to = 1; to < hosts; ++to) {
          const auto sent = static_cast<double>(to);
          bench.engine.calendar().at(seconds(sent), [&bench, to, sent] {
            bench.engine.send(*bench.node[0], *bench.node[to], Bytes(1000),
                              [&bench, sent] { bench.noted.push_back(bench.now() - sent); });
          });
        }
      },
      platform);
}

}  // namespace
}  // namespace spillway
