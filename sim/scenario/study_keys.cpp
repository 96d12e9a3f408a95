#include <algorithm>
#include <cmath>
#include <filesystem>

#include "spillway/io/text/text.hpp"
#include "spillway/io/text/values.hpp"
#include "spillway/sim/scenario/loading.hpp"
#include "spillway/sim/scenario/sections.hpp"

namespace spillway {
namespace {

/// These values become settings, whose paths start from the current folder, not the scenario's.
void rebase_paths(Node& value) {
  for (Node& item : value.items) rebase_paths(item);
  const auto beside = std::filesystem::path(value.where().file).parent_path() / value.text;
  std::error_code error;
  if (beside.has_extension() && is_regular_file(beside, error)) value.text = beside;
}

std::vector<std::string> values_in(Node node) {
  rebase_paths(node);
  if (node.kind == Node::Kind::null) return {};
  std::vector<std::string> values;
  for (const Node& item : node.is_list() ? std::span(node.items) : std::span(&node, 1))
    values.push_back(item.is_scalar() ? item.text : to_flow_yaml(item));
  return values;
}

auto keys_with(const std::string& what) {
  return [=](Field& field, std::vector<Varied>& all) {
    field.describe(Shape::Kind::any, "keys, each with " + what);
    if (!field.given()) return;
    if (!field.is_map()) throw BadValue("must be scenario keys, each with " + what);
    for (const Node& item : field.node().items) {
      all.push_back({item.key, values_in(item), item.where(field.path_of(item.key))});
    }
  };
}

void load_levels(Field& field, Varied& load) {
  field.describe(Shape::Kind::any, "multiple, a range or a list");
  if (field.given()) load = {load.name, values_in(field.node()), field.node().where(field.path())};
}

/// It may also be the name of a rack alone.
void hosts_to_lose(Field& field, std::string& name) {
  if (field.given() && field.node().is_scalar() &&
      std::ranges::count(Loading::of(field).scenario.platform.hosts, field.text(),
                         &HostSpec::rack) > 0) {
    return plain(field, name);
  }
  host_group(field, name);
}

void confidence_or_none(Field& field, PlanSpec& plan) {
  std::optional<double>& confidence = plan.confidence;
  if (field.given() && lower_case(field.text()) == "none") return confidence.reset();
  fraction(field, confidence.value());
  field.describe(Shape::Kind::text, "fraction from 50% to 99.9%, or `none`");
  if (*confidence < 0.5 || *confidence > 0.9991)
    throw BadValue("must be from 50% to 99.9% or `none`, not " + field.text());
}

void monthly_growth(Field& field, PlanSpec& plan) {
  field.describe(Shape::Kind::text, "growth, as in `5%/month` or `80%/year`");
  if (!field.given()) return;
  const auto [percent, unit] = split_unit(field.text());
  if (percent <= 0 || (unit != "%/month" && unit != "%/year"))
    throw BadValue(in_quotes(field.text()) + " is no growth; write it like 5%/month or 80%/year");
  plan.growth = std::pow(1 + percent / 100, unit == "%/year" ? 1.0 / 12 : 1) - 1;
}

}  // namespace

void declare_plan(Keys& keys, PlanSpec& plan) {
  keys.optional("load", plan.load, "The load to plan for. `2x..4x` gives a plan for each level.",
                load_levels)
      .by_default("`1x`");
  keys.optional(
      "survive", plan.survive,
      "What is lost when the warm-up ends, both by a crash and silently: a host, one host of a "
      "group, all of a `GROUP/RACK`, or a `RACK` of every group.",
      one_or_list_of(hosts_to_lose));
  keys.optional("recovery", plan.recovery, "How long after that loss the `slo` applies again.")
      .by_default("`5min` if Storm loses a host, else `0s`");
  keys.optional("horizon", plan.horizon,
                "For how long the winner must last at the planned load. `0s` asks only about the "
                "run itself.");
  keys.optional("choose", plan.choose, "The settings to choose among.",
                keys_with("a list or a range"));
  keys.optional("keep", plan.keep,
                "Settings, or whole sections such as `storm`, to which the plan makes no free "
                "change.",
                one_or_list_of());
  keys.optional("growth", plan,
                "How fast the load grows. The plan then says in which month each limit is reached.",
                monthly_growth);
  keys.optional("confidence", plan,
                "The share of draws from the ranges of the costs and of `uncertain` in which the "
                "winner must pass. `none` asks only about the scenario's own values.",
                confidence_or_none)
      .by_default("`90%`");
}

void declare_sweep(Keys& keys, SweepSpec& sweep) {
  keys.optional("vary", sweep.vary, "The settings to cross.", keys_with("a list or a range"));
  keys.optional("seeds", sweep.seeds, "Runs of each point, with seeds counted from `seed`.")
      .at_least(1);
  keys.optional("baseline", sweep.baseline, "The settings that the others are compared with.",
                keys_with("one value"));
  keys.optional("timeout", sweep.timeout, "The wall time after which a run is stopped.").positive();
}

}  // namespace spillway
