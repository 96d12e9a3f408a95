#include "spillway/sim/scenario/catalogue.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "spillway/io/files/file_cache.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/sim/scenario/sections.hpp"
#include "spillway/sim/scenario/settings.hpp"
#include "spillway/sim/scenario/shipped.hpp"

namespace spillway {
namespace {

struct Catalogue {
  Node types;
  Node families;
  std::vector<VolumeType> volumes;
  std::string price_basis;
};

/// A type's own keys are checked as those of the group that uses it.
void instance_types(Field& field, Node& types) {
  if (!field.given()) return;
  if (!field.is_map() || !std::ranges::all_of(field.node().items, &Node::is_map))
    throw BadValue("must name each type, as in `big: {cores: 16, nic: 10Gbps, price: 500/month}`");
  types = field.node();
}

void declare_volume_type(Keys& keys, VolumeType& volume) {
  std::string source;
  keys.optional("source", source, "Where the figures come from.");
  keys.optional("latency", volume.latency, "Of a read.");
  volume.write_latency = volume.latency;
  keys.optional("write_latency", volume.write_latency, "Of a write.");
  keys.optional("largest_request", volume.largest_request, "More counts as several requests.");
  keys.optional("largest_size", volume.largest_size, "Of one volume.").positive();
  keys.required("iops", volume.iops, "What every volume has.").positive();
  keys.optional("iops_per_gib", volume.iops_per_gib, "What its size brings, if that is more.");
  volume.most_iops = volume.iops;
  keys.optional("most_iops", volume.most_iops, "What no volume passes.").at_least(volume.iops);
  keys.required("throughput", volume.throughput, "What every volume has.").positive();
  volume.most_throughput = volume.throughput;
  keys.optional("most_throughput", volume.most_throughput, "What can be bought.")
      .at_least(volume.throughput);
  keys.optional("price_per_gib", volume.price_per_gib, "Of its size.", hourly_price);
  keys.optional("price_per_iops", volume.price_per_iops,
                "Of each further request a second. Without it, none can be bought.", hourly_price);
  keys.optional("price_per_mib_per_s", volume.price_per_mib_per_s, "Of further throughput.",
                hourly_price);
}

Catalogue read_catalogue(const std::filesystem::path& file) {
  Catalogue catalogue;
  read_document(read_yaml(file), [&](Keys& keys) {
    keys.format_version();
    keys.optional("price_basis", catalogue.price_basis, "A sentence that a plan's bill shows.");
    keys.optional("types", catalogue.types, "", instance_types);
    keys.optional("families", catalogue.families, "", instance_types);
    keys.optional("volumes", catalogue.volumes, "", named(section(declare_volume_type)));
  });
  return catalogue;
}

std::vector<std::filesystem::path> catalogue_files(const std::filesystem::path& own) {
  std::vector files{own, data_folder() / "platforms/instances.yaml"};
  std::erase(files, std::filesystem::path());
  return files;
}

/// Replaces each list in a family's row by its item for one size.
Node values_of_size(Node row, std::size_t size, std::size_t sizes) {
  if (row.is_list()) {
    if (row.items.size() != sizes)
      throw BadInput(row.where(row.key), "must have one value for each of `sizes`");
    row.items[size].key = row.key;
    return row.items[size];
  }
  for (Node& item : row.items) item = values_of_size(std::move(item), size, sizes);
  return row;
}

void add_times_cores(Node& type, const Node& per_core, double cores) {
  for (Node item : per_core.items) {
    if (item.is_map()) {
      Node* part = type.find(item.key);
      add_times_cores(part != nullptr ? *part : type.set(item.key, Node::map()), item, cores);
      continue;
    }
    const std::string text = item.text;
    const std::size_t start = start_of_amount(text);
    const auto [number, unit] = split_unit(std::string_view(text).substr(start));
    item.text = fmt::format("{}{:.8g}{}", text.substr(0, start), number * cores, unit);
    type.set(item.key, item);
  }
}

/// The type at one place in a family's `sizes`.
Node type_in_family(const Node& family, std::size_t size, std::size_t sizes) {
  Node type = values_of_size(family, size, sizes);
  type.erase("sizes");
  const Node* cores = type.find("cores");
  if (cores == nullptr || family.find("per_core") == nullptr) return type;
  const auto count = parse<double>(cores->text);
  const Node per_core = *type.find("per_core");
  type.erase("per_core");
  add_times_cores(type, per_core, count);
  return type;
}

/// With the basis of its price.
std::pair<Node, std::string> find_instance_type(const std::string& name,
                                                const std::filesystem::path& own) {
  std::vector<std::string> known;
  for (const std::filesystem::path& file : catalogue_files(own)) {
    const auto catalogue = cached<read_catalogue>(file);
    if (const Node* type = catalogue->types.find(name)) return {*type, catalogue->price_basis};
    for (const Node& type : catalogue->types.items) known.push_back(type.key);
    for (const Node& family : catalogue->families.items) {
      const Node* sizes = family.find("sizes");
      if (sizes == nullptr || !name.starts_with(family.key + ".")) continue;
      for (std::size_t i = 0; i < sizes->items.size(); ++i) {
        if (known.emplace_back(family.key + "." + sizes->items[i].text) == name)
          return {type_in_family(family, i, sizes->items.size()), catalogue->price_basis};
      }
    }
  }
  const std::string hint = did_you_mean(name, known);
  throw BadValue("no instance type " + in_quotes(name) +
                 (hint.empty() ? "; platforms/instances.yaml lists them." : hint) +
                 " To add a type, list it in a file that `platform.catalogue` names");
}

/// What comes from `--set` or `plan.choose` has no line.
bool is_in_a_file(const Node& node) {
  return node.mark.line > 0;
}

void fill_from_type(Node& section, const Node& type, bool replaces_the_file) {
  for (const Node& given : type.items) {
    Node* own = section.find(given.key);
    if (own != nullptr && own->is_map() && given.is_map()) {
      fill_from_type(*own, given, replaces_the_file);
    } else if (own == nullptr || (replaces_the_file && is_in_a_file(*own))) {
      section.set(given.key, given);
    }
  }
}

/// Keeps the figures of a volume and of a local disk from being mixed into one disk.
void choose_disk(Node& group, Node& type, bool replaces_the_file) {
  Node* own = group.find("disk");
  const Node* given = type.find("disk");
  if (own == nullptr || given == nullptr || !own->is_map()) return;
  const bool takes_a_volume = given->find("type") != nullptr;
  const Node* kind = own->find("type");
  // Today's volume moves to another type that takes one, and yields to a local disk.
  const bool moves = kind != nullptr && kind->text != local_disk && takes_a_volume;
  const auto stays_behind = [&](const Node& item) {
    return is_in_a_file(item) && (!takes_a_volume || item.key != "size");
  };
  if (replaces_the_file && !moves && (takes_a_volume || kind != nullptr))
    std::erase_if(own->items, stays_behind);
  if (takes_a_volume && own->find("size") != nullptr) type.find("disk")->erase("size");
  if (own->find("type") == nullptr) return;
  if (takes_a_volume && own->find("size") == nullptr && given->find("size") != nullptr)
    own->set("size", *given->find("size"));
  if (takes_a_volume || own->find("type")->text != local_disk) type.erase("disk");
}

Price price_in(const Node& section) {
  Node row = Node::map();
  if (const Node* given = section.find("price")) row.set("price", *given);
  Price price;
  read_document(row, [&](Keys& keys) { keys.optional("price", price, "", hourly_price); });
  return price;
}

/// Carries over what the file says of `todays` type: that its disk is a volume, and how its price
/// stands to the list's.
void carry_over(Node& group, const Node& todays, Node& chosen) {
  const Node* volume = find_key(todays, "disk.type");
  if (Node* disk = group.find("disk");
      volume != nullptr && disk != nullptr && disk->is_map() && disk->find("type") == nullptr)
    disk->set("type", *volume);
  const Node* own = group.find("price");
  const double listed = price_in(todays).amount;
  if (own == nullptr || !is_in_a_file(*own) || listed == 0) return;
  const Price paid = price_in(group);
  const double scaled = paid.amount * price_in(chosen).amount / listed;
  chosen.set("price", Node::scalar(paid.currency + exact_text(scaled) + "/h"));
}

}  // namespace

VolumeType find_volume_type(const std::string& name, const std::filesystem::path& own) {
  std::vector<std::string> known;
  for (const std::filesystem::path& file : catalogue_files(own)) {
    const auto catalogue = cached<read_catalogue>(file);
    for (const VolumeType& volume : catalogue->volumes) {
      if (known.emplace_back(volume.name) == name) return volume;
    }
  }
  throw BadValue(
      fmt::format("no volume type {}; use {} or {}, or list it under `volumes` in a file that "
                  "`platform.catalogue` names",
                  in_quotes(name), joined(known, ", "), local_disk));
}

std::string basis_of_price(const std::string& type, double per_hour,
                           const std::filesystem::path& own) {
  const auto [listed, basis] = find_instance_type(type, own);
  return std::abs(price_in(listed).amount - per_hour) <= 1e-6 * per_hour ? basis : "";
}

TypedGroup with_instance_type(Node group, const std::filesystem::path& own) {
  const Node name = *group.find("type");
  Node type = find_instance_type(name.text, own).first;
  const Node network = type.find("network") != nullptr ? *type.find("network") : Node();
  type.erase("network");
  type.erase("source");
  // A plan that tries other types must not keep the cores and price of today's hosts.
  const bool replaces_the_file = !is_in_a_file(name) && name.text != name.replaced;
  if (replaces_the_file && !name.replaced.empty())
    carry_over(group, find_instance_type(name.replaced, own).first, type);
  choose_disk(group, type, replaces_the_file);
  fill_from_type(group, type, replaces_the_file);
  return {std::move(group), network};
}

}  // namespace spillway
