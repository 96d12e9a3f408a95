#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include <boost/intrusive/slist.hpp>

#include "spillway/models/codec/profile.hpp"
#include "spillway/sim/engine/shared.hpp"
#include "spillway/sim/workload/message.hpp"

namespace spillway::storm {

class Spout;
struct Task;

/// One attempt at one source message: the spout's tuple and all that descend from it. An acker's
/// XOR of tuple ids is zero just when `unprocessed` and `unreported` both are.
struct Tree : Shared<Tree>, Listed {
  Task* origin = nullptr;
  Task* acker = nullptr;  ///< Null when there are none.
  Message message;
  Journey critical_path;  ///< Of the tuple that finished last.
  Seconds emitted_at;
  std::optional<Seconds> reached_acker_at;
  std::optional<Seconds> answered_at;  ///< By the acker.
  std::int64_t unprocessed = 0;
  std::int64_t unreported = 0;  ///< Acks on their way to the acker.
  bool damaged = false;         ///< Part of it was destroyed, so it can only time out.
  bool marked = false;          ///< Only while a join or a window looks for repeats.
  Spout* spout = nullptr;       ///< Null once it has handed the message back.

  [[nodiscard]] bool settled() const { return spout == nullptr; }
  /// Tells its spout, if that still cares, that part of it was destroyed.
  void damage();
};

using TreeRef = Ref<Tree>;

/// A tuple's part in one tree.
struct Anchor {
  TreeRef tree;
  Journey journey;
  bool repeated = false;  ///< A later anchor of the same tuple is in the same tree.
};

struct Tuple {
  PooledVector<Anchor> anchors;  ///< Several after a join or a window.
  std::uint64_t key = 0;
  std::size_t sample = 0;  ///< An index into the payload's samples.
  const codec::Profile* payload = nullptr;
  const codec::Encoding* raw = nullptr;
  const codec::Encoding* sent = nullptr;  ///< As it travels on its edge.

  /// Takes the one of the profile's `samples` that the random `bits` pick.
  void carry(const codec::Profile& profile, std::span<const codec::Encoding> samples,
             std::uint64_t bits);
  void mark(Phase phase, Seconds now, const Place& where, const char* what = nullptr);
  /// For a request that it is about to wait for. Null unless it is traced.
  [[nodiscard]] Ref<Detour> begin_detour(Seconds now);
  /// It was destroyed unprocessed.
  void abandon();
};

using Tuples = PooledVector<Tuple>;

/// What one task sends another: a tuple, a mini-batch, or word of a tree to or from its acker.
struct Parcel : Pooled,
                boost::intrusive::slist_base_hook<
                    boost::intrusive::link_mode<boost::intrusive::normal_link>> {
  enum class Kind : std::uint8_t { tuples, ack, fail };

  Parcel(Kind its_kind, Task& receiver, bool leaves_worker)
      : kind(its_kind), remote(leaves_worker), to(&receiver) {}

  Kind kind;
  bool remote;  ///< It leaves its worker.
  bool awaits_codec = false;
  Task* to;
  TreeRef tree;  ///< For an ack or a fail.
  Tuples tuples;
  std::size_t edge = 0;
  std::uint64_t plan = 0;  ///< The number of the codec plan that it was sent under.
  Bytes raw;               ///< Its payload, before the codec.
  Bytes sent;              ///< And after.
  Seconds compress_time;
  Seconds ready_at;  ///< To leave its sender.
  Seconds arrived_at;

  /// In tuples, of which an ack is one.
  [[nodiscard]] std::int64_t length() const { return tuples.empty() ? 1 : std::ssize(tuples); }
  void mark(Phase phase, Seconds now, const Place& where);
  void abandon();
};

/// A parcel stays where it was made, and only passes from one owner to the next.
using OwnedParcel = std::unique_ptr<Parcel>;

/// A queue that owns its parcels.
class Parcels {
 public:
  Parcels() = default;
  Parcels(Parcels&&) = default;
  Parcels& operator=(Parcels&& other) noexcept {
    clear();
    list_.swap(other.list_);
    return *this;
  }
  ~Parcels() { clear(); }

  void push_back(OwnedParcel parcel) { list_.push_back(*parcel.release()); }
  OwnedParcel pop_front() {
    Parcel& first = list_.front();
    list_.pop_front();
    return OwnedParcel(&first);
  }
  void clear() {
    while (!empty()) pop_front();
  }

  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] std::size_t size() const { return list_.size(); }
  [[nodiscard]] Parcel& front() const { return list_.front(); }
  [[nodiscard]] auto begin() const { return list_.begin(); }
  [[nodiscard]] auto end() const { return list_.end(); }

 private:
  mutable boost::intrusive::slist<Parcel, boost::intrusive::cache_last<true>,
                                  boost::intrusive::linear<true>>
      list_;
};

/// Abandons and forgets all the tuples or parcels in `held`.
template <typename Container>
void abandon_all(Container& held) {
  for (auto& item : held) item.abandon();
  held.clear();
}

}  // namespace spillway::storm
