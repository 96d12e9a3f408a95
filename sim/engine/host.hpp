#pragma once

#include <memory>
#include <utility>

#include "spillway/sim/engine/job.hpp"
#include "spillway/sim/engine/meter.hpp"
#include "spillway/sim/scenario/platform.hpp"

namespace spillway {

class Disk;

/// A machine. Work given to it calls back later, never from inside the call. A crash destroys the
/// callbacks of all unfinished work without calling them, and so does giving work to a dead host.
class Host {
 public:
  Host(std::size_t index, HostSpec spec, std::unique_ptr<Processor> processor,
       std::unique_ptr<Disk> disk, Meter& cpu_use);
  ~Host();

  /// Its place in the platform's list of hosts.
  [[nodiscard]] std::size_t index() const { return index_; }
  [[nodiscard]] const HostSpec& spec() const { return spec_; }
  [[nodiscard]] const std::string& name() const { return spec_.name; }

  /// Wakes a thread to do `work`, stated on the reference core. Threads compete for the cores.
  template <class Done>
  void compute(Seconds work, Done done, Lane lane = Lane::traffic) {
    if (up_) wake(*new JobThen<Done>(slowed(work, lane), lane, std::move(done)));
  }
  /// Gives the same thread more work, so that it keeps its core for the rest of its slice. Call it
  /// only from inside the `done` of that thread's last work, and at most once there.
  template <class Done>
  void keep_computing(Seconds work, Done done) {
    if (up_) carry_on(*new JobThen<Done>(work, Lane::traffic, std::move(done)));
  }
  /// One sequential read. A reader who asks for only so much `at_a_time` waits out the disk's
  /// latency for each piece, and makes as many requests.
  void read(Bytes size, Callback done, Lane lane = Lane::traffic,
            Bytes at_a_time = Bytes::infinite());
  void write(Bytes size, Callback done, Lane lane = Lane::traffic);

  [[nodiscard]] Meter& cpu_use() const { return cpu_use_; }
  /// Null if its disk has no limit on requests.
  [[nodiscard]] Meter* iops_use() const;
  /// With the limits that it has now, which an event may have changed.
  [[nodiscard]] const DiskSpec& disk() const;

  [[nodiscard]] bool up() const { return up_; }
  /// Ends at each crash, before the listeners hear of it.
  [[nodiscard]] const Lifetime& life() const { return life_; }
  void on_crash(Callback listener) { crash_listeners_.add(std::move(listener)); }
  void on_recovery(Callback listener) { recovery_listeners_.add(std::move(listener)); }

  /// Whether it is down without having reset its connections, so that peers must time out.
  [[nodiscard]] bool silent() const { return silent_; }

  /// Its side of a network partition: 0 is that of all the hosts that are not isolated. What is
  /// sent between sides waits, as TCP's retries do, and arrives once they are joined again.
  [[nodiscard]] std::size_t side() const { return side_; }
  [[nodiscard]] bool parted_from(const Host& other) const { return side_ != other.side_; }
  /// Hears each change of this host's side.
  void on_partition(Callback listener) { partition_listeners_.add(std::move(listener)); }

  void crash(bool silently = false);
  void recover();
  void set_side(std::size_t number);
  void set_speed(double speed);
  void set_disk(const DiskSpec& disk);

 private:
  friend class Engine;

  [[nodiscard]] Seconds slowed(Seconds work, Lane lane) const {
    return lane == Lane::background ? work * cpu_use_.background_slowdown() : work;
  }
  void wake(Job& job);
  void carry_on(Job& job);

  // What each message needs comes first, to share a line of the cache.
  std::size_t index_;
  std::unique_ptr<Processor> processor_;
  Meter& cpu_use_;
  bool up_ = true;
  bool silent_ = false;
  std::size_t side_ = 0;
  Lifetime life_;

  HostSpec spec_;
  std::unique_ptr<Disk> disk_;
  Listeners crash_listeners_;
  Listeners recovery_listeners_;
  Listeners partition_listeners_;
};

}  // namespace spillway
