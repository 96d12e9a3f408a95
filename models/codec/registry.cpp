#include "spillway/models/codec/registry.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include "spillway/models/codec/jpeg.hpp"
#include "spillway/models/core/problem.hpp"

namespace spillway::codec {
namespace {

NamedFactories& entries() {
  static NamedFactories all = lossless_kernels();
  return all;
}

std::vector<std::string> entry_names() {
  std::vector<std::string> names;
  for (const auto& [name, factory] : entries()) names.push_back(name);
  return names;
}

}  // namespace

void add_kernel(const std::string& name, KernelFactory factory) {
  if (!fault_in_name(name)) {
    throw std::invalid_argument(fmt::format("there is a codec \"{}\" already", name));
  }
  entries().emplace_back(name, std::move(factory));
}

std::unique_ptr<Kernel> make_kernel(const std::string& name) {
  if (const auto quality = jpeg_quality(name)) return make_jpeg(*quality);
  const auto entry = std::ranges::find(entries(), name, &NamedFactories::value_type::first);
  auto kernel = entry == entries().end() ? nullptr : entry->second();
  if (!kernel) throw std::runtime_error(fmt::format("codec \"{}\" has no kernel", name));
  return kernel;
}

std::vector<std::string> calibrated_codecs() {
  std::vector<std::string> names = entry_names();
  for (const int quality : {1, 10, 20, 30, 40, 50, 60, 70, 80, 90, 95, 100}) {
    names.push_back(jpeg_name(quality));
  }
  return names;
}

std::optional<std::string> fault_in_name(std::string_view name) {
  std::vector<std::string> known = entry_names();
  known.insert(known.begin(), "none");
  if (jpeg_quality(name) || std::ranges::find(known, name) != known.end()) return std::nullopt;
  const std::string hint = did_you_mean(name, known);
  if (!hint.empty()) return fmt::format("no codec \"{}\"{}", name, hint);
  return fmt::format("no codec \"{}\"; there are {} and jpeg-1 to jpeg-100", name,
                     fmt::join(known, ", "));
}

}  // namespace spillway::codec
