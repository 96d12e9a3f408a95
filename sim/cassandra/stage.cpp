#include "spillway/sim/cassandra/stage.hpp"

#include <utility>

namespace spillway::cassandra {

ResourceId part_of_node(const Host& host, const std::string& part, ResourceKind kind,
                        const char* key) {
  return ResourceId{host.name(), kind, host.name(), "cassandra"}.with_part(part, kind, key);
}

Stage::Stage(Engine& engine, Process& process, const std::string& name, int threads,
             const char* key)
    : clock_(engine.traffic_clock()),
      // A pool fills whenever something behind it is slow, so it ranks as a window does.
      meter_(engine.new_meter(
          part_of_node(process.host(), name,
                       threads == 1 ? ResourceKind::thread : ResourceKind::window, key),
          threads)),
      threads_(threads) {
  process.on_death([this] {
    lasting_.clear();
    perishable_.clear();
    queued_ = 0;
    busy_ = 0;
    dispatch();
  });
}

void Stage::enqueue(Task&& task) {
  task.order = submitted_++;
  ++queued_;
  (task.drop ? perishable_ : lasting_).push_back(std::move(task));
  dispatch();
}

void Stage::start_queued() {
  dispatching_ = true;
  while (queued_ > 0) {
    const bool expired = !perishable_.empty() && perishable_.front().expires < clock_.now();
    if (!expired && busy_ == threads_) break;

    Fifo<Task>& queue = expired ? perishable_ : queue_with_oldest();
    const Callback next = std::move(expired ? queue.front().drop : queue.front().run);
    queue.pop_front();
    --queued_;
    // Tasks in a long queue have left the cache by the time that their turn comes.
    if (queue.size() > 2) {
      queue.front().run.prefetch();
      __builtin_prefetch(&queue[2].run);
      __builtin_prefetch(&queue[2].expires);
      __builtin_prefetch(&queue[2].order);
    }
    if (!expired) ++busy_;
    next();
  }
  dispatching_ = false;
}

Fifo<Stage::Task>& Stage::queue_with_oldest() {
  if (lasting_.empty()) return perishable_;
  if (perishable_.empty()) return lasting_;
  return lasting_.front().order < perishable_.front().order ? lasting_ : perishable_;
}

}  // namespace spillway::cassandra
