#include "spillway/sim/engine/engine.hpp"

#include <gmock/gmock.h>

#include "sim/engine/bench.hpp"
#include "spillway/models/core/problem.hpp"
#include "spillway/sim/engine/hardware.hpp"
#include "spillway/sim/scenario/xml_platform.hpp"
#include "support/paths.hpp"

namespace spillway {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST(Engine, AMessageTakesItsSizeOverBandwidthPlusLatency) {
  expect_notes({0, 51.6e-6, 53.2e-6}, [](Bench& bench) {
    bench.engine.send(*bench.node[0], *bench.node[1], Bytes(200), bench.note());
    bench.engine.send(*bench.node[0], *bench.node[1], Bytes(200), bench.note());
    bench.engine.send(*bench.node[0], *bench.node[0], Bytes(1e9), bench.note());
  });
}

TEST(Engine, APartitionHoldsMessagesBetweenItsSidesUntilItHeals) {
  expect_notes({51.6e-6, 3 + 51.6e-6}, [](Bench& bench) {
    bench.node[1]->set_side(1);
    bench.node[2]->set_side(1);
    bench.engine.send(*bench.node[0], *bench.node[1], Bytes(200), bench.note());
    bench.engine.send(*bench.node[2], *bench.node[1], Bytes(200), bench.note());
    bench.engine.calendar().at(seconds(3), [&] { bench.node[1]->set_side(0); });
  });
}

TEST(Engine, FlowsShareANicFairly) {
  expect_notes({2.00005, 2.00005}, [](Bench& bench) {
    bench.engine.send(*bench.node[0], *bench.node[1], Bytes(125e6), bench.note());
    bench.engine.send(*bench.node[0], *bench.node[2], Bytes(125e6), bench.note());
  });
}

TEST(Engine, ANicChangeReachesFlowsInFlight) {
  // A tenth goes in the first second, and the rest at full speed.
  expect_notes({1.90005}, [](Bench& bench) {
    bench.engine.set_nic(*bench.node[1], Bandwidth(12.5e6));
    bench.engine.send(*bench.node[0], *bench.node[1], Bytes(125e6), bench.note());
    bench.engine.calendar().at(seconds(1) - Seconds(1e-8),
                               [&] { bench.engine.set_nic(*bench.node[1], std::nullopt); });
  });
}

TEST(Engine, DatacentersAreJoinedByTheirOwnLink) {
  Platform platform = three_hosts();
  platform.hosts[2].datacenter = "dc2";
  platform.between_datacenters = {milliseconds(40), Bandwidth(1e6)};
  const auto send_near_and_far = [](Bench& bench) {
    bench.engine.send(*bench.node[0], *bench.node[1], Bytes(1000), bench.note());
    bench.engine.send(*bench.node[2], *bench.node[0], Bytes(1000), bench.note());
  };
  expect_notes({58e-6, 0.04105}, send_near_and_far, platform);
}

TEST(Engine, ASmallMessageTakesItsShareFromALastingOne) {
  // The 1,000 B go at half speed, and cost the large message the 8 µs that they would take alone.
  expect_notes({0.002066, 0.080058}, [](Bench& bench) {
    bench.engine.send(*bench.node[0], *bench.node[1], Bytes(1e7), bench.note());
    bench.engine.calendar().at(milliseconds(2), [&] {
      bench.engine.send(*bench.node[0], *bench.node[2], Bytes(1000), bench.note());
    });
  });
}

TEST(Engine, AFlowLeavesToOthersWhatItCannotUse) {
  Platform platform = three_hosts();
  platform.hosts[2].nic = Bandwidth(25e6);
  // For 40 µs the first gets 25 MB/s and the second 100 MB/s, which leaves it 1,000 B.
  const auto send_to_both = [](Bench& bench) {
    bench.engine.send(*bench.node[0], *bench.node[2], Bytes(1000), bench.note());
    bench.engine.send(*bench.node[0], *bench.node[1], Bytes(5000), bench.note());
  };
  expect_notes({90e-6, 98e-6}, send_to_both, platform);
}

TEST(Engine, ADiskKeepsItsSpeedAmidManySmallSteps) {
  expect_notes({0.1, 0.2}, [](Bench& bench) {
    for (int i = 0; i < 20'000; ++i) bench.engine.calendar().at(Seconds(3e-9 * i), [] {});
    bench.node[0]->write(Bytes(15e6), [&] {
      bench.note()();
      bench.node[0]->read(Bytes(20e6), bench.note());
    });
  });
}

TEST(Engine, ACrashLosesUnfinishedWork) {
  expect_notes({5}, [](Bench& bench) {
    Host& host = *bench.node[0];
    host.compute(seconds(2), bench.note());
    host.write(Bytes(300e6), bench.note());
    bench.engine.send(*bench.node[1], host, Bytes(250e6), bench.note());
    bench.engine.calendar().at(seconds(1), [&] { host.crash(); });
    bench.engine.calendar().at(seconds(1.5), [&] { host.recover(); });
    bench.engine.calendar().at(seconds(3), [&] {
      host.set_speed(0.5);
      host.compute(seconds(1), bench.note());
    });
  });
}

TEST(Engine, AFreezeHoldsTrafficButNotBackgroundWork) {
  expect_notes({3, 12, 14}, [](Bench& bench) {
    bench.node[0]->compute(seconds(2), bench.note());
    bench.node[1]->compute(seconds(3), bench.note(), Lane::background);
    bench.engine.traffic_clock().at(seconds(4), bench.note());
    bench.engine.calendar().at(seconds(1), [&] { bench.engine.freeze_traffic(); });
    bench.engine.calendar().at(seconds(11), [&] { bench.engine.thaw_traffic(); });
  });
}

TEST(Engine, FrozenTrafficHoldsNoCoreDiskOrLink) {
  // Each takes 2 s alone. Traffic has done half when it is frozen, from 1 s to 11 s.
  expect_notes({3, 3, 3, 3.00005, 12, 12, 12, 12.00005}, [](Bench& bench) {
    const auto use_everything = [&bench](Lane lane) {
      bench.node[0]->compute(seconds(2), bench.note(), lane);
      bench.node[0]->compute(seconds(2), bench.note(), lane);
      bench.node[0]->write(Bytes(300e6), bench.note(), lane);
      bench.engine.send(*bench.node[0], *bench.node[1], Bytes(250e6), bench.note(), lane);
    };
    use_everything(Lane::traffic);
    bench.engine.calendar().at(seconds(1), [&bench, use_everything] {
      bench.engine.freeze_traffic();
      use_everything(Lane::background);
    });
    bench.engine.calendar().at(seconds(11), [&] { bench.engine.thaw_traffic(); });
  });
}

std::string xml_with(const std::string& body) {
  return "<?xml version='1.0'?>\n<!DOCTYPE platform SYSTEM \"https://simgrid.org/simgrid.dtd\">\n"
         "<platform version=\"4.1\"><zone id=\"all\" routing=\"Full\">\n"
         "<host id=\"node-1.example.org\" speed=\"2Gf\" core=\"4\"/>\n"
         "<host id=\"node-2.example.org\" speed=\"1Gf\"/>\n" +
         body + "\n</zone></platform>\n";
}

TEST(XmlPlatform, GivesHostsAndRoutes) {
  const testing::ScratchFolder folder;
  const Platform platform = read_xml_platform(folder.write("two.xml", xml_with(R"(
    <link id="wire" bandwidth="1MBps" latency="2ms"/>
    <route src="node-1.example.org" dst="node-2.example.org"><link_ctn id="wire"/></route>)")));
  check_xml_routes(platform, {"node-1.example.org", "node-2.example.org"});
  const auto send_and_compute = [](Bench& bench) {
    bench.engine.send(*bench.node[1], *bench.node[0], Bytes(1000), bench.note());
    bench.node[0]->compute(seconds(1), bench.note());
    bench.node[0]->write(Bytes(150e6), bench.note());
  };
  expect_notes({0.003, 0.5, 1}, send_and_compute, platform);
}

TEST(XmlPlatform, ASpeedMayFollowATrace) {
  const testing::ScratchFolder folder;
  folder.write("speed.txt", "0 1\n1 0.5\n");
  const Platform platform = read_xml_platform(folder.write(
      "three.xml",
      xml_with(R"(<host id="node-3.example.org" speed="1Gf" speed_file="speed.txt"/>)")));
  expect_notes(
      {3}, [](Bench& bench) { bench.node[2]->compute(seconds(2), bench.note()); }, platform);
}

TEST(XmlPlatform, OnlyItsMarkupChoosesTheEngine) {
  const testing::ScratchFolder folder;
  const auto needs_simgrid = [&](const std::string& body) {
    return needs_simgrid_throughout(read_xml_platform(folder.write("p.xml", xml_with(body))));
  };
  EXPECT_FALSE(needs_simgrid(R"(<!-- No WIFI, <config>, speed_file or state_file="a.txt" -->)"));
  EXPECT_FALSE(needs_simgrid(R"(<link id="WIFI" bandwidth="1MBps" latency="0s"/>)"));
  EXPECT_TRUE(
      needs_simgrid(R"(<link id="air" bandwidth="1MBps" latency="0s" sharing_policy="WIFI"/>)"));
}

TEST(XmlPlatform, ARouteWithNoLinksTakesOnlyItsLatency) {
  const testing::ScratchFolder folder;
  const Platform platform = read_xml_platform(folder.write("vivaldi.xml", R"(<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1"><zone id="all" routing="Vivaldi">
  <host id="node1" coordinates="0 0 0" speed="1Gf"/>
  <host id="node2" coordinates="3 4 0" speed="1Gf"/>
</zone></platform>)"));
  const auto send_two = [](Bench& bench) {
    bench.engine.send(*bench.node[0], *bench.node[1], Bytes(200), bench.note());
    bench.engine.send(*bench.node[0], *bench.node[1], Bytes(200), bench.note());
  };
  expect_notes({0.005, 0.005}, send_two, platform);
}

TEST(XmlPlatform, NamesWhatSimGridWouldAbortOn) {
  const testing::ScratchFolder folder;
  const auto expect_refusal = [&](const std::string& body, const std::string& message) {
    const auto check = [&] {
      check_xml_routes(read_xml_platform(folder.write("bad.xml", xml_with(body))),
                       {"node-1.example.org", "node-2.example.org"});
    };
    EXPECT_THAT(check, ThrowsMessage<BadInput>(HasSubstr(message)));
  };
  expect_refusal("", "bad.xml:4: no route from host 'node-1.example.org'");
  expect_refusal(R"(<link id="wire" bandwidth="0Bps" latency="0s"/>)",
                 "bad.xml:6: link 'wire' has no band");
  expect_refusal(R"(<host id="idle" speed="1Gf" core="0"/>)", "bad.xml:6: ");
  expect_refusal("<hots/>", "bad.xml:6: ");
  expect_refusal(R"(<host id="a" speed="1Gf" state_file="a.txt"/>)", "bad.xml:6: state_file");
}

TEST(Network, ABusyConnectionKeepsItsOrderWhileIdleOnesAreForgotten) {
  Platform platform = three_hosts();
  while (platform.hosts.size() < 300) {
    platform.hosts.push_back({.name = fmt::format("node-{}", platform.hosts.size()),
                              .group = "node",
                              .nic = Bandwidth(125e6)});
  }
  const auto set_up = [](Bench& bench) {
    bench.engine.send(*bench.node[0], *bench.node[1], Bytes(125e6), bench.note());
    // Twice over, 88,000 other pairs each send a byte.
    Seconds time;
    for (int pair = 0; pair < 2 * 298 * 298; ++pair) {
      bench.engine.calendar().at(time += microseconds(1), [&bench, pair] {
        bench.engine.send(*bench.node[2 + pair % 298], *bench.node[2 + pair / 298 % 298], Bytes(1),
                          [] {});
      });
    }
    bench.engine.calendar().at(time, [&bench] {
      bench.engine.send(*bench.node[0], *bench.node[1], Bytes(125), bench.note());
    });
  };
  EXPECT_THAT(notes_of(set_up, platform),
              ::testing::Pointwise(::testing::DoubleNear(1e-7), {1 + 50e-6, 1 + 51e-6}));
}

}  // namespace
}  // namespace spillway
