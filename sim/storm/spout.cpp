#include "spillway/sim/storm/spout.hpp"

#include <algorithm>
#include <cmath>

#include "spillway/models/storm/partitions.hpp"
#include "spillway/sim/storm/cluster.hpp"

namespace spillway::storm {
namespace {

// KafkaSpoutConfig.DEFAULT_RETRY_SERVICE: the first replay is at once. Then the wait
// doubles, up to a limit.
constexpr Seconds second_backoff = milliseconds(4);
constexpr Seconds longest_backoff = seconds(10);
// Under `rate: max`, time would stand still if a message could be taken at no cost.
constexpr Seconds least_cost_at_max_rate = microseconds(1);

Seconds backoff_after(int failures) {
  if (failures == 1) return {};
  return std::min(second_backoff * std::exp2(std::min(failures - 2, 20)), longest_backoff);
}

}  // namespace

Spout::Spout(Worker& worker, const Assignment& assignment)
    : Executor(worker, assignment),
      spec_(cluster().spec().spouts[component()]),
      emitter_(*this),
      cost_random_(cluster().engine().random("storm/cost/" + name())),
      acker_random_(cluster().engine().random("storm/acker/" + name())),
      alarm_(cluster().clock()) {
  for (Task& served : assignment.tasks) {
    if (served.source == nullptr) break;
    Feed& feed = feeds_.emplace_back(served);
    feed.source.attach({.wake = existence().guard([this] { wake(); }),
                        .unfinished = [&feed] { return feed.pending.size() + feed.backing_off; }});
    if (feed.offsets != nullptr && !cluster().has_ackers()) feed.offsets->ack_on_reading();
  }
  if (spec_.load.kafka && !feeds_.empty()) {
    fetcher_.emplace(*this, *spec_.output.payload);
    uncommitted_ = &cluster().meter(
        id().with_part("uncommitted", ResourceKind::window,
                       "storm.spouts." + spec_.name + ".kafka.max_uncommitted_offsets"));
  }
  if (!cluster().has_ackers()) return;

  // On the calendar, so that a skip does not shift the rotations against a fault.
  cluster().engine().calendar().every(cluster().spec().message_timeout,
                                      existence().guard([this] { expire_old_trees(); }));
  if (const auto limit = cluster().spec().max_spout_pending) {
    limit_ = *limit * assignment.tasks.size();
    window_ = &cluster().meter(
        id().with_part("pending", ResourceKind::window, "storm.max_spout_pending"));
  }
}

void Spout::add_sources(const SpoutSpec& spec, std::span<Task> tasks,
                        const SourceFactory& new_source) {
  const int count = spec.task_count();
  const std::vector<double> shares =
      spec.load.kafka ? shares_of_topic(spec.load.keys.value_or(KeyDistribution()),
                                        spec.load.kafka->partitions, count)
                      : std::vector(tasks.size(), 1.0 / count);
  for (Task& reader : tasks.first(shares.size())) {
    Load load = spec.load;
    if (load.rate) load.rate = load.rate->scaled(shares[reader.index]);
    if (load.kafka)
      load.kafka->partitions = (load.kafka->partitions - reader.index - 1) / count + 1;
    if (auto* buffer = std::get_if<std::uint64_t>(&load.buffer)) {
      *buffer = (*buffer + count - 1) / count;
    }
    reader.source = &new_source(spec.name, load, reader.index, static_cast<int>(shares.size()));
  }
}

Seconds Spout::oldest_tree() const {
  Seconds oldest;
  for (const Feed& feed : feeds_) {
    if (!feed.pending.empty()) oldest = std::max(oldest, now() - feed.pending.front().emitted_at);
  }
  return oldest;
}

bool Spout::troubled() const {
  const auto replaying = [](const Feed& feed) {
    return feed.backing_off > 0 ||
           (feed.offsets != nullptr && (feed.offsets->rereading() || feed.offsets->nears_limit()));
  };
  if (std::ranges::any_of(feeds_, replaying)) return true;
  if (!cluster().has_ackers()) return false;
  const Seconds timeout = cluster().spec().message_timeout;
  return damaged_ > 0 || oldest_tree() > timeout || now() - last_timeout_ <= 2 * timeout;
}

void Spout::start_work() {
  if (sleeps_on()) return;
  const bool heard = !inbox().empty();
  while (!inbox().empty()) hear(*take());

  if (may_take() && discard_records()) return thread().run(Seconds(), [this] { wake(); });
  if (may_take() && take_message()) return emit_message();
  if (heard) return thread().run(Seconds(), [this] { wake(); });
  // A poll that waits for the network returns as soon as its records come.
  if (fetcher_ && fetcher_->behind()) return;
  if (cluster().costs().spout_sleep > Seconds()) asleep_since_ = now();
}

void Spout::emit_message() {
  Seconds cost = cost_.draw(cost_random_) + cluster().costs().tuple_cpu;
  if (fetcher_) cost += fetcher_->fetch(emitting_.raw->size);
  if (!spec_.load.rate) cost = std::max(cost, least_cost_at_max_rate);
  thread().run(cost, [this] {
    emitting_.mark(Phase::work, now(), place());
    emitting_.anchors.front().tree->emitted_at = now();
    emitter_.emit_from(emitting_);
    ack(emitting_);  // The acker's init message.
    wake();
  });
}

/// An idle spout sleeps, looks, and sleeps again. Only the look that finds something is simulated.
bool Spout::sleeps_on() {
  if (!asleep_since_) return false;
  if (!alarm_.pending()) {
    const Seconds sleep = cluster().costs().spout_sleep;
    const double sleeps = std::max(std::ceil((now() - *asleep_since_) / sleep), 1.0);
    alarm_.set(*asleep_since_ + sleep * sleeps, [this] {
      asleep_since_.reset();
      wake();
    });
  }
  return true;
}

bool Spout::may_take() const {
  return can_emit() && !(limit_ && pending_ >= *limit_) && cluster().active() &&
         !(fetcher_ && fetcher_->behind());
}

/// Those that a replay has made it fetch again.
bool Spout::discard_records() {
  if (!fetcher_) return false;
  for (const Feed& feed : feeds_) {
    const std::uint64_t records = feed.source.pass_over(fetcher_->records_a_burst());
    if (records == 0) continue;
    thread().owe(fetcher_->discard(records));
    return true;
  }
  return false;
}

bool Spout::take_message() {
  bool taken = false;
  for (std::size_t left = feeds_.size(); left > 0 && !taken; --left) {
    Feed& feed = feeds_[next_feed_];
    if (++next_feed_ == feeds_.size()) next_feed_ = 0;
    const std::optional<Message> message = feed.source.take();
    taken = message.has_value();
    if (taken) start_tree(feed, *message);
  }
  if (fetcher_ && !taken) fetcher_->end_poll();
  measure_uncommitted();
  return taken;
}

void Spout::start_tree(Feed& feed, const Message& message) {
  TreeRef tree(new Tree);
  tree->origin = &feed.task;
  tree->spout = this;
  tree->message = message;
  tree->emitted_at = now();
  tree->unprocessed = 1;
  if (cluster().has_ackers()) {
    tree->acker = &cluster().ackers()[acker_random_.below(cluster().ackers().size())]->task();
  }
  feed.pending.push_back(*tree);
  ++pending_;
  cluster().count_records(1);
  measure_pending();

  emitting_.anchors.push_back({std::move(tree), message.journey});
  emitting_.key = message.key;
  emitting_.contents = message.sample;
  const codec::Profile& payload = *spec_.output.payload;
  emitting_.carry(payload, cluster().samples_of(payload), message.sample);
  totals().executed->add();
}

void Spout::hear(const Parcel& answer) {
  Tree& tree = *answer.tree;
  if (tree.settled()) return;
  if (answer.kind == Parcel::Kind::fail) {
    give_up(tree);
    return;
  }
  const Seconds latency =
      cluster().is_v2() ? *tree.answered_at - *tree.reached_acker_at : now() - tree.emitted_at;
  totals().complete_time->add(latency.value());
  complete(tree);
}

void Spout::complete(Tree& tree) {
  settle(tree);
  totals().acked->add();
  Feed& feed = feed_of(tree);
  if (!feed.backoffs.empty()) feed.backoffs.erase(tree.message.id);
  tree.message.journey = tree.critical_path;
  feed.source.complete(tree.message);
}

void Spout::damage(Tree& tree) {
  if (tree.damaged) return;
  tree.damaged = true;
  ++damaged_;
  if (tree.acker != nullptr) return;
  settle(tree);
  // A crash may destroy the tuple before it reaches this spout.
  if (!worker().up() || !worker().host().up()) rewind(feed_of(tree));
  feed_of(tree).source.lose(tree.message);
}

void Spout::damage_trees_of(const Task& acker) {
  for (const Feed& feed : feeds_) {
    for (Tree& tree : feed.pending) {
      if (tree.acker == &acker && !tree.answered_at) damage(tree);
    }
  }
}

/// RotatingMap with two buckets: the trees that have seen one rotation fail at the next.
void Spout::expire_old_trees() {
  // Rotations go on during a skip, but trees do not age in it.
  const Seconds cutoff = std::min(last_rotation_, now() - cluster().spec().message_timeout);
  for (const Feed& feed : feeds_) {
    while (!feed.pending.empty() && feed.pending.front().emitted_at < cutoff) {
      const TreeRef tree = &feed.pending.front();
      totals().timed_out->add();
      last_timeout_ = now();
      give_up(*tree);
    }
  }
  last_rotation_ = now();
  if (last_timeout_ == now()) wake();
}

void Spout::give_up(Tree& tree) {
  settle(tree);
  totals().failed->add();
  Feed& feed = feed_of(tree);
  if (!spec_.replay) {
    feed.source.lose(tree.message);
    return;
  }
  Backoff& backoff =
      feed.backoffs.try_emplace(tree.message.id, Backoff{Timer(cluster().clock())}).first->second;
  backoff.message = tree.message;
  ++feed.backing_off;
  backoff.timer.set_after(backoff_after(++backoff.failures),
                          [&feed, &backoff] { replay(feed, backoff.message); });
}

void Spout::replay(Feed& feed, const Message& message) {
  --feed.backing_off;
  feed.source.replay(message);
}

void Spout::settle(Tree& tree) {
  SPILLWAY_CHECK(tree.spout == this, "a message is handed back once");
  tree.spout = nullptr;
  if (tree.damaged) --damaged_;
  --pending_;
  feed_of(tree).pending.remove(tree);
  cluster().count_records(-1);
  measure_pending();
}

void Spout::measure_pending() {
  if (window_ == nullptr) return;
  window_->set_in_use(static_cast<double>(pending_) / static_cast<double>(*limit_));
}

void Spout::measure_uncommitted() {
  if (uncommitted_ == nullptr) return;
  const auto stopped = [](const Feed& feed) { return feed.offsets->at_limit(); };
  uncommitted_->set_in_use(std::ranges::any_of(feeds_, stopped) ? 1 : 0);
}

void Spout::rewind(const Feed& feed) const {
  if (feed.offsets != nullptr && spec_.replay) feed.offsets->rewind();
}

/// Its successor starts again with what was pending or, from Kafka, at the last commit.
void Spout::drop_work() {
  emitting_.abandon();
  emitter_.clear();
  if (fetcher_) fetcher_->clear();
  for (const Feed& feed : feeds_) {
    while (cluster().has_ackers() && !feed.pending.empty())
      give_up(*TreeRef(&feed.pending.front()));
    rewind(feed);
  }
  measure_uncommitted();
}

void Spout::retire() {
  stop();
  for (Feed& feed : feeds_) {
    // Without ackers its tuples may live on elsewhere, but nobody will hear of their end.
    while (!feed.pending.empty()) damage(*TreeRef(&feed.pending.front()));
    for (const auto& [id, backoff] : feed.backoffs) {
      if (backoff.timer.pending()) replay(feed, backoff.message);
    }
    feed.backoffs.clear();
  }
}

}  // namespace spillway::storm
