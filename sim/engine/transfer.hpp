#pragma once

#include <memory>
#include <utility>

#include "spillway/sim/engine/host.hpp"

namespace spillway {

/// A message between two hosts, as the Network holds it. It rings when it is delivered.
class Transfer : public Alarm, public Pooled {
 public:
  void abandon() final { delete this; }

 protected:
  Transfer(Bytes size, const Host& from, const Host& to, Seconds delay)
      : unsent_(size), delay_(delay), sender_(from.life().token()), receiver_(to.life().token()) {}

  [[nodiscard]] bool lost() const { return !sender_.alive() || !receiver_.alive(); }

 private:
  friend class Network;

  void arrive(Clock& clock, Seconds time) { clock.set(*this, time + delay_); }

  Bytes unsent_;
  Seconds delay_;  ///< From its arrival to its delivery.
  LifeToken sender_;
  LifeToken receiver_;
};

template <class Delivered>
class TransferThen final : public Transfer {
 public:
  TransferThen(Bytes size, const Host& from, const Host& to, Delivered&& delivered,
               Seconds delay = {})
      : Transfer(size, from, to, delay), delivered_(std::move(delivered)) {}

  void ring() override {
    const std::unique_ptr<TransferThen> arrived(this);
    if (!lost()) delivered_();
  }

 private:
  Delivered delivered_;
};

}  // namespace spillway
