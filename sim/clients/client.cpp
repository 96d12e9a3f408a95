#include "spillway/sim/clients/client.hpp"

#include <algorithm>
#include <utility>

namespace spillway::streams {

Client::Client(Engine& engine, Host& host, const std::string& name, const StreamSpec& stream,
               Owner owner)
    : host_(host),
      clock_(engine.traffic_clock()),
      thread_(engine.new_meter(
          {name, ResourceKind::thread, "", stream.name,
           "streams." + stream.name + (stream.threads > 1 ? ".threads" : ".count")},
          stream.threads)),
      window_(engine.new_meter(thread_.id().with_part("in-flight", ResourceKind::window,
                                                      "streams." + stream.name + ".in_flight"),
                               stream.in_flight)),
      threads_(static_cast<std::size_t>(stream.threads)),
      window_size_(static_cast<std::size_t>(stream.in_flight)),
      owner_(std::move(owner)) {
  host.on_crash(existence_.guard([this] { lose_everything(); }));
}

void Client::connect(Sink& sink) {
  Session*& session = sessions_[&sink];
  if (session == nullptr) session = &sink.connect(host_);
  session_ = session;
  // A thread sleeps once for each share of the window that it fills.
  waiting_cpu_ = session->cost_to_wait() * static_cast<double>(std::min(threads_, window_size_)) /
                 static_cast<double>(window_size_);
}

void Client::give(const Message& message) {
  if (hungry()) {
    prepare(message);
  } else {
    waiting_.push_back(message);
  }
}

bool Client::can_start() const {
  return preparing_.size() < threads_ && in_flight() < window_size_ && host_.up();
}

void Client::carry_on() {
  if (!can_start()) return;
  if (!waiting_.empty()) {
    prepare(waiting_.front());
    waiting_.pop_front();
  }
  owner_.feed();
}

void Client::prepare(const Message& message) {
  const std::size_t slot = slots_.put(message);
  slots_[slot].journey.mark(Phase::queues, clock_.now(), {&thread_.name()});
  const std::size_t thread = preparing_.put(owner_.request_for(message));
  thread_.set_in_use(static_cast<double>(preparing_.size()));
  window_.set_in_use(static_cast<double>(in_flight()));
  const Seconds work = session_->cost_to_submit(preparing_[thread]) + waiting_cpu_;
  const auto prepared = existence_.guard([this, slot, thread] { submit(slot, thread); });
  if (std::exchange(on_core_, false)) return host_.keep_computing(work, prepared);
  host_.compute(work, prepared);
}

void Client::submit(std::size_t slot, std::size_t thread) {
  Request request = preparing_.take(thread);
  slots_[slot].journey.mark(Phase::work, clock_.now(), {&thread_.name()});
  if (Trail& trail = slots_[slot].journey.trail(); trail.begun()) {
    request.detour = new Detour(clock_.now());
    trail.take(request.detour);
  }
  thread_.set_in_use(static_cast<double>(preparing_.size()));
  on_core_ = true;
  session_->submit(std::move(request),
                   existence_.guard([this, slot](Outcome outcome) { finish(slot, outcome); }));
  carry_on();
  on_core_ = false;
}

void Client::finish(std::size_t slot, Outcome outcome) {
  Message message = slots_.take(slot);
  window_.set_in_use(static_cast<double>(in_flight()));

  message.journey.mark(Phase::storage, clock_.now(), {&thread_.name()});
  owner_.finished(message, outcome == Outcome::acknowledged);
  carry_on();
}

void Client::lose_everything() {
  preparing_ = {};
  for (const Message& message : slots_.take_all()) owner_.finished(message, false);
  for (const Message& message : std::exchange(waiting_, {})) owner_.finished(message, false);
  thread_.set_in_use(0);
  window_.set_in_use(0);
}

}  // namespace spillway::streams
