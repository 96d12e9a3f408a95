#include "spillway/sim/subsystem/planning.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace spillway {

FreeSetting doubling(std::string key, double value, double most, const std::string& unit,
                     std::string remedy) {
  // A setting that is out by more than this is not what the user meant to run.
  constexpr double widest_change = 16;
  const auto text = [&](double number) { return fmt::format("{:.0f}{}", number, unit); };
  FreeSetting setting{std::move(key), text(value), {}, std::move(remedy)};
  most = std::floor(std::min(most, value * widest_change));
  while (value < most) setting.steps.push_back(text(value = std::min(2 * value, most)));
  return setting;
}

void divide_alike(const std::vector<Load*>& loads, const std::vector<int*>& limits, double wanted) {
  // Eight places that are half taken on average are all taken 3% of the time (Erlang B).
  constexpr double smallest_limit = 8;
  for (const int* limit : limits) wanted = std::min(wanted, *limit / smallest_limit);
  for (const Load* load : loads) {
    if (const auto* count = std::get_if<std::uint64_t>(&load->buffer))
      wanted = std::min(wanted, static_cast<double>(*count) / smallest_limit);
  }
  if (wanted <= 1) return;
  for (int* limit : limits) *limit = static_cast<int>(*limit / wanted);
  for (Load* load : loads) {
    load->rate = load->rate.value().scaled(1 / wanted);
    if (auto* count = std::get_if<std::uint64_t>(&load->buffer))
      *count = static_cast<std::uint64_t>(static_cast<double>(*count) / wanted);
  }
}

void declare(Fields& fields, AgedState& aged) {
  fields.add("kind", aged.kind, "The subsystem's place in the list.");
  fields.add("state", aged.state, "In the subsystem's own fields.");
}

}  // namespace spillway
