#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "spillway/sim/engine/engine.hpp"
#include "spillway/sim/scenario/workload.hpp"
#include "spillway/sim/workload/message.hpp"
#include "spillway/sim/workload/sink.hpp"
#include "spillway/sim/workload/slots.hpp"

namespace spillway::streams {

/// Threads that prepare requests, with one window of those that await their answer.
class Client {
 public:
  /// The stream that a client works for.
  struct Owner {
    Function<Request(const Message&)> request_for;
    Function<void(const Message&, bool acknowledged)> finished;
    /// Called when the client has run out of messages and could start another.
    Callback feed;
  };

  Client(Engine& engine, Host& host, const std::string& name, const StreamSpec& stream,
         Owner owner);
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;

  /// Later requests go to `sink`; those in flight finish where they are.
  void connect(Sink& sink);
  void give(const Message& message);

  [[nodiscard]] bool hungry() const { return waiting_.empty() && can_start(); }
  [[nodiscard]] std::size_t waiting() const { return waiting_.size(); }
  [[nodiscard]] std::size_t in_flight() const { return slots_.size(); }

 private:
  [[nodiscard]] bool can_start() const;
  void carry_on();
  void prepare(const Message& message);
  void submit(std::size_t slot, std::size_t thread);
  void finish(std::size_t slot, Outcome outcome);
  void lose_everything();

  Host& host_;
  const Clock& clock_;
  Meter& thread_;
  Meter& window_;
  std::size_t threads_;
  std::size_t window_size_;
  Owner owner_;

  std::map<const Sink*, Session*> sessions_;
  Session* session_ = nullptr;
  Seconds waiting_cpu_;  ///< For each request.
  Fifo<Message> waiting_;
  Slots<Request> preparing_;  ///< One for each thread that is at work.
  bool on_core_ = false;      ///< A thread has just prepared a request, and may go on to the next.
  /// A message holds its slot from the start of its preparation until its answer.
  Slots<Message> slots_;
  Lifetime existence_;
};

}  // namespace spillway::streams
