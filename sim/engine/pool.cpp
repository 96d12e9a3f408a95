#include "spillway/sim/engine/pool.hpp"

#include <algorithm>

namespace spillway {

[[gnu::noinline]] Pool::Block* Pool::new_blocks(std::size_t size) {
  constexpr std::size_t slab_size = 8192;
  const std::size_t stride = std::max<std::size_t>(units_in(size), 1) * alignment;
  const std::size_t count = slab_size / stride;
  auto* slab = static_cast<std::byte*>(::operator new(count* stride));
  Block* first = nullptr;
  for (std::size_t i = count; i-- > 0;) first = new (slab + i * stride) Block{first};
  return first;
}

}  // namespace spillway
