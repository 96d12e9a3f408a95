#include "spillway/models/cassandra/quorum.hpp"

#include <numeric>

namespace spillway::cassandra {
namespace {

int majority(int copies) {
  return copies / 2 + 1;
}

}  // namespace

Quorum::Quorum(Consistency level, std::span<const int> copies, std::size_t local) {
  using enum Consistency;
  const int total = std::reduce(copies.begin(), copies.end());
  missing_ = level == two ? 2 : level == three ? 3 : 1;
  if (level == quorum) missing_ = majority(total);
  if (level == local_quorum) missing_ = majority(copies[local]);
  if (level == all) missing_ = total;
  if (level == local_one || level == local_quorum) {
    missing_in_.resize(copies.size());
    missing_in_[local] = missing_;
  } else if (level == each_quorum) {
    for (const int count : copies) missing_in_.push_back(count == 0 ? 0 : majority(count));
    missing_ = std::reduce(missing_in_.begin(), missing_in_.end());
  }
}

void Quorum::add_pending(std::size_t datacenter) {
  if (!missing_in_.empty()) {
    if (missing_in_[datacenter] == 0) return;
    ++missing_in_[datacenter];
  }
  ++missing_;
}

bool Quorum::count(std::size_t datacenter) {
  if (met()) return false;
  if (!missing_in_.empty()) {
    if (missing_in_[datacenter] == 0) return false;
    --missing_in_[datacenter];
  }
  --missing_;
  return true;
}

}  // namespace spillway::cassandra
