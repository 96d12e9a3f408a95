#include "spillway/sim/cassandra/driver.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "spillway/sim/cassandra/connections.hpp"
#include "spillway/sim/cassandra/coordination.hpp"

namespace spillway::cassandra {
namespace {

/// The real driver goes through every host, which on a large ring only repeats the answer.
constexpr int most_attempts = 3;
/// Failing must take some time, or a client with `rate: max` would stop the clock.
constexpr Seconds time_to_refuse = milliseconds(1);

}  // namespace

class Driver::ClientSession final : public Session {
 public:
  ClientSession(Driver& driver, Host& host)
      : driver_(driver),
        spec_(driver.cluster_.context().spec),
        host_(host),
        random_(driver.cluster_.context().engine.random("cassandra/driver/" + host.name())),
        delay_(distribution_of(spec_.costs.client_delay)),
        connections_(driver.cluster_, host,
                     driver.coordinators_[driver.cluster_.datacenter_for(host)], random_,
                     [this](NodeId id) { fail_calls_to(id); }) {
    host.on_crash([this] { forget_calls(); });
  }

  [[nodiscard]] Seconds cost_to_submit(const Request& request) const override {
    return spec_.costs.client.of(request.bytes());
  }
  [[nodiscard]] Seconds cost_to_wait() const override { return spec_.costs.client_wait_cpu; }
  void submit(Request request, Reply done) override;

  [[nodiscard]] Host& host() const { return host_; }
  [[nodiscard]] Connections& connections() { return connections_; }
  [[nodiscard]] Seconds draw_delay() { return delay_.draw(random_); }
  /// Counts a request in, and returns the CPU time to wake the driver's thread for it. The more are
  /// in flight, the more share each wake-up and each write to a socket.
  [[nodiscard]] Seconds begin_call() {
    return spec_.costs.client_handover_cpu / std::sqrt(++calls_);
  }
  void end_call() { --calls_; }

 private:
  void fail_calls_to(NodeId id);
  void forget_calls();

  Driver& driver_;
  const CassandraSpec& spec_;
  Host& host_;
  RandomStream random_;
  Sampler delay_;
  Connections connections_;
  int calls_ = 0;
};

/// One request through all its attempts (RequestHandler, with DefaultRetryPolicy).
class Driver::Call final : public Deadlines::Waiter {
 public:
  Call(Driver& driver, ClientSession& session, Ref<Row> row, Reply&& done)
      : driver_(driver),
        context_(driver.cluster_.context()),
        session_(session),
        row_(std::move(row)),
        done_(std::move(done)),
        began_(context_.clock.now()),
        failing_(context_.clock) {}

  void start() {
    driver_.in_flight_.add(*this);
    const Seconds handover = session_.begin_call();
    if (handover <= Seconds()) return send();
    session_.host().compute(handover, attempt_.guard([this, handover] {
      Host& host = session_.host();
      host.cpu_use().count_as_overhead(
          std::min(handover / host.spec().speed, context_.clock.now() - began_));
      send();
    }));
  }

  /// Its client has crashed.
  void forget() {
    end();
    done_ = nullptr;
  }
  void lose_connection(NodeId id) {
    if (coordinator_ == id) fail_after({});
  }

  [[nodiscard]] const Row& row() const { return *row_; }
  [[nodiscard]] const ClientSession& session() const { return session_; }

 private:
  /// The way back for the reply to one attempt.
  struct Route {
    Host& coordinator;
    Connections::Link& link;  ///< Valid while `connection` is alive.
    LifeToken connection;
    LifeToken attempt;
  };

  [[nodiscard]] const DriverSpec& rules() const { return context_.spec.driver; }
  [[nodiscard]] bool too_large() const {
    return row_->is_write() && row_->size() > context_.spec.max_mutation_size;
  }

  void send() {
    if (!too_large() && try_next_node()) return;
    attempts_ = most_attempts;
    fail_after(time_to_refuse);
  }

  bool try_next_node() {
    if (attempts_ == most_attempts) return false;
    Node* next = session_.connections().next_coordinator(row_->replicas(), coordinator_);
    if (next == nullptr) return false;
    if (Trail* trail = row_->trail(); trail != nullptr && coordinator_) {
      trail->add("attempt that failed", driver_.cluster_.node(*coordinator_).process.place(),
                 context_.clock.now());
    }
    coordinator_ = next->id;
    // Before version 4, each attempt has the whole timeout.
    if (attempts_++ > 0 && rules().version < 4) {
      driver_.in_flight_.remove(*this);
      driver_.in_flight_.add(*this);
    }

    Connections::Link& link = session_.connections().link(next->id);
    ++link.in_flight;
    const Route route{next->host, link, link.life.token(), attempt_.token()};
    Reply reply = [call = Ref<Call>(this), route](Outcome outcome) {
      call->carry_reply(route, outcome);
    };
    const auto coordinate = row_->is_write() ? new_write : new_read;
    const Bytes size = message_size(row_->is_write());
    auto arrive = coordinate(driver_.cluster_, *next, *row_, std::move(reply))
                      ->on_arrival(session_.host(), size);
    // A partition holds the request only for as long as the connection stays open.
    const LifeToken held = next->host.parted_from(session_.host()) ? route.connection : LifeToken();
    context_.engine.send(session_.host(), next->host, size,
                         Guarded<decltype(arrive)>{held, std::move(arrive)});
    return true;
  }

