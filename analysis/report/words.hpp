#pragma once

#include <cmath>
#include <concepts>
#include <string>
#include <string_view>

#include "spillway/models/core/formatting.hpp"

namespace spillway::report {

using spillway::amount, spillway::counted;

[[nodiscard]] std::string amount(std::integral auto count) {
  return amount(static_cast<double>(count));
}

[[nodiscard]] std::string counted(std::integral auto count, std::string_view noun) {
  return counted(static_cast<double>(count), noun);
}

/// `readable`, but a dash for no value.
template <int Time, int Size>
[[nodiscard]] std::string amount(Quantity<Time, Size> quantity) {
  return std::isfinite(quantity.value()) ? readable(quantity) : amount(no_value);
}

/// "source_backlog" gives "Source backlog".
[[nodiscard]] std::string title_of(std::string_view name);

/// "storm.bolts.parse.cost" gives "Parse cost", and "platform.groups.ring.count" "Ring hosts".
[[nodiscard]] std::string key_in_words(std::string_view key);

}  // namespace spillway::report
