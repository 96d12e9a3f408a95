#include "spillway/models/core/random.hpp"

#include <algorithm>

#include <xxhash.h>

namespace spillway {

std::uint64_t hash_text(std::string_view text) {
  return XXH3_64bits(text.data(), text.size());
}

std::uint64_t RandomStream::below(std::uint64_t count) {
  if (count == 1) return 0;
  return std::min(static_cast<std::uint64_t>(fraction() * static_cast<double>(count)), count - 1);
}

}  // namespace spillway
