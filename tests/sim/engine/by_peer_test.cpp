#include "spillway/sim/engine/by_peer.hpp"

#include <gtest/gtest.h>

namespace spillway {
namespace {

struct Line : ForPeer<Line> {
  bool busy = false;
};

Line& line_to(ByPeer<Line>& lines, std::size_t peer) {
  if (Line* known = lines.find(peer)) return *known;
  return lines.add(
      peer, [](const Line& it) { return !it.busy; }, [] { return std::make_unique<Line>(); });
}

int count_of(ByPeer<Line>& lines) {
  int count = 0;
  lines.for_each([&](const Line&) { ++count; });
  return count;
}

TEST(ByPeer, KeepsEveryBusyItemAndFewIdleOnes) {
  ByPeer<Line> lines(1000);
  for (std::size_t peer = 0; peer < 1000; ++peer) line_to(lines, peer);
  EXPECT_LE(count_of(lines), 4);

  for (std::size_t peer = 0; peer < 1000; peer += 5) line_to(lines, peer).busy = true;
  for (std::size_t peer = 0; peer < 1000; ++peer)
    EXPECT_EQ(line_to(lines, peer).busy, peer % 5 == 0) << peer;
  lines.erase(5);
  EXPECT_EQ(lines.find(5), nullptr);
  EXPECT_NE(lines.find(10), nullptr);
}

}  // namespace
}  // namespace spillway
