#pragma once

#include <cstdint>
#include <utility>

namespace spillway {

/// Tells whether one life of a Lifetime has ended. It is a plain value, and may outlive the
/// Lifetime. One that is made by default is alive for ever.
class LifeToken {
 public:
  [[nodiscard]] bool alive() const { return slots[slot_].generation == generation_; }
  [[nodiscard]] bool can_end() const { return slot_ != 0; }

 private:
  friend class Lifetime;

  struct Slot {
    std::uint32_t generation;  ///< How many lives have ended in it.
    std::uint32_t next_unused;
  };
  /// Slot 0 belongs to no Lifetime. It begins and ends the chain of unused ones.
  static inline constinit Slot only_slot{};
  static inline constinit Slot* slots = &only_slot;

  std::uint32_t slot_ = 0;
  std::uint32_t generation_ = 0;
};

/// A callable that does nothing once a life has ended. Lifetime::guard makes it.
template <class Callable>
struct Guarded {
  LifeToken life;
  Callable callable;

  template <class... Args>
  void operator()(Args&&... args) {
    if (life.alive()) callable(std::forward<Args>(args)...);
  }
};

/// The life whose end cancels a callable.
template <class Callable>
[[nodiscard]] LifeToken life_of(const Callable& /*unguarded*/) {
  return {};
}
template <class Callable>
[[nodiscard]] LifeToken life_of(const Guarded<Callable>& guarded) {
  return guarded.life;
}

}  // namespace spillway
