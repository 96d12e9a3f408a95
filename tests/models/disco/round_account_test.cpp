#include "spillway/models/disco/round_account.hpp"

#include <gtest/gtest.h>

namespace spillway::disco {
namespace {

TEST(RoundAccount, LosesTheTimeThatTheWinnerWouldNotHaveNeeded) {
  // A round of 4 s processes 100 tuples, which the winner, at 100/s, would do in 1 s.
  RoundAccount account;
  account.note(std::vector<Decision>{{.action = "profile"}}, {seconds(10), 1000, 1000});
  account.note(std::vector<Decision>{{.action = "choose"}}, {seconds(14), 1100, 1100});
  account.note({.duration = seconds(2), .total = {.tuples = 200}});
  const RoundAccount::Totals totals = account.totals({seconds(60), 5700, 5700});
  EXPECT_EQ(totals.profiling, seconds(4));
  EXPECT_EQ(totals.lost, seconds(3));
}

}  // namespace
}  // namespace spillway::disco
