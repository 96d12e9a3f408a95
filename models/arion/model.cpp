#include "spillway/models/arion/model.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace spillway::arion {

Rate Regression::predicted_rate(int count, Bytes size, int replication_factor) const {
  return Rate(std::exp(streams * count + log_size * std::log(size.value()) +
                       replication * replication_factor + intercept));
}

Seconds ServiceTime::of(Bytes size, int replication_factor) const {
  if (const auto own = static_cast<std::size_t>(replication_factor - 1);
      own < by_replication.size())
    return by_replication[own].per_message + by_replication[own].per_byte * size;
  return per_message + per_byte * size +
         (per_replica + per_replica_byte * size) * (replication_factor - 1);
}

ServiceTime ServiceTime::operator*(double factor) const {
  ServiceTime product{per_message * factor, per_byte * factor, per_replica * factor,
                      per_replica_byte * factor};
  for (const AtOneFactor& own : by_replication)
    product.by_replication.push_back({own.per_message * factor, own.per_byte * factor});
  return product;
}

double Utilization::highest() const {
  return std::max({stream, partition, ring, host});
}

std::string Utilization::readable_highest() const {
  const char* const whose = highest() == ring        ? "a store's"
                            : highest() == stream    ? "a client's"
                            : highest() == partition ? "a row's"
                                                     : "a client host's";
  return fmt::format("{:.0f}% of {}", 100 * highest(), whose);
}

Utilization Limits::utilization(const Demand& demand, int replication_factor) const {
  const auto share_of = [&](const ServiceTime& time) {
    return demand.rate * time.of(demand.size, replication_factor);
  };
  return {.stream = share_of(stream) / demand.substreams,
          .partition = demand.one_row ? share_of(partition) : 0,
          .ring = share_of(ring)};
}

Utilization Limits::utilization(std::span<const Demand> demands, int replication_factor) const {
  Utilization all;
  for (const Demand& demand : demands) {
    const Utilization one = utilization(demand, replication_factor);
    all.stream = std::max(all.stream, one.stream);
    all.partition = std::max(all.partition, one.partition);
    all.ring += one.ring;
  }
  return all;
}

}  // namespace spillway::arion
