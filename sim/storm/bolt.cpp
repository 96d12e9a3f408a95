#include "spillway/sim/storm/bolt.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "spillway/sim/storm/cluster.hpp"

namespace spillway::storm {

Bolt::Bolt(Worker& worker, const Assignment& assignment)
    : Executor(worker, assignment),
      spec_(cluster().spec().bolt_at(component())),
      emitter_(*this),
      cost_random_(cluster().engine().random("storm/cost/" + name())),
      operation_random_(cluster().engine().random("storm/operation/" + name())),
      concurrency_(spec_.concurrency.value_or(1) * assignment.tasks.size()),
      in_flight_(spec_.in_flight * assignment.tasks.size()) {
  const auto window = [&](const char* part, const char* key) {
    return &cluster().meter(
        id().with_part(part, ResourceKind::window, "storm.bolts." + spec_.name + key));
  };
  if (spec_.writes || spec_.reads) in_flight_use_ = window("in-flight", ".in_flight");
  if (spec_.concurrency) waiting_use_ = window("waiting", ".concurrency");
  if (!spec_.join && !spec_.window) return;

  gatherer_.emplace(worker, spec_.join ? spec_.inputs.size() : 1);
  const std::vector<Edge>& edges = cluster().topology().edges;
  first_edge_ = std::ranges::find(edges, component(), &Edge::to) - edges.begin();
  if (spec_.window) {
    cluster().clock().every(*spec_.window, existence().guard([this] { close_window(); }));
  } else {
    cluster().clock().every(cluster().spec().message_timeout,
                            existence().guard([this] { expire_unmatched(); }));
  }
}

void Bolt::start_work() {
  if (!can_emit() || unanswered() >= in_flight_) return;
  if (!results_.empty()) {
    results_.front().mark(Phase::queues, now(), place());
    thread().run(cluster().costs().tuple_cpu, [this] {
      results_.front().mark(Phase::work, now(), place());
      conclude(std::move(results_.front()));
      results_.pop_front();
      wake();
    });
  } else if (!waited_.empty()) {
    thread().run(cluster().costs().tuple_cpu, [this] {
      waited_.front().tuple.mark(Phase::queues, now(), place());
      pass_on(std::move(waited_.front()));
      waited_.pop_front();
      wake();
    });
  } else if (waiting_.size() < concurrency_) {
    if (in_hand_ && next_tuple_ < in_hand_->tuples.size()) return execute();
    if (!inbox().empty()) open_parcel();
  }
}

void Bolt::open_parcel() {
  in_hand_ = take();
  if (in_hand_->remote) in_hand_->mark(Phase::network, in_hand_->arrived_at, place());
  next_tuple_ = 0;
  decompress_time_ = {};
  execute_time_ = {};
  const auto encoded = [](const Tuple& tuple) { return tuple.sent->decompress > Seconds(); };
  if (std::ranges::none_of(in_hand_->tuples, encoded)) {
    execute();
    return;
  }
  in_hand_->mark(Phase::queues, now(), place());
  began_ = now();
  run_codec(*in_hand_, &codec::Encoding::decompress, [this] {
    decompress_time_ = now() - began_;
    in_hand_->mark(Phase::codec, now(), place());
    wake();
  });
}

void Bolt::execute() {
  in_hand_->tuples[next_tuple_].mark(Phase::queues, now(), place());
  began_ = now();
  thread().run(cost_.draw(cost_random_),
               [this] { spec_.wait && !spec_.concurrency ? block() : after_execute(); });
}

void Bolt::block() {
  const Seconds wait = spec_.wait->draw(cost_random_);
  if (wait == Seconds()) return after_execute();
  thread().sleep(wait, [this] { after_execute(); });
}

void Bolt::after_execute() {
  execute_time_ += now() - began_;
  totals().executed->add();
  totals().execute_time->add((now() - began_).value());

  // The batch keeps all but the anchors, for its report to the monitor.
  Tuple& slot = in_hand_->tuples[next_tuple_++];
  Tuple tuple{std::exchange(slot.anchors, {}),
              slot.key,
              slot.contents,
              slot.sample,
              slot.payload,
              slot.raw,
              slot.sent};
  tuple.mark(Phase::work, now(), place());
  if (spec_.concurrency) {
    start_wait({std::move(tuple), in_hand_->edge});
  } else {
    pass_on({std::move(tuple), in_hand_->edge});
  }

  if (next_tuple_ == in_hand_->tuples.size() && cluster().observer() != nullptr) {
    cluster().observer()->processed(*this, *in_hand_, decompress_time_, execute_time_);
  }
  wake();
}

void Bolt::start_wait(Executed&& executed) {
  worker().keep(executed.tuple);
  const std::size_t slot = waiting_.put(std::move(executed));
  measure_limits();
  cluster().clock().after(spec_.wait->draw(cost_random_),
                          life().guard([this, slot] { end_wait(slot); }));
}

void Bolt::end_wait(std::size_t slot) {
  waited_.push_back(waiting_.take(slot));
  worker().release(waited_.back().tuple);
  waited_.back().tuple.mark(Phase::work, now(), place(), "wait");
  measure_limits();
  wake();
}

void Bolt::pass_on(Executed&& executed) {
  if (spec_.reads && !executed.has_read) return read(std::move(executed));
  if (!gatherer_) return conclude(std::move(executed.tuple));
  const std::uint64_t key = executed.tuple.key;
  gatherer_->add(std::move(executed.tuple), spec_.join ? executed.edge - first_edge_ : 0, now());
  if (spec_.window) return;
  if (std::optional<Tuple> joined = gatherer_->match(key)) {
    joined->mark(Phase::batching, now(), place());
    conclude(std::move(*joined));
  }
}

/// WindowedBoltExecutor acks a tuple when it expires, which is as the window after its own ends.
void Bolt::close_window() {
  for (Tuple& tuple : release_retained()) {
    tuple.mark(Phase::batching, now(), place());
    totals().acked->add();
    ack(tuple);
  }
  Gatherer::Closing closing = gatherer_->close();
  for (Tuple& result : closing.results) {
    result.mark(Phase::batching, now(), place());
    results_.push_back(std::move(result));
  }
  for (Tuple& tuple : closing.unmatched) {
    tuple.mark(Phase::batching, now(), place());
    finish(tuple);
  }
  wake();
}

/// As SingleJoinBolt in Storm's examples does.
void Bolt::expire_unmatched() {
  for (Tuple& tuple : gatherer_->remove_older_than(now() - cluster().spec().message_timeout)) {
    fail(tuple);
  }
  wake();
}

void Bolt::conclude(Tuple&& tuple) {
  emitter_.emit_from(tuple);
  if (spec_.writes) {
    write(std::move(tuple));
  } else {
    finish(tuple);
  }
}

Request Bolt::request_for(Tuple& tuple, std::size_t table, const Access& access) {
  const Tuple row = emitter_.row_for(tuple, spec_.output);
  Request request{.table = table,
                  .partition = row.key,
                  .payload = row.payload,
                  .sample = row.sample,
                  .size = row.raw->size,
                  .detour = tuple.begin_detour(now())};
  request.ask(access, operation_random_());
  return request;
}

void Bolt::read(Executed&& executed) {
  Request request = request_for(executed.tuple, spec_.reads->table, spec_.reads->access);
  Session& session = cluster().session_of(worker().host());
  thread().owe(session.cost_to_submit(request));

  worker().keep(executed.tuple);
  const std::size_t slot = reading_.put(std::move(executed));
  measure_limits();
  session.submit(std::move(request),
                 life().guard([this, slot](Outcome outcome) { after_read(slot, outcome); }));
}

void Bolt::after_read(std::size_t slot, Outcome outcome) {
  Executed executed = reading_.take(slot);
  worker().release(executed.tuple);
  measure_limits();
  executed.tuple.mark(Phase::storage, now(), place());
  executed.has_read = true;
  if (outcome == Outcome::acknowledged) {
    waited_.push_back(std::move(executed));
  } else {
    fail(executed.tuple);
  }
  wake();
}

void Bolt::write(Tuple&& tuple) {
  Request request = request_for(tuple, spec_.table, spec_.access);
  Session& session = cluster().session_of(*this);
  thread().owe(session.cost_to_submit(request));

  worker().keep(tuple);
  const std::size_t slot = writing_.put(std::move(tuple));
  measure_limits();
  session.submit(std::move(request),
                 life().guard([this, slot](Outcome outcome) { after_write(slot, outcome); }));
}

void Bolt::after_write(std::size_t slot, Outcome outcome) {
  Tuple tuple = writing_.take(slot);
  worker().release(tuple);
  measure_limits();
  tuple.mark(Phase::storage, now(), place());
  if (outcome == Outcome::acknowledged) {
    finish(tuple);
  } else {
    fail(tuple);
  }
  wake();
}

void Bolt::finish(Tuple& tuple) {
  if (spec_.window && cluster().has_ackers()) {
    // A result stands for all the tuples that went into it.
    for (std::size_t i = 0; i < tuple.anchors.size(); ++i) worker().hold(tuple);
    retained_.push_back(std::move(tuple));
    return;
  }
  totals().acked->add();
  ack(tuple);
}

Tuples Bolt::release_retained() {
  for (const Tuple& tuple : retained_) {
    for (std::size_t i = 0; i < tuple.anchors.size(); ++i) worker().release(tuple);
  }
  return std::exchange(retained_, {});
}

void Bolt::measure_limits() {
  const auto measure = [](Meter* meter, std::size_t used, std::size_t limit) {
    if (meter != nullptr) meter->set_in_use(static_cast<double>(used) / static_cast<double>(limit));
  };
  measure(in_flight_use_, unanswered(), in_flight_);
  measure(waiting_use_, waiting_.size(), concurrency_);
}

void Bolt::drop_work() {
  emitter_.clear();
  if (in_hand_) in_hand_->abandon();
  abandon_all(results_);
  if (gatherer_) {
    for (Tuple& tuple : gatherer_->remove_older_than(Seconds::infinite())) tuple.abandon();
  }
  const auto drop = [this](Tuple& kept) {
    worker().release(kept);
    kept.abandon();
  };
  for (Tuple& tuple : writing_.take_all()) drop(tuple);
  for (Tuple& tuple : release_retained()) tuple.abandon();
  for (Executed& executed : waiting_.take_all()) drop(executed.tuple);
  for (Executed& executed : reading_.take_all()) drop(executed.tuple);
  for (Executed& executed : waited_) executed.tuple.abandon();
  waited_.clear();
  measure_limits();
}

}  // namespace spillway::storm
