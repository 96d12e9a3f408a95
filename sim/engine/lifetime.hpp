#pragma once

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "spillway/sim/engine/callback.hpp"

namespace spillway {

/// The life of a host, a process or anything else that can end while it awaits callbacks. Its owner
/// guards what it gives to clocks, hosts and the network, and none of that is called after the end.
///
/// A cancelled callback is destroyed later, so destroying its captures must not touch the owner.
class Lifetime {
 public:
  Lifetime() {
    if (LifeToken::slots->next_unused == 0) add_slot();
    present_.slot_ = LifeToken::slots->next_unused;
    present_.generation_ = slot().generation;
    LifeToken::slots->next_unused = slot().next_unused;
  }
  Lifetime(const Lifetime&) = delete;
  Lifetime& operator=(const Lifetime&) = delete;
  ~Lifetime() {
    end();
    slot().next_unused = std::exchange(LifeToken::slots->next_unused, present_.slot_);
  }

  /// For use wherever a Function is wanted. It takes no more room there than `callable` does.
  template <class Callable>
  [[nodiscard]] Guarded<Callable> guard(Callable callable) const {
    return {present_, std::move(callable)};
  }
  [[nodiscard]] LifeToken token() const { return present_; }

  /// Cancels all that has been guarded so far, and begins the next life.
  void end() { slot().generation = ++present_.generation_; }

 private:
  [[nodiscard]] LifeToken::Slot& slot() const { return LifeToken::slots[present_.slot_]; }
  static void add_slot();

  LifeToken present_;
};

/// Callbacks that hear of an event each time it happens, until they are cancelled.
class Listeners {
 public:
  void add(Callback listener);
  /// In the order they were added. One that is added meanwhile waits for the next time.
  void notify();

 private:
  std::vector<std::unique_ptr<Callback>> listeners_;
  int notifying_ = 0;
};

}  // namespace spillway
