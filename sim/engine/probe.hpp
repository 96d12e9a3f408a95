#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "spillway/models/core/formatting.hpp"

namespace spillway {

/// The declaration of a column of the timeline.
struct Column {
  std::string_view name;
  /// A total is recorded as its growth a second, and anything else as it is read.
  enum class Kind { level, total } kind;
  Unit unit;
  std::string_view help;

  [[nodiscard]] static constexpr Column level(std::string_view name, std::string_view help,
                                              Unit unit = Unit::none) {
    return {name, Kind::level, unit, help};
  }
  [[nodiscard]] static constexpr Column total(std::string_view name, std::string_view help) {
    return {name, Kind::total, Unit::per_second, help};
  }
};

/// A column, and how to read it from the running simulation.
struct Probe {
  Column column;
  std::function<double()> read;
};

/// A column of one part of the simulation. A table of these declares all that the part records.
template <class Part>
struct ColumnOf {
  Column column;
  double (*read)(Part&);
};

template <class Part>
[[nodiscard]] std::vector<Probe> probes_of(Part& part, std::span<const ColumnOf<Part>> columns) {
  std::vector<Probe> probes;
  for (const auto& [column, read] : columns) {
    probes.push_back({column, [&part, read = read] { return read(part); }});
  }
  return probes;
}

template <class Part>
void add_columns(std::vector<Column>& all, std::span<const ColumnOf<Part>> columns) {
  for (const ColumnOf<Part>& declared : columns) all.push_back(declared.column);
}

}  // namespace spillway
