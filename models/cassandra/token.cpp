#include "spillway/models/cassandra/token.hpp"

#include <array>
#include <bit>
#include <limits>

namespace spillway::cassandra {
namespace {

// MurmurHash3 x64-128 (Appleby). No library will do, because of Cassandra's quirk in tail_word.
constexpr std::uint64_t c1 = 0x87c37b91114253d5;
constexpr std::uint64_t c2 = 0x4cf5ad432745937f;

std::uint64_t mix_low(std::uint64_t word) {
  return std::rotl(word * c1, 31) * c2;
}

std::uint64_t mix_high(std::uint64_t word) {
  return std::rotl(word * c2, 33) * c1;
}

std::uint64_t avalanche(std::uint64_t hash) {
  hash = (hash ^ (hash >> 33)) * 0xff51afd7ed558ccd;
  hash = (hash ^ (hash >> 33)) * 0xc4ceb9fe1a85ec53;
  return hash ^ (hash >> 33);
}

/// Up to eight bytes from `start`, least significant first, each widened as a `Byte`.
template <class Byte>
std::uint64_t word_at(std::string_view bytes, std::size_t start) {
  std::uint64_t word = 0;
#pragma GCC unroll 8
  for (std::size_t i = 0; i < 8; ++i) {
    if (start + i < bytes.size())
      word ^= static_cast<std::uint64_t>(static_cast<Byte>(bytes[start + i])) << (8 * i);
  }
  return word;
}

constexpr auto block_word = word_at<std::uint8_t>;
/// Java's bytes are signed, and Cassandra's MurmurHash does not mask those after the last block.
constexpr auto tail_word = word_at<std::int8_t>;

}  // namespace

Token token_of(std::string_view key) {
  std::uint64_t low = 0;
  std::uint64_t high = 0;
  std::string_view rest = key;
  for (; rest.size() >= 16; rest.remove_prefix(16)) {
    low = (std::rotl(low ^ mix_low(block_word(rest, 0)), 27) + high) * 5 + 0x52dce729;
    high = (std::rotl(high ^ mix_high(block_word(rest, 8)), 31) + low) * 5 + 0x38495ab5;
  }
  low ^= mix_low(tail_word(rest, 0)) ^ key.size();
  high ^= mix_high(tail_word(rest, 8)) ^ key.size();
  low += high;
  high += low;

  const auto token = static_cast<Token>(avalanche(low) + avalanche(high));
  return token == std::numeric_limits<Token>::min() ? std::numeric_limits<Token>::max() : token;
}

/// Flattened, the loops over a key of known length vanish.
[[gnu::flatten]] Token token_of(std::uint64_t key) {
  std::array<char, 8> big_endian{};
#pragma GCC unroll 8
  for (std::size_t i = 0; i < 8; ++i) big_endian[i] = static_cast<char>(key >> (56 - 8 * i));
  return token_of(std::string_view(big_endian.data(), big_endian.size()));
}

}  // namespace spillway::cassandra