  [[nodiscard]] Bytes message_size(bool with_row) const {
    return context_.spec.costs.header + (with_row ? row_->size() : Bytes());
  }

  /// A reply to an attempt that is over still crosses the network.
  void carry_reply(const Route& route, Outcome outcome) {
    const bool with_row = !row_->is_write() && outcome == Outcome::acknowledged;
    auto arrived = [this, &clock = context_.clock, &link = route.link, attempt = route.attempt,
                    outcome] {
      link.note_answer(clock.now());
      if (attempt.alive()) Ref<Call>(this)->hear(outcome);
    };
    context_.engine.send_delayed(route.coordinator, session_.host(), message_size(with_row),
                                 session_.draw_delay(),
                                 Guarded<decltype(arrived)>{route.connection, arrived});
  }

  void fail_after(Seconds delay) {
    failing_.set_after(delay, [this] { Ref<Call>(this)->hear(Outcome::failed); });
  }

  void hear(Outcome outcome) {
    attempt_.end();
    failing_.cancel();
    // A ReadFailure is never retried.
    if (row_->aborted()) return finish(Outcome::failed);
    // After these two, the driver cannot tell whether the request was carried out.
    const bool in_doubt = outcome == Outcome::overloaded || outcome == Outcome::failed;
    const bool retry =
        in_doubt ? rules().idempotent : outcome == Outcome::unavailable && attempts_ == 1;
    if (retry && try_next_node()) return;
    if (outcome == Outcome::failed && coordinator_ && !retry) context_.not_retried.add();
    finish(outcome);
  }

  void expire() override {
    attempt_.end();
    failing_.cancel();
    if (coordinator_) session_.connections().note_timeout(*coordinator_);
    if (rules().version < 4 && rules().idempotent && try_next_node()) return;
    finish(Outcome::timed_out);
  }

  /// It may leave the caller as the call's only owner.
  void end() {
    attempt_.end();
    failing_.cancel();
    session_.end_call();
    driver_.in_flight_.remove(*this);
    row_->settle();
  }

  void finish(Outcome outcome) {
    (row_->is_write() ? context_.writes : context_.reads)[outcome].add();
    if (too_large()) context_.too_large.add();
    if (row_->is_write() && outcome == Outcome::acknowledged) driver_.acknowledged_writes_.add();
    if (!row_->is_write() && outcome == Outcome::acknowledged) {
      context_.read_time.add((context_.clock.now() - began_).value());
    }
    end();
    std::exchange(done_, nullptr)(outcome);
  }

  Driver& driver_;
  Context& context_;
  ClientSession& session_;
  Ref<Row> row_;
  Reply done_;
  Seconds began_;
  std::optional<NodeId> coordinator_;
  int attempts_ = 0;
  Lifetime attempt_;
  Timer failing_;
};

void Driver::ClientSession::submit(Request request, Reply done) {
  if (!host_.up()) return;
  const Cluster& cluster = driver_.cluster_;
  if (request.operation != Operation::read) {
    ++cluster.context().rows_sent;
    cluster.context().bytes_sent += request.bytes();
  }
  const auto replicas = cluster.ring().replicas(token_of(request.partition));
  Ref<Row> row = new Row(cluster.context(), std::move(request), replicas);
  Ref<Call>(new Call(driver_, *this, std::move(row), std::move(done)))->start();
}

void Driver::ClientSession::fail_calls_to(NodeId id) {
  for (const auto& call : driver_.calls()) {
    if (&call->session() == this) call->lose_connection(id);
  }
}

void Driver::ClientSession::forget_calls() {
  for (const auto& call : driver_.calls()) {
    if (&call->session() == this) call->forget();
  }
}

Driver::Driver(Cluster& cluster)
    : cluster_(cluster),
      in_flight_(cluster.context().engine.traffic_clock(), cluster.context().spec.driver.timeout) {
  const auto limit = static_cast<std::size_t>(cluster.context().spec.coordinators);
  for (const auto& node : cluster.nodes()) {
    coordinators_.resize(std::max(coordinators_.size(), node->datacenter + 1));
    std::vector<NodeId>& local = coordinators_[node->datacenter];
    if (limit == 0 || local.size() < limit) local.push_back(node->id);
  }
}

Driver::~Driver() = default;

Session& Driver::connect(Host& client) {
  std::unique_ptr<ClientSession>& session = sessions_[&client];
  if (!session) session = std::make_unique<ClientSession>(*this, client);
  return *session;
}

std::size_t Driver::stored_in_flight() const {
  return std::ranges::count_if(calls(),
                               [](const auto& call) { return call->row().on_a_replica(); });
}

std::vector<Ref<Driver::Call>> Driver::calls() const {
  std::vector<Ref<Call>> all;
  for (auto& waiter : in_flight_.waiters()) all.emplace_back(static_cast<Call*>(&waiter));
  return all;
}

}  // namespace spillway::cassandra
