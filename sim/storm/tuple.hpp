#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "spillway/models/codec/profile.hpp"
#include "spillway/sim/engine/shared.hpp"
#include "spillway/sim/storm/owned_queue.hpp"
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
  /// Random bits that decide what is derived from it, so that a replay derives the same.
  std::uint64_t contents = 0;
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
struct Parcel : Queued {
  enum class Kind : std::uint8_t { tuples, ack, fail };

  Parcel(Kind its_kind, Task& receiver, bool leaves_worker)
      : kind(its_kind), remote(leaves_worker), to(&receiver) {}

  // What each queue looks at comes first, to share a line of the cache.
  Kind kind;
  bool remote;  ///< It leaves its worker.
  bool awaits_codec = false;
  std::int32_t length = 1;  ///< In tuples, of which an ack is one.
  Task* to;
  Bytes raw;   ///< Its payload, before the codec.
  Bytes sent;  ///< And after.
  Seconds arrived_at;
  TreeRef tree;  ///< For an ack or a fail.

  Tuples tuples;
  std::size_t edge = 0;
  std::uint64_t plan = 0;  ///< The number of the codec plan that it was sent under.
  Seconds compress_time;
  Seconds ready_at;  ///< To leave its sender.

  void mark(Phase phase, Seconds now, const Place& where);
  void abandon();
};

using OwnedParcel = std::unique_ptr<Parcel>;
using Parcels = OwnedQueue<Parcel>;

/// Abandons and forgets all the tuples or parcels in `held`.
template <typename Container>
void abandon_all(Container& held) {
  for (auto& item : held) item.abandon();
  held.clear();
}

}  // namespace spillway::storm
