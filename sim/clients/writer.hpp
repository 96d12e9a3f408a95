#pragma once

#include <deque>
#include <string>

#include "spillway/sim/engine/engine.hpp"
#include "spillway/sim/workload/sink.hpp"

namespace spillway::streams {

/// The writes of one of a bolt's executors, as a stream that can be split and redirected. Whole, it
/// is the executor's own thread that prepares each request. Split, threads of its own take turns.
/// The store's answer always goes back to the executor, which acks or fails the tuple.
class Writer final : public Session {
 public:
  Writer(Engine& engine, ResourceId executor, Sink& sink);

  /// The session to use from `host`. If that is a new host, what was left on the old is forgotten.
  [[nodiscard]] Session& on(Host& host);
  /// Requests that are being prepared, or wait to be, go to the new `sink` too.
  void route(Sink& sink, int substreams);

  [[nodiscard]] Seconds cost_to_submit(const Request& request) const override;
  void submit(Request request, Reply done) override;

  [[nodiscard]] const std::string& name() const { return executor_.name; }
  [[nodiscard]] double submitted() const { return submitted_.value(); }
  [[nodiscard]] double failed() const { return failed_.value(); }
  /// Zero before the first write.
  [[nodiscard]] Bytes mean_size() const;
  /// Submitted, and not yet answered.
  [[nodiscard]] std::size_t unfinished() const { return unfinished_; }
  /// Those of them that have left for the store.
  [[nodiscard]] std::size_t sent() const;

 private:
  struct Write {
    Request request;
    Reply done;
  };
  struct Substream {
    Meter& thread;
    Fifo<Write> writes;  ///< The first is being prepared.
  };

  void prepare(Substream& substream, bool on_core);
  void send(Write write);
  void forget_everything();

  Engine& engine_;
  ResourceId executor_;
  Sink* sink_;
  Host* host_ = nullptr;
  Session* session_ = nullptr;
  std::deque<Substream> substreams_;
  std::size_t ways_ = 1;
  std::size_t turn_ = 0;
  std::size_t unfinished_ = 0;
  Counter& submitted_;
  Counter& bytes_;
  Counter& failed_;
  Lifetime stay_;  ///< On this host.
  Lifetime work_;  ///< Ends at a crash too.
};

}  // namespace spillway::streams
