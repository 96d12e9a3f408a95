#include "spillway/analysis/report/figure.hpp"

#include <array>

#include "spillway/io/json/fields.hpp"

namespace spillway {

static std::span<const std::string_view> names_of(Unit /*unit*/) {
  static constexpr auto names =
      std::to_array<std::string_view>({"none", "seconds", "per_second", "bytes", "bytes_per_second",
                                       "bits_per_second", "fraction"});
  return names;
}

namespace report {

enum class PlotKind { chart, heat_map };

static std::span<const std::string_view> names_of(PlotKind /*kind*/) {
  static constexpr auto names = std::to_array<std::string_view>({"chart", "heat_map"});
  return names;
}

static std::span<const std::string_view> names_of(Series::Style /*style*/) {
  static constexpr auto names = std::to_array<std::string_view>(
      {"line", "dashed", "steps", "dots", "crosses", "star", "bars", "stacked_bars"});
  return names;
}

static void declare(Fields& fields, Axis& axis) {
  fields.add("title", axis.title, "Its title.");
  fields.add("unit", axis.unit, "What its numbers count.");
  fields.add("logarithmic", axis.logarithmic, "True if the scale is logarithmic.");
  fields.add("categories", axis.categories, "If there are any, a position is an index into them.");
}

static void declare(Fields& fields, Point& point) {
  fields.add("x", point.x, "Its position across.");
  fields.add_defaulted("y", point.y, "Its value. Null leaves a gap.");
  fields.add_defaulted("low", point.low, "The bottom of its interval.");
  fields.add_defaulted("high", point.high, "The top of its interval.");
  fields.add("note", point.note, "Shown when the reader points at it.");
  fields.add_if(!point.label.empty(), "label", point.label, "Written beside it.");
}

static void declare(Fields& fields, Series& series) {
  fields.add("name", series.name, "Its name in the legend.");
  fields.add("style", series.style, "How it is drawn.");
  fields.add("points", series.points, "Its points.");
}

static void declare(Fields& fields, Mark& mark) {
  fields.add("label", mark.label, "Its label.");
  fields.add("at", mark.at, "Its position.");
  fields.add_defaulted("until", mark.until, "Where it ends, if it is a shaded span.");
}

static void declare(Fields& fields, Chart& chart) {
  fields.add("x", chart.x, "The horizontal axis.");
  fields.add("y", chart.y, "The vertical axis.");
  fields.add("series", chart.series, "A chart's lines, dots or bars.");
  fields.add("x_marks", chart.x_marks, "Vertical rules.");
  fields.add("y_marks", chart.y_marks, "Horizontal rules.");
}

static void declare(Fields& fields, HeatMap::Cell& cell) {
  fields.add("x", cell.x, "Its column.");
  fields.add("y", cell.y, "Its row, from the bottom.");
  fields.add_defaulted("value", cell.value, "Its value.");
  fields.add("marked", cell.marked, "True if it carries a mark.");
  fields.add("note", cell.note, "Shown when the reader points at it.");
  fields.add_if(cell.low < cell.high, "low", cell.low, "The bottom of its interval.");
  fields.add_if(cell.low < cell.high, "high", cell.high, "The top of its interval.");
}

void declare(Fields& fields, HeatMap& map) {
  fields.add("x", map.x, "The horizontal axis.");
  fields.add("y", map.y, "The vertical axis.");
  fields.add("value", map.value, "The scale of colours.");
  fields.add("cells", map.cells, "Its cells.");
  fields.add("marked_means", map.marked_means, "What a mark on a cell means.");
}

void declare(Fields& fields, Plot& plot) {
  auto kind = static_cast<PlotKind>(plot.index());
  fields.add("kind", kind, "A heat map has other fields than a chart.");
  if (fields.reading() && kind == PlotKind::heat_map) plot = HeatMap();
  std::visit([&](auto& held) { declare(fields, held); }, plot);
}

void declare(Fields& fields, Figure& figure) {
  fields.add("title", figure.title, "Its title.");
  fields.add("caption", figure.caption, "The text under it.");
  fields.add("plot", figure.plot, "What is drawn.");
}

void declare(Fields& fields, Table& table) {
  fields.add("title", table.title, "Its title.");
  fields.add("caption", table.caption, "The text under it.");
  fields.add("columns", table.columns, "Its headings.");
  fields.add("rows", table.rows, "Its cells, a row at a time.");
}

}  // namespace report
}  // namespace spillway
