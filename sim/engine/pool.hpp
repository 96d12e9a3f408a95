#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <new>
#include <vector>

namespace spillway {

/// Free lists of small blocks, one for each size, for what is made and destroyed with every
/// message. A run has one thread, so there is no lock. Memory is reused but never given back.
class Pool {
 public:
  static constexpr std::size_t alignment = alignof(std::max_align_t);
  /// How many blocks have been given out, for the tests of a message's cost.
  static inline constinit std::uint64_t allocated = 0;

  [[nodiscard]] static void* allocate(std::size_t size) {
    ++allocated;
    if (size > largest) return ::operator new(size);
    Block*& first = free_list(size);
    Block* block = first != nullptr ? first : new_blocks(size);
    first = block->next;
    return block;
  }

  static void release(void* memory, std::size_t size) noexcept {
    if (size > largest) return ::operator delete(memory);
    Block*& first = free_list(size);
    first = new (memory) Block{first};
  }

 private:
  struct Block {
    Block* next;
  };

#ifdef SPILLWAY_SANITIZE
  // The sanitizer sees a use after free only in memory that it gave out itself.
  static constexpr std::size_t largest = 0;
#else
  static constexpr std::size_t largest = 8192;
#endif

  static constexpr std::size_t units_in(std::size_t size) {
    return (size + alignment - 1) / alignment;
  }
  static Block*& free_list(std::size_t size) {
    static constinit std::array<Block*, units_in(largest) + 1> lists{};
    return lists[units_in(size)];
  }
  [[nodiscard]] static Block* new_blocks(std::size_t size);
};

/// A base that makes `new` and `delete` use the pool.
struct Pooled {
  // NOLINTNEXTLINE(misc-new-delete-overloads): the sized form is its match.
  [[nodiscard]] static void* operator new(std::size_t size) { return Pool::allocate(size); }
  static void operator delete(void* memory, std::size_t size) { Pool::release(memory, size); }
};

template <class Item>
struct PoolAllocator {
  using value_type = Item;

  PoolAllocator() = default;
  template <class Other>
  PoolAllocator(PoolAllocator<Other> /*other*/) {}

  // NOLINTBEGIN(bugprone-sizeof-expression): an item may well be a pointer.
  [[nodiscard]] Item* allocate(std::size_t count) {
    return static_cast<Item*>(Pool::allocate(count * sizeof(Item)));
  }
  void deallocate(Item* items, std::size_t count) { Pool::release(items, count * sizeof(Item)); }
  // NOLINTEND(bugprone-sizeof-expression)
  bool operator==(const PoolAllocator&) const = default;
};

template <class Item>
using Fifo = std::deque<Item, PoolAllocator<Item>>;
template <class Item>
using PooledVector = std::vector<Item, PoolAllocator<Item>>;

}  // namespace spillway
