#include "spillway/sim/control/protocol.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include <fmt/core.h>

#include "spillway/io/text/text.hpp"
#include "spillway/sim/control/results.hpp"

namespace spillway {

static void declare(Fields& fields, StreamReport& stream) {
  fields.add("name", stream.name, "As in `radar[0]`.");
  fields.add("declared_per_s", stream.rate, "Null unless the scenario gives its rate.");
  fields.add("size_bytes", stream.size, "The mean size of a row.");
  fields.add("one_row", stream.one_row, "Whether it writes to one partition.");
  fields.add("last_due", stream.last_due, "The newest ID.");
  fields.add("last_stored", stream.last_stored, "The highest ID in the store.");
  fields.add("holes", stream.holes, "IDs that were lost.");
  fields.add("in_flight", stream.in_flight, "Writes without an answer.");
  fields.add("window", stream.window, "The most that may be in flight.");
  fields.add("settled", stream.settled, "False while it waits for a server, or is down.");
}

static void declare(Fields& fields, Placement& placement) {
  fields.add("host", placement.host, "Where its clients run.");
  fields.add("replicas", placement.replicas, "The hosts that hold its row, if it has just one.");
}

namespace compression {

static void declare(Fields& fields, Edge& edge) {
  fields.add("from", edge.from, "The sending component.");
  fields.add("to", edge.to, "The receiving bolt.");
}

static void declare(Fields& fields, Counts& counts) {
  fields.add("batches", counts.batches, "Mini-batches processed.");
  fields.add("tuples", counts.tuples, "Their tuples.");
  fields.add("true_positives", counts.detections.true_positives, "By the detector.");
  fields.add("true_negatives", counts.detections.true_negatives, "By the detector.");
  fields.add("false_positives", counts.detections.false_positives, "By the detector.");
  fields.add("false_negatives", counts.detections.false_negatives, "By the detector.");
  fields.add("raw_bytes", counts.raw, "Payload that left its worker, before the codec.");
  fields.add("sent_bytes", counts.sent, "The same, after the codec.");
  fields.add("compress_s", counts.compress, "Summed over the batches.");
  fields.add("transit_s", counts.transit, "Summed over the batches.");
  fields.add("decompress_s", counts.decompress, "Summed over the batches.");
  fields.add("execute_s", counts.execute, "Summed over the batches.");
  fields.add("queued", counts.queued, "Tuples in the receiver's queue, summed over the batches.");
}

static void declare(Fields& fields, Report& report) {
  fields.add("duration_s", report.duration, "Over which its batches were processed.");
  fields.add("codec", report.codec, "In force.");
  fields.add("total", report.total, "Over all edges.");
  fields.add("edges", report.edges, "For each edge.");
}

static void declare(Fields& fields, Order& order) {
  fields.add("codec", order.choice.codec, "One of the setup's `codecs`.");
  fields.add_defaulted("above_bytes", order.choice.above, "Smaller tuples are sent as they are.");
  fields.add_if_any("edge", order.edge, "A place in the setup's `edges`; by default all.");
}

}  // namespace compression

namespace control {

constexpr int protocol_format = 1;

static std::span<const std::string_view> names_of(Cause /*cause*/) {
  static constexpr std::array<std::string_view, 4> names{"start", "period", "rates", "report"};
  return names;
}

static std::span<const std::string_view> names_of(Part /*part*/) {
  static constexpr auto names = std::to_array<std::string_view>(
      {"sources", "components", "edges", "streams", "hosts", "report"});
  return names;
}

static bool wants(const Wanted& wanted, Part part) {
  return !wanted || std::ranges::count(*wanted, part) > 0;
}

/// A number or a boolean if JSON would read the text as one.
static Tree outside_value(const std::string& text) {
  try {
    Tree value = parse_json(text, {});
    if (value.is_number() || value.kind == Tree::Kind::boolean) return value;
  } catch (const BadInput&) {
    // It is text.
  }
  return to_tree(text);
}

static void declare(Fields& fields, HostDescription& host) {
  fields.add("name", host.name, "Its name.");
  fields.add("cores", host.cores, "Its cores.");
  fields.add("price_per_hour", host.price_per_hour, "With its disk.");
  fields.add("spare", host.spare, "Whether it is one of `controllers.spares`.");
  fields.add("storm", host.storm, "Whether Storm starts with it.");
}

static void declare(Fields& fields, Component& component) {
  fields.add("name", component.name, "Its name.");
  fields.add("spout", component.spout, "False for a bolt.");
  fields.add("executors", component.executors, "At the start.");
  fields.add("tasks", component.tasks, "The most executors that it can have.");
}

static void declare(Fields& fields, Setup& setup) {
  fields.add("seed", setup.seed, "The run's seed.");
  fields.add("duration_s", setup.duration, "The time to be simulated.");
  fields.add("period_s", setup.period, "Between readings.");
  fields.add("delay_s", setup.delay, "Of a reading, and of an order.");
  fields.add("sources", setup.sources, "The spouts and the entries of `streams`.");
  fields.add("components", setup.components, "The spouts and bolts.");
  fields.add("edges", setup.edges, "Each input of each bolt.");
  fields.add("codecs", setup.codecs, "Those that may be ordered.");
  fields.add("streams", setup.streams, "Each client and executor that writes.");
  fields.add("spare_servers", setup.spare_servers, "The additional servers that may be started.");
  fields.add("placements", setup.placements, "Of each of `streams` that is not a bolt.");
  fields.add("hosts", setup.hosts, "Those of Storm and the ring, and the spares.");
  fields.add("batch_size", setup.batch_size, "The tuples in a full mini-batch.");
  fields.add("deadline_s", setup.deadline, "A message that takes longer is late.");
  Named<Tree> outside;
  for (const auto& [name, text] : setup.outside) outside.emplace_back(name, outside_value(text));
  fields.add("outside", outside, "The values under `controllers.outside`.");
}

static void declare(Fields& fields, SourceReading& source) {
  fields.add("name", source.name, "Its name.");
  fields.add("offered", source.offered, "In the last period.");
  fields.add("completed", source.completed, "In the last period.");
  fields.add("lost", source.lost, "In the last period.");
  fields.add("shed", source.shed, "The part of `lost` that was dropped by order.");
  fields.add("backlog", source.backlog, "Waiting at the source.");
  fields.add("in_flight", source.in_flight, "In the cluster.");
  fields.add("p99_s", source.p99, "Of those completed.");
  fields.add("served_p99_s", source.served_p99, "The same without the wait at the source.");
}

static void declare(Fields& fields, ComponentReading& component) {
  fields.add("name", component.name, "Its name.");
  fields.add("executors", component.executors, "At present.");
  fields.add("executed", component.executed, "Tuples in the last period.");
  fields.add("busy_s", component.busy, "Summed over its executors.");
  fields.add("queued", component.queued, "Tuples waiting for it.");
}

static void declare(Fields& fields, EdgeReading& edge) {
  fields.add("from", edge.from, "The sending component.");
  fields.add("to", edge.to, "The receiving bolt.");
  fields.add("tuples", edge.tuples, "In the last period.");
}

static void declare(Fields& fields, HostReading& host) {
  fields.add("name", host.name, "Its name.");
  fields.add("up", host.up, "False while it is down.");
  fields.add("storm", host.storm, "Whether Storm may run workers on it.");
  fields.add("cassandra", host.cassandra, "Whether it owns ranges of the home ring.");
  fields.add("changing", host.changing, "An order for it is still being carried out.");
  fields.add("cpu", host.cpu, "The share of the last period in use.");
  fields.add("network", host.network, "The same, of the busier direction.");
  fields.add("disk", host.disk, "The same.");
  fields.add("pending_compactions", host.pending_compactions, "Compactions owed.");
}

struct ObservationLine {
  Observation& seen;
  const Wanted& wanted;
};

static void declare(Fields& fields, ObservationLine& line) {
  Observation& seen = line.seen;
  const bool periodic = seen.cause == Cause::period;
  const auto sends = [&](Part part) { return periodic && wants(line.wanted, part); };
  fields.format(protocol_format);
  fields.add("cause", seen.cause, "Why the controller is asked.");
  fields.add("time_s", seen.time, "When this reaches it.");
  fields.add("measured_at_s", seen.measured_at, "When it was measured.");
  fields.add_if_any("setup", seen.setup, "What is known before the run.");
  fields.add_if(sends(Part::sources), "sources", seen.sources, "Each source.");
  fields.add_if(sends(Part::components), "components", seen.components, "Each spout and bolt.");
  fields.add_if(sends(Part::edges), "edges", seen.edges, "Each edge.");
  fields.add_if(periodic, "rebalancing", seen.rebalancing, "At any time in the last period.");
  fields.add_if(sends(Part::streams) || seen.cause == Cause::rates, "streams", seen.streams,
                "Each stream.");
  fields.add_if_any("report", seen.report, "A report of DIsCO's monitor.");
  fields.add_if(sends(Part::hosts), "hosts", seen.hosts, "Each host.");
  fields.add_if(periodic, "cost", seen.cost, "Of the run so far.");
}

static void declare(Fields& fields, RouteOrder& order) {
  fields.add("stream", order.stream, "Its name.");
  fields.add_defaulted("server", order.route.server, "0 is the home ring.");
  fields.add_defaulted("substreams", order.route.substreams, "The clients that it is split over.");
}

static void declare(Fields& fields, ScaleOrder& order) {
  fields.add("component", order.component, "Its name.");
  fields.add("executors", order.executors, "From 1 to its tasks.");
}

static void declare(Fields& fields, ShedOrder& order) {
  fields.add("source", order.source, "Its name.");
  fields.add_if_any("max_wait_s", order.max_wait, "A message that has waited longer is dropped.");
  fields.add_if_any("max_in_flight", order.max_in_flight, "Others wait at the source.");
}

static void declare(Fields& fields, HostOrder& order) {
  fields.add("host", order.host, "Its name.");
  fields.add_if_any("storm", order.storm, "True adds it to Storm, and false removes it.");
  fields.add_if_any("cassandra", order.cassandra, "The same for the home ring.");
}

static void declare(Fields& fields, Answer& answer) {
  Orders& orders = answer.orders;
  int format = protocol_format;
  fields.add_defaulted("format", format, "The version that the controller speaks.");
  if (format != protocol_format) {
    fields.refuse(fmt::format("it speaks format {}, and this is {}", format, protocol_format));
  }
  fields.add_defaulted("codecs", orders.codecs, "For edges.");
  fields.add_defaulted("routes", orders.routes, "For streams.");
  fields.add_defaulted("scale", orders.scale, "For components.");
  fields.add_defaulted("shed", orders.shed, "For sources.");
  fields.add_defaulted("decisions", orders.decisions, "For decisions.jsonl.");
  fields.add_defaulted("hosts", orders.hosts, "For hosts.");
  fields.add_if_any("batch_size", orders.batch_size, "The tuples in a full mini-batch.");
  fields.add_if_any("reads", answer.reads, "The only readings to send from now on.");
}

/// A misspelt order would otherwise do nothing, in silence.
static void refuse_unknown_keys(const Tree& given, const Tree& known) {
  if (known.kind == Tree::Kind::list && given.kind == Tree::Kind::list) {
    for (const Tree& item : given.items) refuse_unknown_keys(item, known.items.front());
  }
  if (known.kind != Tree::Kind::object || !given.has_keys()) return;
  std::vector<std::string> keys;
  for (const Tree& field : known.items) keys.push_back(field.name);
  for (const Tree& item : given.items) {
    const Tree* field = known.find(item.name);
    if (field == nullptr) {
      throw BadInput({},
                     fmt::format("{} is not one of {}", in_quotes(item.name), joined(keys, ", ")));
    }
    refuse_unknown_keys(item, *field);
  }
}

/// A decision needs only its `action`.
static void complete_decisions(Tree& answer) {
  static const Tree blank = to_tree(Decision{.controller = "outside"});
  for (Tree& list : answer.items) {
    if (list.name != "decisions") continue;
    for (Tree& decision : list.items) {
      for (const Tree& field : blank.items) {
        if (field.name == "action" || decision.find(field.name) != nullptr) continue;
        decision.items.push_back(field);
      }
    }
  }
}

bool is_news(const Observation& seen, const Wanted& wanted) {
  if (seen.cause == Cause::rates) return wants(wanted, Part::streams);
  return seen.cause != Cause::report || wants(wanted, Part::report);
}

std::string as_line(const Observation& seen, const Wanted& wanted) {
  // Writing changes nothing.
  return to_json(ObservationLine{const_cast<Observation&>(seen), wanted}, JsonLayout::one_line);
}

Answer answer_in(std::string_view line) {
  static const Tree known = describe_fields<Answer>();
  try {
    Tree answer = parse_json(line, {});
    if (!answer.has_keys()) throw BadInput({}, "an answer is a JSON object, such as {}");
    refuse_unknown_keys(answer, known);
    complete_decisions(answer);
    return from_tree<Answer>(std::move(answer));
  } catch (const BadInput& error) {
    const Problem& problem = error.problems().front();
    const std::string place = problem.where.key.empty() ? "" : problem.where.key + ": ";
    throw std::runtime_error(
        fmt::format("it gave a bad answer, {}: {}{}", in_quotes(line), place, problem.cause));
  }
}

}  // namespace control
}  // namespace spillway
