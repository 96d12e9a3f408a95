#include "spillway/sim/storm/emitter.hpp"

#include <algorithm>
#include <utility>

#include "spillway/sim/storm/cluster.hpp"

namespace spillway::storm {
namespace {

Scope scope_between(const Worker& one, const Worker& other) {
  if (&one == &other) return Scope::worker;
  if (&one.host() == &other.host()) return Scope::host;
  const HostSpec& here = one.host().spec();
  const HostSpec& there = other.host().spec();
  const bool same_rack = here.rack == there.rack && here.datacenter == there.datacenter;
  return same_rack ? Scope::rack : Scope::everything;
}

Tuple anchored(Tuple child, const Tuple& parent) {
  child.anchors.reserve(parent.anchors.size());
  for (const Anchor& anchor : parent.anchors) {
    if (anchor.repeated) continue;
    child.anchors.push_back(anchor);
    ++anchor.tree->unprocessed;
  }
  return child;
}

}  // namespace

Emitter::Emitter(Executor& owner)
    : owner_(owner),
      cluster_(owner.worker().cluster()),
      contents_(cluster_.engine().random("storm/emit/" +
                                         cluster_.spec().component(owner.component()).name)) {
  const std::vector<Edge>& edges = cluster_.topology().edges;
  for (std::size_t edge = 0; edge < edges.size(); ++edge) {
    if (edges[edge].from != owner.component()) continue;
    const StreamOutput* output =
        cluster_.spec().component(owner.component()).find_stream(edges[edge].stream);
    auto stream = std::ranges::find(streams_, output, &Stream::output);
    if (stream == streams_.end()) stream = streams_.insert(stream, {output, {}});
    stream->routes.push_back({edge, nullptr, {}});
  }
}

void Emitter::route() {
  const RandomStream random = cluster_.engine().random("storm/group/" + owner_.name());
  for (Stream& stream : streams_) {
    for (Route& route : stream.routes) {
      route.grouper = make_grouper(cluster_.topology().edges[route.edge].grouping,
                                   targets_of(route.edge), random.branch(route.edge));
    }
  }
}

Targets Emitter::targets_of(std::size_t edge) const {
  const std::span<Task> tasks = cluster_.tasks_of(cluster_.topology().edges[edge].to);
  Worker& home = owner_.worker();
  Targets targets;
  for (const Task& task : tasks)
    targets.scopes.push_back(scope_between(home, task.executor->worker()));
  if (cluster_.is_v2() && cluster_.spec().load_aware) {
    targets.load = [tasks, &home](std::size_t index) {
      Executor& receiver = *tasks[index].executor;
      return std::max(receiver.inbox().load(&receiver.worker() != &home),
                      home.transport().load_towards(receiver.worker()));
    };
  }
  return targets;
}

void Emitter::emit_from(const Tuple& parent) {
  RandomStream random = contents_.branch(parent.contents);
  for (Stream& stream : streams_) {
    // Rounds up with the probability of its fraction, so that the mean is the selectivity.
    const auto count = static_cast<int>(stream.output->selectivity + random.fraction());
    owner_.totals().emitted->add(count);
    for (int i = 0; i < count; ++i) {
      const Tuple child = derive(parent, *stream.output, random);
      for (Route& route : stream.routes) {
        for (const std::size_t task : route.grouper->choose(child.key, cluster_.clock().now())) {
          add(route, task, anchored(child, parent));
        }
      }
    }
  }
}

Tuple Emitter::row_for(const Tuple& parent, const StreamOutput& output) {
  RandomStream random = contents_.branch(~parent.contents);
  return derive(parent, output, random);
}

Tuple Emitter::derive(const Tuple& parent, const StreamOutput& output, RandomStream& random) {
  Tuple child{.key = output.keys ? output.keys->draw(random) : parent.key,
              .contents = random(),
              .sample = parent.sample,
              .payload = parent.payload,
              .raw = parent.raw,
              .sent = parent.raw};
  if (output.payload && output.payload.get() != parent.payload) {
    child.carry(*output.payload, cluster_.samples_of(*output.payload), random());
  }
  return child;
}

void Emitter::clear() {
  for (Stream& stream : streams_) {
    for (Route& route : stream.routes) {
      for (Batch& batch : route.open) abandon_all(batch.tuples);
      route.open.clear();
    }
  }
}

void Emitter::add(Route& route, std::size_t task, Tuple&& tuple) {
  const BatchSpec& limits = cluster_.batch();
  if (limits.size == 1) {
    Tuples alone;
    alone.push_back(std::move(tuple));
    seal(route, task, std::move(alone));
    return;
  }

  while (route.open.size() <= task) route.open.push_back({Timer(cluster_.clock())});
  Batch& batch = route.open[task];
  if (batch.tuples.empty()) {
    batch.timeout.set_after(limits.timeout, [this, &route, task] {
      seal(route, task, std::exchange(route.open[task].tuples, {}));
      owner_.wake();
    });
  }
  batch.tuples.push_back(std::move(tuple));
  if (std::ssize(batch.tuples) < limits.size) return;
  batch.timeout.cancel();
  seal(route, task, std::exchange(batch.tuples, {}));
}

void Emitter::seal(Route& route, std::size_t task, Tuples&& tuples) {
  Task& receiver = cluster_.tasks_of(cluster_.topology().edges[route.edge].to)[task];
  const disco::Plan& plan = owner_.worker().plan();
  const compression::Choice& choice = plan.edges[route.edge];
  auto parcel = std::make_unique<Parcel>(Parcel::Kind::tuples, receiver,
                                         &receiver.executor->worker() != &owner_.worker());
  parcel->tuples = std::move(tuples);
  parcel->length = static_cast<std::int32_t>(parcel->tuples.size());
  parcel->edge = route.edge;
  parcel->plan = plan.number;
  for (Tuple& tuple : parcel->tuples) {
    if (parcel->remote && tuple.raw->size > choice.above) {
      tuple.sent = &owner_.worker().codec_of(route.edge).in(*tuple.payload)[tuple.sample];
      parcel->awaits_codec |= tuple.sent->compress > Seconds();
    }
    parcel->raw += tuple.raw->size;
    parcel->sent += tuple.sent->size;
  }
  parcel->mark(Phase::batching, cluster_.clock().now(), owner_.place());

  EdgeTotals& totals = cluster_.edge_totals(route.edge);
  totals.tuples.add(static_cast<double>(parcel->tuples.size()));
  if (parcel->remote) {
    totals.raw_bytes.add(parcel->raw.value());
    totals.sent_bytes.add(parcel->sent.value());
  }
  owner_.post(std::move(parcel));
}

}  // namespace spillway::storm
