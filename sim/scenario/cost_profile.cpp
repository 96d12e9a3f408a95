
#include <fmt/core.h>

#include "spillway/io/files/file_cache.hpp"
#include "spillway/io/text/limits.hpp"
#include "spillway/io/yaml/forms.hpp"
#include "spillway/sim/scenario/forms.hpp"
#include "spillway/sim/scenario/loading.hpp"
#include "spillway/sim/scenario/settings.hpp"
#include "spillway/sim/scenario/shipped.hpp"
#include "spillway/sim/scenario/upgrade.hpp"

namespace spillway {
namespace {

namespace fs = std::filesystem;

constexpr int longest_chain = 16;

constexpr std::string_view no_profile = "in no profile";

void declare_model_error(Keys& keys, ModelError& error) {
  keys.required("capacity_low", error.capacity_low, "").between(1 / widest_factor, widest_factor);
  keys.required("capacity_high", error.capacity_high, "")
      .between(error.capacity_low, widest_factor);
  error.basis = "not stated";
  keys.optional("basis", error.basis, "");
}

/// A profile and those that it extends, laid over each other.
class Layers {
 public:
  Layers(const Field& field, std::string system, std::string variant)
      : field_(field), system_(std::move(system)), variant_(std::move(variant)) {}

  /// `profile` is a name or a file, or holds the costs itself.
  void add(const Node& profile, int depth = 0) {
    if (depth > longest_chain) throw BadValue("these profiles extend each other in a circle");
    if (profile.is_map()) return add_costs(profile, Node::scalar("default"), depth);
    if (!profile.is_scalar())
      throw BadValue("must be the name or file of a profile, or a section of costs");
    if (profile.text == "none" && depth > 0) return;

    const fs::path file = locate(profile);
    const auto content = cached<read_yaml>(file);
    check_version(*content);
    // A user's file that leaves a cost out does not mean that it is free.
    const bool shipped = file.string().starts_with((data_folder() / folder_).string());
    add_costs(part_for_system(*content), Node::scalar(shipped ? "none" : "default"), depth);
  }

  Node values = Node::map();
  std::map<std::string, CostOrigin> provenance;
  Node fitted_over = Node::map();
  std::optional<ModelError> model_error;

 private:
  [[nodiscard]] fs::path locate(const Node& name) const {
    fs::path of_variant = data_folder() / folder_ / variant_ / (name.text + ".yaml");
    std::error_code error;
    if (fs::exists(of_variant, error)) return of_variant;
    return file_or_shipped(name.text, fs::path(name.where().file).parent_path(), folder_);
  }

  /// One file may hold a section for each system, as `spillway fit` writes it.
  [[nodiscard]] Node part_for_system(const Node& file) const {
    if (file.find("storm") == nullptr && file.find("cassandra") == nullptr) return file;
    for (const Node& item : file.items) {
      const bool section = (item.key == "storm" || item.key == "cassandra") && item.is_map();
      if (section || item.key == "version" || item.key.starts_with("x-")) continue;
      throw BadInput(item.where_key(item.key), "must be inside a `storm` or a `cassandra` section");
    }
    return file.find(system_) != nullptr ? *file.find(system_) : Node::map();
  }

  void add_costs(const Node& profile, const Node& default_base, int depth) {
    if (profile.items.size() > limits::costs)
      throw BadValue(fmt::format("has more costs than the limit of {}", limits::costs));
    const Node* base = profile.find("extends");
    add(base != nullptr ? *base : default_base, depth + 1);
    for (const std::string& key : absorbed_by(profile)) {
      values.erase(key);
      provenance.erase(key);
    }
    if (const auto error = error_of_an_old_fit(profile)) model_error = error;
    for (const Node& item : profile.items) {
      if (item.key == "fitted_over") {
        fitted_over = item;
      } else if (item.key == "model_error") {
        Field entry(field_.reading(), &item, field_.path_of(item.key));
        model_error.emplace();
        Keys::read(entry, [&](Keys& keys) { declare_model_error(keys, *model_error); });
      } else if (item.key != "extends" && item.key != "version" && !item.key.starts_with("x-")) {
        add_cost(item);
      }
    }
  }

  void add_cost(const Node& cost) {
    CostOrigin& from = provenance[cost.key] = {.origin = "assumed", .source = "set by the user"};
    const Node* value = cost.find("value");
    values.set(cost.key, value != nullptr ? *value : cost).key_mark = cost.key_mark;
    if (value == nullptr) return;
    from.source = "not stated";

    Node labels = cost;
    labels.erase("value");
    upgrade_cost(labels);
    Field entry(field_.reading(), &labels, field_.path_of(cost.key));
    Keys::read(entry, [&](Keys& keys) {
      keys.required("origin", from.origin, "",
                    one_word_of({"measured", "fitted", "documented", "assumed"}));
      keys.optional("source", from.source, "");
      keys.optional("within_factor", from.within_factor, "").between(1.0, widest_factor);
      keys.optional("scaled_together", from.scaled_together, "");
    });
  }

