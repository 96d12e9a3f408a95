#pragma once

#include <cstddef>
#include <utility>

#include <boost/intrusive/list.hpp>
#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <boost/smart_ptr/intrusive_ref_counter.hpp>

#include "spillway/sim/engine/callback.hpp"
#include "spillway/sim/engine/pool.hpp"

namespace spillway {

/// A base for what several steps of a message share. It is pooled, and lives while a Ref holds it.
template <class Item>
struct Shared : Pooled, boost::intrusive_ref_counter<Item, boost::thread_unsafe_counter> {};

template <class Item>
using Ref = boost::intrusive_ptr<Item>;

/// A step that keeps an item alive. Unlike a lambda with a Ref, it needs no box in a Callback.
template <class Item, class Step>
struct Keeping {
  Ref<Item> item;
  Step step;

  void operator()() const { step(); }
};

template <class Item, class Step>
constexpr bool moves_as_bytes<Keeping<Item, Step>> = moves_as_bytes<Step>;

/// A base for a shared item that can be in one SharedList.
using Listed = boost::intrusive::list_base_hook<>;

/// Keeps shared items alive, in the order they came. Any of them can leave in constant time.
template <class Item>
class SharedList {
 public:
  SharedList() = default;
  SharedList(const SharedList&) = delete;
  SharedList& operator=(const SharedList&) = delete;
  ~SharedList() {
    while (!empty()) remove(front());
  }

  void push_back(Item& item) {
    intrusive_ptr_add_ref(&item);
    items_.push_back(item);
  }
  /// It may destroy the item.
  void remove(Item& item) {
    items_.erase(items_.iterator_to(item));
    intrusive_ptr_release(&item);
  }

  [[nodiscard]] bool empty() const { return items_.empty(); }
  [[nodiscard]] std::size_t size() const { return items_.size(); }
  [[nodiscard]] Item& front() const { return items_.front(); }
  [[nodiscard]] auto begin() const { return items_.begin(); }
  [[nodiscard]] auto end() const { return items_.end(); }

 private:
  mutable boost::intrusive::list<Item> items_;
};

}  // namespace spillway
