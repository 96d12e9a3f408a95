#include "spillway/sim/engine/lifetime.hpp"

namespace spillway {

void Lifetime::add_slot() {
  // Never destroyed, since a token may be read at any time.
  static auto& all = *new std::vector<LifeToken::Slot>(1);
  all.front().next_unused = static_cast<std::uint32_t>(all.size());
  all.emplace_back();
  LifeToken::slots = all.data();
}

void Listeners::add(Callback listener) {
  if (notifying_ == 0 && listeners_.size() == listeners_.capacity()) {
    std::erase_if(listeners_, [](const auto& old) { return old->cancelled(); });
  }
  listeners_.push_back(std::make_unique<Callback>(std::move(listener)));
}

void Listeners::notify() {
  ++notifying_;
  // NOLINTNEXTLINE(modernize-loop-convert): a listener may add others.
  for (std::size_t i = 0, count = listeners_.size(); i < count; ++i) (*listeners_[i])();
  --notifying_;
}

}  // namespace spillway
