#include "spillway/sim/engine/host.hpp"

#include <utility>

#include "spillway/sim/engine/disk.hpp"
#include "spillway/sim/engine/processor.hpp"

namespace spillway {

Host::Host(std::size_t index, HostSpec spec, std::unique_ptr<Processor> processor,
           std::unique_ptr<Disk> disk, Meter& cpu_use, const Meter& disk_use)
    : index_(index),
      spec_(std::move(spec)),
      processor_(std::move(processor)),
      disk_(std::move(disk)),
      cpu_use_(cpu_use),
      disk_use_(disk_use) {}

Host::~Host() = default;

void Host::wake(Job& job) {
  processor_->wake(job);
}

void Host::carry_on(Job& job) {
  processor_->carry_on(job);
}

void Host::read(Bytes size, Callback done, Lane lane) {
  if (lane == Lane::background) size = size * disk_use_.background_slowdown();
  if (up_) disk_->submit({size, false, lane, std::move(done)});
}

void Host::write(Bytes size, Callback done, Lane lane) {
  if (lane == Lane::background) size = size * disk_use_.background_slowdown();
  if (up_) disk_->submit({size, true, lane, std::move(done)});
}

void Host::crash(bool silently) {
  if (!std::exchange(up_, false)) return;
  silent_ = silently;
  life_.end();
  processor_->crash();
  disk_->crash();
  crash_listeners_.notify();
}

void Host::recover() {
  silent_ = false;
  if (!std::exchange(up_, true)) recovery_listeners_.notify();
}

void Host::set_side(std::size_t number) {
  if (std::exchange(side_, number) != number) partition_listeners_.notify();
}

void Host::set_speed(double speed) {
  processor_->set_speed(speed);
}

}  // namespace spillway
