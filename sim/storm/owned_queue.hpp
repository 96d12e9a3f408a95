#pragma once

#include <cstddef>
#include <memory>

#include <boost/intrusive/slist.hpp>

#include "spillway/sim/engine/pool.hpp"

namespace spillway::storm {

/// A base for what stays where it was made, and only passes from one OwnedQueue to the next.
struct Queued : Pooled,
                boost::intrusive::slist_base_hook<
                    boost::intrusive::link_mode<boost::intrusive::normal_link>> {};

/// A queue that owns its items, and allocates nothing.
template <class Item>
class OwnedQueue {
 public:
  OwnedQueue() = default;
  OwnedQueue(OwnedQueue&&) noexcept = default;
  OwnedQueue& operator=(OwnedQueue&& other) noexcept {
    clear();
    list_.swap(other.list_);
    return *this;
  }
  ~OwnedQueue() { clear(); }

  void push_back(std::unique_ptr<Item> item) { list_.push_back(*item.release()); }
  std::unique_ptr<Item> pop_front() {
    Item& first = list_.front();
    list_.pop_front();
    // In a large cluster, what has waited is no longer in the cache.
    if (!empty()) __builtin_prefetch(&front());
    return std::unique_ptr<Item>(&first);
  }
  void clear() {
    while (!empty()) pop_front();
  }

  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] std::size_t size() const { return list_.size(); }
  [[nodiscard]] Item& front() const { return list_.front(); }
  [[nodiscard]] Item& back() const { return list_.back(); }
  [[nodiscard]] auto begin() const { return list_.begin(); }
  [[nodiscard]] auto end() const { return list_.end(); }

 private:
  mutable boost::intrusive::slist<Item, boost::intrusive::cache_last<true>,
                                  boost::intrusive::linear<true>>
      list_;
};

}  // namespace spillway::storm
