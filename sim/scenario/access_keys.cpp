#include <cmath>
#include <numeric>

#include <fmt/core.h>

#include "spillway/sim/scenario/sections.hpp"

namespace spillway {
namespace {

constexpr std::array operation_names{"write", "read", "delete"};
/// Three thirds may be written as 33.3% each.
constexpr double rounding_of_shares = 0.002;

void declare_shares(Keys& keys, Access& access) {
  access.shares = {};
  for (std::size_t i = 0; i < operation_names.size(); ++i) {
    keys.optional(operation_names[i], access.shares[i], "Its share of the requests.", fraction);
  }
  const double sum = std::reduce(access.shares.begin(), access.shares.end());
  if (std::abs(sum - 1) <= rounding_of_shares) {
    for (double& share : access.shares) share /= sum;
    return;
  }
  access.set_only(Operation::write);
  if (keys.field().given() && keys.field().reading().sound(keys.field().path())) {
    keys.error("", fmt::format("the shares add up to {:g}%, and must make 100%", 100 * sum));
  }
}

void one_operation(Field& field, Access& access) {
  Operation operation = access.operation_at(0);
  one_of_enum<Operation>(operation_names)(field, operation);
  access.set_only(operation);
}

void operations(Field& field, Access& access) {
  if (!field.given() && field.shape() == nullptr) return one_operation(field, access);
  either(one_operation, section(declare_shares))(field, access);
}

}  // namespace

void declare_operation(Keys& keys, Access& access) {
  keys.optional("operation", access,
                "What each request does, or shares, as in `{read: 50%, write: 46%, delete: 4%}`.",
                operations)
      .by_default("`write`");
}

void declare_access(Keys& keys, Access& access) {
  keys.optional("rows", access.rows,
                "The rows that one read returns, or that one write holds as a batch to one "
                "partition.")
      .between(1, 1'000'000)
      .resolved_only_if_given();
  keys.optional("read_rows", access.read_rows,
                "The rows that one read returns, in a mix whose writes hold another number.")
      .between(1, 1'000'000)
      .by_default("`rows`");
  keys.optional("within", access.within, "Reads ask only for rows this recent.")
      .positive()
      .by_default("any age")
      .resolved_only_if_given();
  keys.optional("consistency", access.consistency, "The consistency level.", consistency_level)
      .by_default("the ring's");
  if (!keys.field().reading().sound(keys.field().path_of("operation"))) return;

  if (keys.given("rows") && access.share_of(Operation::remove) == 1) {
    keys.error("rows", "goes with reads and writes; a delete removes one row");
  }
  for (const char* key : {"read_rows", "within"}) {
    if (keys.given(key) && !access.reads()) keys.error(key, "goes with reads");
  }
  if (access.consistency == cassandra::Consistency::any && access.reads()) {
    keys.error("consistency", "cannot be ANY for reads");
  }
}

}  // namespace spillway
