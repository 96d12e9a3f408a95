#include <cmath>
#include <numbers>

#include <fmt/core.h>

#include "spillway/io/csv/trace.hpp"
#include "spillway/io/files/file_cache.hpp"
#include "spillway/io/text/limits.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/sim/scenario/loading.hpp"
#include "spillway/sim/scenario/sections.hpp"

namespace spillway {
namespace {

using Point = RateSchedule::Point;

void declare_step(Keys& keys, Point& step) {
  keys.required("at", step.at, "When the rate is reached.");
  keys.required("rate", step.rate, "The rate from then on.").at_most(limits::rate);
  keys.optional("ramp", step.ramp, "Reach it in a straight line from the step before.");
}

void read_steps(Field& field, std::optional<RateSchedule>& rate) {
  std::vector<Point> steps;
  list_of(section(declare_step))(field, steps);
  if (!field.given() || !field.reading().sound(field.path())) return;
  if (steps.empty()) throw BadValue("needs at least one step");
  if (steps.front().ramp) throw BadValue("the first step has nothing to ramp from");
  for (std::size_t i = 1; i < steps.size(); ++i) {
    if (steps[i].at > steps[i - 1].at) continue;
    return field.reading().error(fmt::format("{}[{}].at", field.path(), i),
                                 "must be later than the step before");
  }
  rate.emplace(std::move(steps));
}

void declare_bursts(Keys& keys, RateSchedule& schedule) {
  Rate base;
  Rate peak;
  Seconds every = seconds(2);
  Seconds length = seconds(1);
  keys.optional("base", base, "The rate between bursts.").at_most(limits::rate);
  keys.required("peak", peak, "The rate during a burst.").positive().at_most(limits::rate);
  keys.required("every", every, "From the start of one burst to the next. The first is at 0s.")
      .at_least(milliseconds(1));
  keys.required("for", length, "The length of a burst.").positive();
  if (length < every) {
    schedule = RateSchedule({{Seconds(), peak}, {length, base}}, every);
  } else if (keys.field().reading().sound(keys.field().path_of("every")) && keys.given("every")) {
    keys.error("for", "must be shorter than `every`");
  }
}

void declare_cycle(Keys& keys, RateSchedule& schedule) {
  Rate low;
  Rate high;
  Seconds period = seconds(86400);
  std::optional<Seconds> peak_at;
  keys.required("low", low, "The lowest rate.").at_most(limits::rate);
  keys.required("high", high, "The highest rate.").positive().at_most(limits::rate);
  keys.optional("period", period, "The length of a cycle.").at_least(seconds(1));
  keys.optional("peak_at", peak_at, "When the rate is highest.").by_default("half the period");
  if (high < low) return keys.error("high", "must be at least `low`");

  constexpr int pieces = 48;  // Straight lines, within 0.11% of the sinusoid's swing.
  std::vector<Point> points;
  for (int i = 0; i <= pieces; ++i) {
    const Seconds at = period * std::min(static_cast<double>(i) / pieces, 1 - 1e-9);
    const double angle = 2 * std::numbers::pi * ((at - peak_at.value_or(period / 2)) / period);
    points.push_back({at, low + (high - low) * (1 + std::cos(angle)) / 2, i > 0});
  }
  schedule = RateSchedule(std::move(points), period);
}

void trace_file(Field& field, RateSchedule& schedule, const TraceOptions& options) {
  std::filesystem::path file;
  input_file(field, file);
  if (!field.given()) return;
  const auto trace = cached<read_trace>(field.file_path(), options);
  schedule = trace->rate;
  if (!trace->warning.empty()) field.reading().warn(field.path(), trace->warning);
}

RateSchedule repeated(const RateSchedule& trace) {
  const std::vector<RateSchedule::Point>& points = trace.points();
  if (points.size() < 2) return trace;
  return RateSchedule(points, 2 * points.back().at - points[points.size() - 2].at);
}

void declare_pattern(Keys& keys, std::optional<RateSchedule>& rate) {
  std::optional<RateSchedule> trace;
  std::optional<RateSchedule> bursts;
  std::optional<RateSchedule> cycle;
  TraceOptions options;
  keys.optional("column", options.column, "Which series of `trace` to take, or `sum` for all.")
      .by_default("`rate`, or the only one");
  keys.optional("unit", options.unit,
                "What a bare number of `trace` is: a rate, or a count until the next row.",
                one_of_enum<TraceOptions::Unit>(std::array{"per_second", "per_row"}))
      .by_default("`per_second`");
  keys.optional(
      "trace", trace,
      "A CSV file with the columns `time` and `rate`, or an export of Grafana, "
      "Prometheus or CloudWatch.",
      [&](Field& field, RateSchedule& schedule) { trace_file(field, schedule, options); });
  bool repeats = false;
  keys.optional("repeat", repeats,
                "Whether `trace` starts again once its last row has lasted as long as the one "
                "before.")
      .resolved_only_if_given();
  for (const char* option : {"column", "unit", "repeat"}) {
    if (keys.given(option) && !keys.given("trace")) keys.error(option, "goes with `trace`");
  }
  keys.optional("bursts", bursts, "Bursts at regular times.", section(declare_bursts));
  keys.optional("cycle", cycle, "A smooth rise and fall, daily by default.",
                section(declare_cycle));
  if (!keys.exactly_one_of({"trace", "bursts", "cycle"})) return;
  if (trace) rate = repeats ? repeated(*trace) : std::move(*trace);
  if (bursts) rate = std::move(bursts);
  if (cycle) rate = std::move(cycle);
}

void read_constant(Field& field, std::optional<RateSchedule>& rate) {
  field.describe(Shape::Kind::text, "`400/s`, or `max` for as fast as it is accepted");
  if (!field.given()) return;
  if (lower_case(field.text()) == "max") {
    rate.reset();
    field.resolved = Node::scalar("max");
    return;
  }
  Rate constant;
  plain(field, constant);
  if (constant <= Rate() || constant > limits::rate) {
    throw BadValue(fmt::format("must be above zero and at most {}, not {}", readable(limits::rate),
                               field.text()));
  }
  rate.emplace(constant);
}

void offered_rate(Field& field, Load& load) {
  if (field.shape() != nullptr) {
    field.describe_alternative([&](Field& form) { read_constant(form, load.rate); });
    field.describe_alternative([&](Field& form) { read_steps(form, load.rate); });
    field.describe_alternative([&](Field& form) { section(declare_pattern)(form, load.rate); });
    field.shape()->type = "load";
    return;
  }
  load.rate.emplace();  // So that a rate at fault is not taken for `max`.
  load.stepped = field.is_list();
  if (load.stepped) {
    read_steps(field, load.rate);
  } else if (field.is_map()) {
    section(declare_pattern)(field, load.rate);
  } else {
    read_constant(field, load.rate);
  }
  const double factor = Loading::of(field).scenario.load;
  if (load.rate && factor != 1) load.rate = load.rate->scaled(factor);
}

void buffer_size(Field& field, std::variant<std::uint64_t, Seconds>& buffer) {
  if (field.given() && field.text() == "unlimited") {
    buffer = Seconds::infinite();
  } else if (field.given()) {
    const auto [number, unit] = split_unit(field.text());
    if (number <= 0) throw BadValue("must be above zero, not " + field.text());
    if (unit.empty()) buffer = parse<std::uint64_t>(field.text());
    if (!unit.empty()) buffer = parse<Seconds>(field.text());
  }
  field.resolved = Node::scalar(std::visit([](auto size) { return exact_text(size); }, buffer));
  field.describe(Shape::Kind::text, "count, time or `unlimited`");
}

}  // namespace

void declare_load(Keys& keys, Load& load) {
  keys.required("rate", load, "The messages offered to the whole spout, or to each client.",
                offered_rate);
  keys.optional("arrivals", load.arrivals, "How messages are spaced.",
                one_of_enum<ArrivalPattern>(std::array{"poisson", "periodic"}));
  keys.optional("keys", load.keys, "The keys that messages carry.", key_distribution)
      .by_default("all distinct for a spout; one partition for each client of a stream");
  keys.optional(
      "buffer", load.buffer,
      "Messages that may wait at the source; a time means that long's worth. More are lost.",
      buffer_size);
  keys.optional("stagger", load.stagger, "Source i of n follows `rate` i/n of this late.");
}

}  // namespace spillway
