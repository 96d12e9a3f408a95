#include "spillway/sim/control/middleware.hpp"

#include <algorithm>
#include <array>

namespace spillway::control {
namespace {

/// Keeps rounding from putting a look at a schedule just before the step that it is meant for.
constexpr Seconds instant = Seconds(1e-9);

/// How late the stream follows its schedule.
Seconds stagger_of(const streams::Stream& stream) {
  return stream.spec().load.stagger * stream.index() / stream.spec().count;
}

StreamReport report_on(const streams::Stream& stream, Seconds now) {
  const std::optional<RateSchedule>& rate = stream.spec().load.rate;
  return {.name = stream.name(),
          .rate = rate ? rate->at(now - stagger_of(stream) + instant) : Rate(no_value),
          .size = stream.mean_size(),
          .one_row = !stream.spec().load.keys,
          .last_due = stream.source().offered(),
          .last_stored = stream.stored_up_to(),
          .holes = stream.source().lost(),
          .in_flight = stream.unfinished(),
          .window = static_cast<std::uint64_t>(stream.spec().in_flight),
          .settled = stream.host().up()};
}

/// `executor` is null if a rebalance has taken it away.
StreamReport report_on(const streams::Writer& writer, const BoltSpec& bolt,
                       storm::Executor* executor) {
  const auto submitted = static_cast<std::uint64_t>(writer.submitted());
  // A tuple in the executor's queue is a write that is due, unless the bolt gathers tuples.
  const bool queue_counts = executor != nullptr && !bolt.join && !bolt.window;
  return {.name = writer.name(),
          .rate = Rate(no_value),
          .size = std::max(writer.mean_size(), Bytes(1)),
          .one_row = false,
          .last_due = submitted + (queue_counts ? executor->inbox().length() : 0),
          .last_stored = submitted - writer.unfinished(),
          .holes = static_cast<std::uint64_t>(writer.failed()),
          .in_flight = writer.sent(),
          .window = static_cast<std::uint64_t>(bolt.in_flight),
          .settled = executor == nullptr || executor->worker().up()};
}

}  // namespace

void Middleware::govern(std::deque<streams::Stream>& clients, std::vector<Placement> placed) {
  placements_ = std::move(placed);
  for (streams::Stream& stream : clients) {
    // Reads must stay with the ring that has their rows.
    if (stream.spec().access.reads()) continue;
    streams_.push_back(
        {.name = stream.name(),
         .report = [this, &stream] { return report_on(stream, calendar_.now()); },
         .route = [&stream](Sink& sink, int substreams) { stream.route(sink, substreams); }});
    if (stream.spec().load.rate) scheduled_.push_back(&stream);
  }
  if (!scheduled_.empty()) calendar_.at(Seconds(), [this] { follow_schedules(); });
}

void Middleware::govern(storm::Cluster& cluster) {
  const StormSpec& spec = cluster.spec();
  writers_by_component_.resize(spec.component_count());
  for (std::size_t bolt = 0; bolt < spec.bolts.size(); ++bolt) {
    if (!spec.bolts[bolt].writes) continue;
    (void)writer_of(cluster, spec.spouts.size() + bolt, spec.bolts[bolt].parallelism - 1);
  }
  cluster.write_through([this, &cluster](storm::Executor& executor) -> Session& {
    return writer_of(cluster, executor.component(), executor.assignment().index)
        .on(executor.worker().host());
  });
}

streams::Writer& Middleware::writer_of(storm::Cluster& cluster, std::size_t component,
                                       std::size_t index) {
  std::vector<streams::Writer*>& known = writers_by_component_[component];
  while (known.size() <= index) {
    const BoltSpec& bolt = cluster.spec().bolt_at(component);
    const std::size_t place = known.size();
    streams::Writer& writer =
        writers_.emplace_back(engine_, cluster.thread_of(component, place), store_.sink());
    known.push_back(&writer);
    const auto report = [&writer, &bolt, &cluster, component, place] {
      const auto& executors = cluster.executors(component);
      return report_on(writer, bolt, place < executors.size() ? executors[place] : nullptr);
    };
    streams_.push_back(
        {.name = writer.name(),
         .report = report,
         .route = [&writer](Sink& sink, int substreams) { writer.route(sink, substreams); },
         .window_is_shared = true});
  }
  return *known[index];
}

void Middleware::describe(Setup& setup) const {
  for (const Governed& stream : streams_) setup.streams.push_back(stream.name);
  setup.placements = placements_;
  setup.spare_servers = static_cast<int>(spares_.size());
}

void Middleware::read(Observation& seen) {
  for (const Governed& stream : streams_) {
    StreamReport& report = seen.streams.emplace_back(stream.report());
    if (!stream.window_is_shared) report.window *= stream.in_force.substreams;
    report.settled = report.settled && stream.in_force == stream.ordered;
  }
}

void Middleware::follow_schedules() {
  Observation seen{.cause = Cause::rates};
  read(seen);
  loop_.post(std::move(seen));

  Seconds next = Seconds::infinite();
  for (const streams::Stream* stream : scheduled_) {
    const Seconds late = stagger_of(*stream);
    const RateSchedule& schedule = *stream->spec().load.rate;
    next = std::min(next, late + schedule.next_point_after(calendar_.now() - late + instant));
  }
  calendar_.at(next, [this] { follow_schedules(); });
}

void Middleware::obey(const Orders& orders) {
  if (orders.routes.empty()) return;
  for (const auto& [name, route] : orders.routes) {
    Route& ordered = std::ranges::find(streams_, name, &Governed::name)->ordered;
    totals_.splits += route.substreams > ordered.substreams;
    totals_.merges += route.substreams < ordered.substreams;
    totals_.redirects += route.server != ordered.server;
    ordered = route;
    if (route.server != 0 && started_at_.try_emplace(route.server, calendar_.now()).second) {
      calendar_.after(scenario_.arion->startup, [this] { reroute(); });
    }
  }
  reroute();
}

void Middleware::reroute() {
  for (Governed& stream : streams_) {
    Route route = stream.ordered;
    if (!is_ready(route.server)) route.server = stream.in_force.server;
    if (route == stream.in_force) continue;
    engine_.slow_state().disturb();
    stream.route(sink_of(route.server), route.substreams);
    stream.in_force = route;
  }

  std::erase_if(started_at_, [this](const auto& running) {
    const auto needs_it = [&](const Governed& stream) {
      return stream.ordered.server == running.first || stream.in_force.server == running.first;
    };
    if (std::ranges::any_of(streams_, needs_it)) return false;
    totals_.server_time += calendar_.now() - running.second;
    return true;
  });
  totals_.most_servers = std::max(totals_.most_servers, static_cast<int>(started_at_.size()));
}

bool Middleware::is_ready(int server) const {
  return server == 0 ||
         calendar_.now() + instant >= started_at_.at(server) + scenario_.arion->startup;
}

Sink& Middleware::sink_of(int server) {
  Sink*& sink = sinks_[server];
  if (sink == nullptr) sink = &store_.add_store(engine_.hosts(spares_[server - 1]));
  return *sink;
}

std::span<const ColumnOf<Middleware>> Middleware::columns() {
  static const auto all = std::to_array<ColumnOf<Middleware>>({
      {Column::level("arion_substreams", "Clients that write, over all streams."),
       [](Middleware& it) {
         double count = 0;
         for (const Governed& stream : it.streams_) count += stream.in_force.substreams;
         return count;
       }},
      {Column::level("arion_extra_servers", "Additional servers that are running."),
       [](Middleware& it) { return static_cast<double>(it.started_at_.size()); }},
  });
  return all;
}

ArionResults Middleware::results() const {
  ArionResults totals = totals_;
  for (const auto& [server, start] : started_at_) totals.server_time += calendar_.now() - start;
  count_rows_at_risk(totals);
  return totals;
}

}  // namespace spillway::control
