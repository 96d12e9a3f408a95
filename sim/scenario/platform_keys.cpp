#include <algorithm>

#include <fmt/core.h>

#include "spillway/io/files/file_cache.hpp"
#include "spillway/io/text/limits.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/sim/scenario/loading.hpp"
#include "spillway/sim/scenario/sections.hpp"
#include "spillway/sim/scenario/shipped.hpp"
#include "spillway/sim/scenario/xml_files.hpp"
#include "spillway/sim/scenario/xml_platform.hpp"

namespace spillway {
namespace {

struct Group {
  std::string name;
  int count = 1;
  HostSpec host;
  std::vector<std::string> racks{"rack1"};
};

/// A price is a currency sign, if any, and then an amount for a period.
std::size_t start_of_amount(std::string_view text) {
  return std::min(text.find_first_of("0123456789.+-"), text.size());
}

double price_by_the_hour(std::string_view text) {
  const auto refusal = [&] {
    return BadValue(in_quotes(text) + " is not a price; write it like 0.40/h or 290/month");
  };
  const std::string_view amount = text.substr(start_of_amount(text));
  if (amount.empty()) throw refusal();
  const auto [number, unit] = split_unit(amount);
  if (number == 0 && unit.empty()) return 0;
  if (number < 0 || number > 1e15 || !unit.starts_with('/')) throw refusal();
  const std::string period = lower_case(trimmed(unit.substr(1)));
  if (period == "h" || period == "hr") return number;
  if (period == "month" || period == "mo") return number / hours_a_month;
  if (period == "year" || period == "yr") return number / (12 * hours_a_month);
  try {
    return number * (3600 / parse<Seconds>("1" + period).value());
  } catch (const BadValue&) {
    throw refusal();
  }
}

void hourly_price(Field& field, Group& group) {
  if (field.given()) {
    const std::string& text = field.text();
    group.host.price_per_hour = price_by_the_hour(text);
    group.host.currency = trimmed(std::string_view(text).substr(0, start_of_amount(text)));
  }
  field.resolved = Node::scalar(group.host.currency + exact_text(group.host.price_per_hour) + "/h");
  field.describe(Shape::Kind::text, "price");
}

/// A count N stands for rack1 to rackN.
void rack_count(Field& field, std::vector<std::string>& racks) {
  field.describe(Shape::Kind::integer, "integer");
  if (!field.given()) return;
  int count = 0;
  plain(field, count);
  if (count < 1 || count > limits::hosts) {
    throw BadValue(fmt::format("must be from 1 to {}, not {}", limits::hosts, count));
  }
  racks.clear();
  for (int i = 1; i <= count; ++i) racks.push_back(fmt::format("rack{}", i));
}

void declare_disk(Keys& keys, DiskSpec& disk) {
  keys.optional("read", disk.read, "Sequential read speed.").positive();
  keys.optional("write", disk.write, "Sequential write speed.").positive();
  keys.optional("size", disk.size, "Capacity.").positive();
  keys.optional("latency", disk.latency, "The wait before each read or write starts.");
}

void declare_group(Keys& keys, Group& group) {
  HostSpec& host = group.host;
  keys.required("count", group.count, "Hosts, named GROUP-0, GROUP-1 and so on.")
      .between(1, limits::hosts);
  keys.optional("type", host.type,
                "An instance type from a catalogue, which gives `cores`, `memory`, `nic`, `disk` "
                "and `price`.")
      .not_empty()
      .resolved_only_if_given();
  keys.required("cores", host.cores, "Cores of each host.").between(1, 4096);
  keys.required("nic", host.nic, "The network card's speed, each way.").positive();
  if (Shape* described = keys.field().shape()) {
    // The schema must accept a group that leaves these two to its type.
    for (Shape& key : std::span(described->children).last(2)) {
      key.required = false;
      key.default_text = "the `type`'s; required without one";
    }
  }
  keys.optional("speed", host.speed, "Of each core; costs are stated for a core of speed 1.")
      .positive();
  keys.optional("memory", host.memory, "Memory of each host.").positive();
  keys.optional("disk", host.disk, "The disk of each host.", section(declare_disk));
  keys.optional("racks", group.racks, "How many, or their names. Hosts are dealt to them in turn.",
                either(rack_count, list_of()))
      .not_empty();
  keys.optional("datacenter", host.datacenter, "Where the hosts are.").not_empty();
  keys.optional("price", group,
                "What one host costs, as in `0.40/h` or `$290/month`. A month is 730 hours.",
                hourly_price);
}

void read_group(Field& field, Group& group, const std::filesystem::path& catalogue) {
  const Node* type = field.is_map() ? field.node().find("type") : nullptr;
  if (type == nullptr || !type->is_scalar()) return section(declare_group)(field, group);
  Node filled;
  const Field name(field.reading(), type, field.path_of("type"));
  if (!name.attempt([&] { filled = with_instance_type(field.node(), catalogue); }))
    return field.reading().distrust(field.path_of("count"));
  Field typed(field.reading(), &filled, field.path());
  section(declare_group)(typed, group);
  field.resolved = std::move(typed.resolved);
}

void add_hosts(const Group& group, std::vector<HostSpec>& hosts) {
  const auto count = static_cast<std::size_t>(group.count);
  for (std::size_t i = 0; i < count; ++i) {
    HostSpec& host = hosts.emplace_back(group.host);
    host.name = fmt::format("{}-{}", group.name, i);
    host.group = group.name;
    if (!group.racks.empty()) host.rack = group.racks[i % group.racks.size()];
  }
}

std::string too_many_hosts() {
  return "has more hosts than the limit of " + readable_count(limits::hosts);
}

void declare_link(Keys& keys, WideAreaLink& link) {
  keys.required("latency", link.latency, "One way, on top of the platform's own.");
  keys.required("bandwidth", link.bandwidth, "Each way, shared by all hosts.").positive();
}

void declare_platform(Keys& keys, Platform& platform) {
  std::vector<Group> groups;
  platform.latency = microseconds(50);
  keys.optional("latency", platform.latency, "One way, from host to host.");
  std::filesystem::path catalogue;
  keys.optional("catalogue", catalogue, "A file of your own instance types, for a group's `type`.",
                input_file);
  keys.required("groups", groups, "Sets of identical hosts.",
                named([&](Field& field, Group& group) { read_group(field, group, catalogue); }))
      .not_empty();
  keys.optional("between_datacenters", platform.between_datacenters,
                "The link that joins each pair of datacenters.", section(declare_link));

  for (const Group& group : groups) {
    if (std::ssize(platform.hosts) + group.count > limits::hosts) {
      platform.hosts.clear();
      return keys.error("groups", too_many_hosts());
    }
    add_hosts(group, platform.hosts);
  }
  std::set<std::string_view> host_names;
  for (const HostSpec& host : platform.hosts) host_names.insert(host.name);
  for (const Group& group : groups) {
    if (host_names.contains(group.name))
      keys.error("groups." + group.name, "is also the name of a host");
  }
}

Node read_platform_file(const std::filesystem::path& file) {
  Node platform = read_yaml(file);
  check_version(platform);
  platform.erase("version");
  return platform;
}

void read_xml(Field& field, Platform& platform) {
  const std::filesystem::path file = Loading::of(field).depend_on(field.file_path());
  platform = *cached<read_xml_platform>(field.file_path());
  const auto others = cached<files_named_in_xml>(file);
  for (const auto& [name, other] : *others) Loading::of(field).depend_on(other);
  field.resolved = Node::scalar(file);
  if (std::ssize(platform.hosts) <= limits::hosts) return;
  platform.hosts.clear();
  throw BadValue(too_many_hosts());
}

}  // namespace

std::vector<const HostSpec*> Platform::hosts_in(const std::vector<std::string>& names) const {
  std::vector<const HostSpec*> found;
  for (const HostSpec& host : hosts) {
    const std::string rack = host.group + "/" + host.rack;
    const auto matches = [&](const std::string& name) {
      return name == host.name || (!host.added && (name == host.group || name == rack));
    };
    if (std::ranges::any_of(names, matches)) found.push_back(&host);
  }
  return found;
}

void check_routes(Loading& loading) {
  const Platform& platform = loading.scenario.platform;
  if (platform.xml.empty()) return;
  std::set<std::string> hosts;
  for (const std::string& group : loading.groups_in_use) {
    for (const HostSpec* host : platform.hosts_in({group})) hosts.insert(host->name);
  }
  const std::vector<std::string> names(hosts.begin(), hosts.end());

  // SimGrid is asked in a new process, which is too slow for each point of a sweep.
  thread_local std::string last_passed;
  const std::string question = file_stamp(platform.xml) + joined(names, "\n");
  try {
    if (question != last_passed) check_xml_routes(platform, names);
    last_passed = question;
  } catch (const BadInput& faults) {
    for (const Problem& problem : faults.problems()) loading.error("platform", problem.text());
  }
}

void inline_platform(Node& platform) {
  if (!platform.is_scalar() || names_xml(platform.text)) return;
  const std::filesystem::path holder = platform.where().file;
  Node content = *cached<read_platform_file>(
      file_or_shipped(platform.text, holder.parent_path(), "platforms/hardware"));
  content.key = platform.key;
  platform = std::move(content);
}

void read_platform(Field& field, Platform& platform) {
  const auto from_file = [](Field& name, Platform& result) {
    name.describe(Shape::Kind::text, "a shipped name, a YAML file, a SimGrid XML file");
    if (!name.given()) return;
    if (names_xml(name.node().text)) return read_xml(name, result);
    Node content = name.node();
    inline_platform(content);
    Field inlined(name.reading(), &content, name.path());
    section(declare_platform)(inlined, result);
    name.resolved = std::move(inlined.resolved);
  };
  either(from_file, section(declare_platform))(field, platform);
}

}  // namespace spillway
