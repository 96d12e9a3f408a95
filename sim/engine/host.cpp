#include "spillway/sim/engine/host.hpp"

#include <utility>

#include "spillway/sim/engine/disk.hpp"
#include "spillway/sim/engine/processor.hpp"

namespace spillway {

Host::Host(std::size_t index, HostSpec spec, std::unique_ptr<Processor> processor,
           std::unique_ptr<Disk> disk, Meter& cpu_use)
    : index_(index),
      processor_(std::move(processor)),
      cpu_use_(cpu_use),
      spec_(std::move(spec)),
      disk_(std::move(disk)) {}

Host::~Host() = default;

void Host::wake(Job& job) {
  processor_->wake(job);
}

void Host::carry_on(Job& job) {
  processor_->carry_on(job);
}

void Host::read(Bytes size, Callback done, Lane lane, Bytes at_a_time) {
  if (up_) disk_->submit({size, false, lane, std::move(done), at_a_time});
}

void Host::write(Bytes size, Callback done, Lane lane) {
  if (up_) disk_->submit({size, true, lane, std::move(done)});
}

Meter* Host::iops_use() const {
  return disk_->request_use();
}

const DiskSpec& Host::disk() const {
  return disk_->spec();
}

void Host::set_disk(const DiskSpec& disk) {
  disk_->set_spec(disk);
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
