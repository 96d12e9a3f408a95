#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "spillway/models/core/problem.hpp"

namespace spillway {

/// The values that one scenario key takes in a study. Ranges are not expanded, so that a study too
/// large to hold can still be counted.
class Axis {
 public:
  /// Each item is a value in YAML, or a range: `1..8`, `0.1..0.9:0.2`, `2ms..10ms:2ms`.
  /// Throws BadInput, at `where`.
  Axis(std::string key, const std::vector<std::string>& items, Location where);

  /// From `KEY=A,B,FROM..TO:STEP`. Commas within brackets or quotes belong to their value.
  [[nodiscard]] static Axis parse(std::string_view text, const std::string& flag);

  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] const Location& where() const { return where_; }
  [[nodiscard]] double size() const;
  [[nodiscard]] std::string operator[](std::size_t index) const;

 private:
  /// A single value is its `text` alone; a range is numbers, with `text` as their unit.
  struct Item {
    std::string text;
    double from = 0;
    double step = 0;  ///< Above zero in a range.
    double count = 1;
    int decimals = 0;
  };

  [[nodiscard]] Item read_item(const std::string& text) const;

  std::string key_;
  Location where_;
  std::vector<Item> items_;
};

/// Whether two values are one, as `0.50` and `.5` are.
[[nodiscard]] bool same_value(std::string_view left, std::string_view right);

}  // namespace spillway
