#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstring>
#include <new>
#include <type_traits>
#include <utility>

#include "spillway/models/core/check.hpp"
#include "spillway/sim/engine/life_token.hpp"
#include "spillway/sim/engine/pool.hpp"

namespace spillway {

/// Whether a copy of its bytes can take a callable's place.
template <class Callable>
constexpr bool moves_as_bytes =
    std::is_trivially_copy_constructible_v<Callable> && std::is_trivially_destructible_v<Callable>;

template <class Signature>
class Function;

/// A move-only std::function. Up to three words of plain captures are kept inline and anything else
/// in a pooled box, so moving one only copies bytes. A step of a message becomes one only where it
/// must wait in a queue: layers take it as a template argument, and so all share one event.
///
/// One that was made by Lifetime::guard is cancelled when that life ends. Calling an empty or a
/// cancelled one does nothing, unless it owes a result.
template <class Result, class... Args>
class Function<Result(Args...)> {
 public:
  Function() = default;
  Function(std::nullptr_t) {}

  template <class Callable>
    requires(!std::is_same_v<Callable, Function> &&
             std::is_invocable_r_v<Result, Callable&, Args...>)
  Function(Callable callable) {
    hold(std::move(callable));
  }

  Function(Function&& other) noexcept { take(other); }
  Function& operator=(Function&& other) noexcept {
    // What is dropped may own `other`, or this very function, so it goes last.
    const Function dropped(std::move(*this));
    take(other);
    return *this;
  }
  ~Function() {
    if (drop_ != nullptr) drop_(storage_);
  }

  explicit operator bool() const { return invoke_ != nullptr && life_.alive(); }
  [[nodiscard]] bool cancelled() const { return !life_.alive(); }
  [[nodiscard]] friend LifeToken life_of(const Function& function) { return function.life_; }

  /// Starts to bring what it points at into the cache. Captures that are no addresses do no harm.
  /// GCC drops a call that only prefetches, unless it is inlined.
  [[gnu::always_inline]] void prefetch() const {
    for (const void* address : std::bit_cast<std::array<const void*, inline_words>>(storage_)) {
      __builtin_prefetch(address);
    }
  }

  Result operator()(Args... args) const {
    if constexpr (std::is_void_v<Result>) {
      if (!*this) return;
    } else {
      SPILLWAY_CHECK(*this, "a function that owes a result is set");
    }
    return invoke_(storage_, std::forward<Args>(args)...);
  }

 private:
  static constexpr std::size_t inline_words = 3;
  static constexpr std::size_t inline_size = inline_words * sizeof(void*);

  template <class Callable>
  static constexpr bool fits_inline = moves_as_bytes<Callable> && sizeof(Callable) <= inline_size &&
                                      alignof(Callable) <= alignof(void*);

  template <class Callable>
  struct Box : Pooled {
    Callable callable;
  };

  template <class Stored>
  static Stored& stored(std::byte* storage) {
    return *std::launder(reinterpret_cast<Stored*>(storage));
  }

  template <class Callable>
  void hold(Callable&& callable) {
    if constexpr (fits_inline<Callable>) {
      new (storage_) Callable(std::forward<Callable>(callable));
      if constexpr (!std::is_trivially_destructible_v<Callable>) {
        drop_ = [](std::byte* storage) { stored<Callable>(storage).~Callable(); };
      }
      invoke_ = [](std::byte* storage, Args... args) {
        return static_cast<Result>(stored<Callable>(storage)(std::forward<Args>(args)...));
      };
    } else {
      static_assert(alignof(Callable) <= Pool::alignment);
      using Boxed = Box<Callable>*;
      new (storage_) Boxed(new Box<Callable>{{}, std::forward<Callable>(callable)});
      invoke_ = [](std::byte* storage, Args... args) {
        return static_cast<Result>(stored<Boxed>(storage)->callable(std::forward<Args>(args)...));
      };
      drop_ = [](std::byte* storage) { delete stored<Boxed>(storage); };
    }
  }

  template <class Callable>
  void hold(Guarded<Callable>&& guarded) {
    hold(std::move(guarded.callable));
    if (life_.can_end()) box_with_guard();
    life_ = guarded.life;
  }

  /// Makes room for a second guard.
  [[gnu::noinline]] void box_with_guard() {
    *this = [inner = std::move(*this)](Args... args) { inner(std::forward<Args>(args)...); };
  }

  void hold(Function&& other) { take(other); }

  void take(Function& other) noexcept {
    std::memcpy(storage_, other.storage_, inline_size);
    invoke_ = other.invoke_;
    drop_ = other.drop_;
    life_ = other.life_;
    other.invoke_ = nullptr;
    other.drop_ = nullptr;
    other.life_ = {};
  }

  Result (*invoke_)(std::byte*, Args...) = nullptr;
  void (*drop_)(std::byte*) = nullptr;  ///< Null if there is nothing to destroy.
  LifeToken life_;
  alignas(void*) mutable std::byte storage_[inline_size]{};
};

using Callback = Function<void()>;

}  // namespace spillway
