#include "spillway/sim/clients/writer.hpp"

#include <utility>

#include <fmt/core.h>

namespace spillway::streams {

Writer::Writer(Engine& engine, ResourceId executor, Sink& sink)
    : engine_(engine),
      executor_(std::move(executor)),
      sink_(&sink),
      submitted_(engine.slow_state().new_counter()),
      bytes_(engine.slow_state().new_counter()),
      failed_(engine.slow_state().new_counter()) {}

Session& Writer::on(Host& host) {
  if (host_ == &host) return *this;
  forget_everything();
  stay_.end();
  host_ = &host;
  session_ = &sink_->connect(host);
  host.on_crash(stay_.guard([this] { forget_everything(); }));
  return *this;
}

void Writer::route(Sink& sink, int substreams) {
  sink_ = &sink;
  if (host_ != nullptr) session_ = &sink.connect(*host_);
  ways_ = static_cast<std::size_t>(substreams);
  while (ways_ > 1 && substreams_.size() < ways_) {
    ResourceId thread = executor_;
    thread.name += fmt::format(".{}", substreams_.size() + 1);
    substreams_.push_back({engine_.new_meter(thread), {}});
  }
}

Seconds Writer::cost_to_submit(const Request& request) const {
  return ways_ == 1 ? session_->cost_to_submit(request) : Seconds();
}

void Writer::submit(Request request, Reply done) {
  if (!host_->up()) return;
  submitted_.add();
  bytes_.add(request.bytes().value());
  ++unfinished_;
  if (ways_ == 1) return send({std::move(request), std::move(done)});

  Substream& substream = substreams_[turn_++ % ways_];
  substream.writes.push_back({std::move(request), std::move(done)});
  if (substream.writes.size() == 1) prepare(substream, false);
}

Bytes Writer::mean_size() const {
  return Bytes(submitted() > 0 ? bytes_.value() / submitted() : 0);
}

std::size_t Writer::sent() const {
  std::size_t count = unfinished_;
  for (const Substream& substream : substreams_) count -= substream.writes.size();
  return count;
}

void Writer::prepare(Substream& substream, bool on_core) {
  // The writes of an executor that has died go with it.
  while (!substream.writes.empty() && substream.writes.front().done.cancelled()) {
    substream.writes.pop_front();
    --unfinished_;
  }
  substream.thread.set_in_use(substream.writes.empty() ? 0 : 1);
  if (substream.writes.empty()) return;

  const Seconds work = session_->cost_to_submit(substream.writes.front().request);
  const auto prepared = work_.guard([this, &substream] {
    send(std::move(substream.writes.front()));
    substream.writes.pop_front();
    prepare(substream, true);
  });
  if (on_core) return host_->keep_computing(work, prepared);
  host_->compute(work, prepared);
}

void Writer::send(Write write) {
  session_->submit(std::move(write.request),
                   work_.guard([this, done = std::move(write.done)](Outcome outcome) {
                     --unfinished_;
                     if (outcome != Outcome::acknowledged) failed_.add();
                     done(outcome);
                   }));
}

void Writer::forget_everything() {
  work_.end();
  unfinished_ = 0;
  for (Substream& substream : substreams_) {
    substream.writes.clear();
    substream.thread.set_in_use(0);
  }
}

}  // namespace spillway::streams