  const Field& field_;
  std::string system_;
  fs::path folder_ = "platforms/costs/" + system_;
  std::string variant_;
};

void record_fitted_ranges(const Field& field, const Node& ranges) {
  const auto refusal = [&](const Node& node) {
    return BadInput(node.where("fitted_over"),
                    "give each key its range, as in `streams.a.size: [100B, 1kB]`");
  };
  if (!ranges.is_map()) throw refusal(ranges);
  for (const Node& range : by_key(ranges)) {
    if (!range.is_list() || range.items.size() != 2) throw refusal(range);
    const std::string& low = range.items[0].text;
    const std::string& high = range.items[1].text;
    if (parse_any_quantity(low) > parse_any_quantity(high)) throw refusal(range);
    Loading::of(field).fitted_ranges.push_back({field.path(), range.key, low, high});
  }
}

/// Each cost with its provenance, so that the resolved scenario needs no profile.
Node with_provenance(const Field& field, const Node& costs, Layers& layers) {
  Node resolved = Node::map();
  resolved.set("extends", Node::scalar("none"));
  for (const Node& cost : costs.items) {
    const CostOrigin unlisted{.origin = "assumed", .source = std::string(no_profile)};
    CostOrigin& from = layers.provenance.try_emplace(cost.key, unlisted).first->second;
    Node& entry = resolved.set(cost.key, Node::map());
    entry.set("value", cost);
    entry.set("origin", Node::scalar(from.origin));
    entry.set("source", Node::scalar(from.source));
    if (from.within_factor)
      entry.set("within_factor", Node::scalar(exact_text(*from.within_factor)));
    if (from.scaled_together) entry.set("scaled_together", Node::scalar("true"));
    // What no profile switches on plays no part in the run.
    if (from.source == no_profile && cost.text.find_first_of("123456789") == std::string::npos)
      continue;
    from.key = field.path_of(cost.key);
    from.value = cost.is_scalar() ? cost.text : to_flow_yaml(cost);
    Loading::of(field).scenario.cost_origins.push_back(from);
  }
  if (!layers.fitted_over.items.empty()) resolved.set("fitted_over", layers.fitted_over);
  if (layers.model_error) resolved.set("model_error", as_node(*layers.model_error));
  return resolved;
}

/// Of costs that state none. With no time spent, as under `ideal`, there is nothing to be wrong.
ModelError unstated_error(const Field& field) {
  const auto is_spent = [&](const CostOrigin& cost) {
    return cost.key.starts_with(field.path()) && cost.sets_capacity();
  };
  if (std::ranges::none_of(Loading::of(field).scenario.cost_origins, is_spent))
    return {.basis = "the costs are ideal"};
  return {1 / factor_of_untested_costs, factor_of_untested_costs,
          "assumed, since " + field.path() + " states no `model_error`"};
}

void describe_costs(Field& field, const std::function<void(Keys&)>& declare) {
  field.describe_alternative(
      [](Field& name) { name.describe(Shape::Kind::text, "a shipped profile, a file"); });
  field.describe_alternative([&](Field& inlined) {
    Keys::read(inlined, declare);
    std::vector<Shape>& costs = inlined.shape()->children;
    for (Shape& cost : costs) {
      // A cost may be a section that gives its origin, and its default is the profile's.
      cost = {
          .type = cost.type, .name = cost.name, .help = cost.help, .default_text = "the profile's"};
    }
    costs.insert(costs.begin(),
                 {{.kind = Shape::Kind::text,
                   .type = "profile",
                   .name = "extends",
                   .help = "The profile that gives the costs left out here.",
                   .default_text = "`default`"},
                  {.type = "keys, each with `[LOW, HIGH]`",
                   .name = "fitted_over",
                   .help = "A scenario well outside these ranges gets a warning."},
                  {.type = "`capacity_low`, `capacity_high` and `basis`",
                   .name = "model_error",
                   .help = "In about nine cases of ten, the real capacity lies between "
                           "these multiples of the simulated one.",
                   .default_text = "the profile's"}});
  });
  field.resolved = Node::scalar("default");
}

}  // namespace

bool CostOrigin::sets_capacity() const {
  const std::size_t name = key.find(".costs.");
  const bool is_time = key.find("_cpu", name) != std::string::npos || key.ends_with("_delay");
  return name != std::string::npos && is_time && !key.ends_with("_cv") && is_above_zero();
}

bool CostOrigin::is_above_zero() const {
  return value.find_first_of("0123456789") == 0 && split_unit(value).number > 0;
}

Node as_node(const ModelError& error) {
  Node node = Node::map();
  node.set("capacity_low", Node::scalar(exact_text(error.capacity_low)));
  node.set("capacity_high", Node::scalar(exact_text(error.capacity_high)));
  node.set("basis", Node::scalar(error.basis));
  return node;
}

void read_costs(Field& field, const std::string& system, const std::string& variant,
                const std::function<void(Keys&)>& declare) {
  if (field.shape() != nullptr) return describe_costs(field, declare);

  Layers layers(field, system, variant);
  layers.add(field.given() ? field.node() : Node::scalar("default"));
  record_fitted_ranges(field, layers.fitted_over);

  const Location place = field.reading().locate(field.path());
  layers.values.file = std::make_shared<std::string>(place.file);
  layers.values.mark = {place.line, place.column};
  Field costs(field.reading(), &layers.values, field.path());
  Keys::read(costs, declare);
  field.resolved = with_provenance(field, costs.resolved, layers);
  Loading::of(field).scenario.model_errors[system] =
      layers.model_error.value_or(unstated_error(field));
}

void warn_outside_fitted_ranges(Loading& loading, const Node& resolved) {
  constexpr double leeway = 2;
  for (const Loading::FittedRange& range : loading.fitted_ranges) {
    const Node* node = find_key(resolved, range.key);
    if (node == nullptr || node->text.find_first_of("0123456789") != 0) continue;
    const double load = range.key.ends_with(".rate") ? loading.scenario.load : 1;
    const double value = parse_any_quantity(node->text) * load;
    if (value * leeway >= parse_any_quantity(range.low) &&
        value <= parse_any_quantity(range.high) * leeway)
      continue;
    loading.warn(range.key, fmt::format("{} is well outside the {} to {} that {} was fitted over",
                                        load == 1 ? node->text : readable(Rate(value)), range.low,
                                        range.high, range.costs));
  }
}

}  // namespace spillway
