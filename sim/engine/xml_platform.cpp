#include "spillway/sim/scenario/xml_platform.hpp"

#include <algorithm>
#include <charconv>
#include <stdexcept>

#include <fmt/core.h>
#include <simgrid/s4u/Disk.hpp>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Host.hpp>
#include <simgrid/s4u/Link.hpp>

#include "spillway/io/files/files.hpp"
#include "spillway/io/json/fields.hpp"
#include "spillway/io/process/child_process.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/models/core/problem.hpp"
#include "spillway/sim/engine/hardware.hpp"
#include "spillway/sim/scenario/xml_files.hpp"

namespace spillway {
namespace {

/// What the child process that loaded the file says of a host.
struct XmlHost : HostSpec {};

void declare(Fields& fields, XmlHost& host) {
  fields.add("name", host.name, "");
  fields.add("group", host.group, "");
  fields.add("cores", host.cores, "");
  fields.add("speed", host.speed, "");
  fields.add("read", host.disk.read, "");
  fields.add("write", host.disk.write, "");
}

/// Where `needle` first stands in the file; the file alone if it does not.
Location find_in(const std::filesystem::path& file, const std::string& needle) {
  const std::string text = read_file(file);
  const std::size_t found = text.find(needle);
  if (found == std::string::npos) return {.file = file};
  const auto before = std::string_view(text).substr(0, found);
  return {.file = file, .line = 1 + static_cast<int>(std::ranges::count(before, '\n'))};
}

/// Turns SimGrid's last words into a problem, without its clock and source file.
BadInput refusal(const std::filesystem::path& file, const std::string& words) {
  std::string_view cause = std::string_view(words).substr(0, words.find('\n'));
  for (const std::string_view level : {"/CRITICAL] ", "/ERROR] "}) {
    const std::size_t found = cause.rfind(level);
    if (found != std::string_view::npos) cause.remove_prefix(found + level.size());
  }
  Location where{.file = file};
  // As in "Parse error at FILE:12: cause".
  for (std::size_t colon = cause.find(':');
       cause.starts_with("Parse error at ") && colon != std::string_view::npos;
       colon = cause.find(':', colon + 1)) {
    const auto [end, error] = std::from_chars(cause.begin() + colon + 1, cause.end(), where.line);
    if (error == std::errc() && end != cause.end() && *end == ':') {
      return {where, std::string(trimmed({end + 1, cause.end()}))};
    }
  }
  // Otherwise point at the first element that it names.
  where.line = 0;
  for (std::string_view name : words_of(cause)) {
    constexpr std::string_view marks = "'\"`()[]<>,.:;!?";
    name.remove_prefix(std::min(name.find_first_not_of(marks), name.size()));
    name = name.substr(0, name.find_last_not_of(marks) + 1);
    if (where.line == 0) where = find_in(file, fmt::format("id=\"{}\"", name));
  }
  return {where, std::string(cause)};
}

/// "node-3.example.org" gives "node", and so does "node 3".
std::string group_in(std::string name) {
  name = name.substr(0, name.find('.'));
  name.erase(name.find_last_not_of("0123456789") + 1);
  if (name.ends_with('-') || name.ends_with('_')) name.pop_back();
  return std::string(trimmed(name));
}

XmlHost describe(const s4u::Host& host) {
  if (host.get_speed() <= 0 || host.get_core_count() < 1) {
    throw std::runtime_error(fmt::format("host '{}' has no speed or no cores", host.get_name()));
  }
  const char* group = host.get_property("group");
  XmlHost description{
      {.name = host.get_name(),
       .group = group != nullptr ? std::string(trimmed(group)) : group_in(host.get_name()),
       .cores = host.get_core_count(),
       .speed = host.get_speed() / reference_speed}};
  if (const auto disks = host.get_disks(); !disks.empty()) {
    description.disk.read = Bandwidth(disks.front()->get_read_bandwidth());
    description.disk.write = Bandwidth(disks.front()->get_write_bandwidth());
  }
  return description;
}

std::string describe_hosts(const std::filesystem::path& file) {
  const s4u::Engine& simgrid = start_simgrid();
  simgrid.load_platform(file);
  for (const s4u::Link* link : simgrid.get_all_links()) {
    if (link->get_bandwidth() > 0) continue;
    throw std::runtime_error(fmt::format("link '{}' has no bandwidth", link->get_name()));
  }
  std::vector<XmlHost> hosts;
  for (const s4u::Host* host : simgrid.get_all_hosts()) hosts.push_back(describe(*host));
  return to_json(hosts);
}

void check_route(s4u::Host* from, s4u::Host* to) {
  std::vector<s4u::Link*> links;
  double latency = 0;
  from->route_to(to, links, &latency);
  if (!links.empty() || latency > 0) return;
  throw std::runtime_error(
      fmt::format("no route from host '{}' to '{}'", from->get_name(), to->get_name()));
}

}  // namespace

Platform read_xml_platform(const std::filesystem::path& file) {
  // SimGrid would turn hosts and links off behind the models' backs.
  for (const auto& [name, value] : xml_markup(file)) {
    const std::string& outage = name == "kind" ? value : name;
    if (outage != "state_file" && outage != "HOST_AVAIL" && outage != "LINK_AVAIL") continue;
    throw BadInput(find_in(file, outage), outage + " is not supported; give outages as events");
  }

  const ChildOutcome outcome = in_child_process([&] { return describe_hosts(file); });
  if (!outcome.succeeded) throw refusal(file, outcome.text);

  Platform platform{.xml = std::filesystem::absolute(file)};
  for (const XmlHost& host : from_json<std::vector<XmlHost>>(outcome.text))
    platform.hosts.push_back(host);
  if (platform.hosts.empty()) throw BadInput({.file = file}, "has no hosts");
  // SimGrid sorts names as text, which would put node-10 before node-2.
  std::ranges::stable_sort(platform.hosts, {}, [](const HostSpec& spec) {
    return std::pair(spec.group, spec.name.size());
  });
  return platform;
}

void check_xml_routes(const Platform& platform, const std::vector<std::string>& hosts) {
  const ChildOutcome outcome = in_child_process([&] {
    const s4u::Engine& simgrid = start_simgrid();
    simgrid.load_platform(platform.xml);
    simgrid.seal_platform();
    for (const std::string& from : hosts) {
      for (const std::string& to : hosts) {
        if (from != to) check_route(simgrid.host_by_name(from), simgrid.host_by_name(to));
      }
    }
    return std::string();
  });
  if (!outcome.succeeded) throw refusal(platform.xml, outcome.text);
}

}  // namespace spillway
