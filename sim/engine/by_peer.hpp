#pragma once

#include <bit>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "spillway/sim/engine/pool.hpp"

namespace spillway {

/// A base for what a ByPeer holds.
template <class Item>
struct ForPeer : Pooled {
  std::size_t peer = 0;
  std::unique_ptr<Item> next_in_chain;
};

/// What a host keeps for each peer that it is busy with, such as a connection. In a large cluster
/// an item that has become idle serves the next peer, so neither memory nor what a message takes
/// of the cache grows with the pairs of hosts.
template <class Item>
class ByPeer {
 public:
  explicit ByPeer(std::size_t hosts)
      : chains_(hosts <= most_kept_for_ever ? std::bit_ceil(hosts) : fewest_chains) {}

  /// Null if it has none.
  [[nodiscard]] Item* find(std::size_t peer) { return place_of(peer).get(); }

  /// For a peer that has none: an item that `is_idle`, or else one that `make` returns.
  template <class IsIdle, class Make>
  Item& add(std::size_t peer, IsIdle is_idle, Make make) {
    std::unique_ptr<Item> item;
    for (Chain* place = &chain_of(peer); *place;) {
      if (is_idle(**place)) {
        item = take(*place);
      } else {
        place = &(*place)->next_in_chain;
      }
    }
    if (!item) item = make();
    item->peer = peer;
    if (size_ >= 2 * chains_.size()) grow();
    return put(std::move(item));
  }

  void erase(std::size_t peer) {
    if (Chain& place = place_of(peer)) take(place);
  }
  void clear() {
    for (Chain& chain : chains_) chain.reset();
    size_ = 0;
  }

  template <class Visit>
  void for_each(Visit visit) {
    for (const Chain& chain : chains_) {
      for (Item* item = chain.get(); item != nullptr; item = item->next_in_chain.get())
        visit(*item);
    }
  }

 private:
  using Chain = std::unique_ptr<Item>;
  /// The items of all pairs of so many hosts fit a core's own cache.
  static constexpr std::size_t most_kept_for_ever = 32;
  /// A write has about so many messages on their way at once.
  static constexpr std::size_t fewest_chains = 4;

  [[nodiscard]] Chain& chain_of(std::size_t peer) { return chains_[peer & (chains_.size() - 1)]; }
  [[nodiscard]] Chain& place_of(std::size_t peer) {
    Chain* place = &chain_of(peer);
    while (*place && (*place)->peer != peer) place = &(*place)->next_in_chain;
    return *place;
  }

  std::unique_ptr<Item> take(Chain& place) {
    --size_;
    std::unique_ptr<Item> item = std::move(place);
    place = std::move(item->next_in_chain);
    return item;
  }
  Item& put(std::unique_ptr<Item> item) {
    ++size_;
    Chain& chain = chain_of(item->peer);
    item->next_in_chain = std::move(chain);
    chain = std::move(item);
    return *chain;
  }
  void grow() {
    for (Chain& chain : std::exchange(chains_, std::vector<Chain>(2 * chains_.size()))) {
      while (chain) put(take(chain));
    }
  }

  std::vector<Chain> chains_;
  std::size_t size_ = 0;
};

}  // namespace spillway
