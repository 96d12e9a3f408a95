#include "spillway/io/process/plugins.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <dlfcn.h>
#include <fmt/core.h>

#include "spillway/models/codec/registry.hpp"
#include "spillway/models/control/registry.hpp"
#include "spillway/models/core/problem.hpp"
#include "spillway/models/disco/policies.hpp"
#include "spillway/models/plugin/plugin.hpp"

namespace spillway::plugin {
namespace {

std::vector<std::filesystem::path> libraries;

/// Names become YAML keys and parts of dotted paths.
const std::string& checked(const std::string& name) {
  if (name.empty() || name[0] < 'a' || name[0] > 'z' ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") != std::string::npos) {
    throw std::invalid_argument(fmt::format(
        "\"{}\" cannot be a name: use a lower-case letter, then those, digits, - or _", name));
  }
  return name;
}

class ThisProgram : public Registry {
 public:
  void add_codec(const std::string& name, codec::KernelFactory factory) override {
    codec::add_kernel(checked(name), std::move(factory));
  }
  void add_policy(const std::string& name, compression::ControllerFactory factory) override {
    disco::add_policy(checked(name), std::move(factory));
  }
  void add_controller(const std::string& name, control::ControllerFactory factory) override {
    std::vector<control::AddedController>& added = control::added_controllers();
    if (std::ranges::count(added, name, &control::AddedController::name) > 0) {
      throw std::invalid_argument(fmt::format("there is a controller \"{}\" already", name));
    }
    added.push_back({checked(name), std::move(factory)});
  }
};

template <class Function>
Function* entry_point(void* handle, const char* name) {
  void* symbol = dlsym(handle, name);
  if (symbol == nullptr) throw std::runtime_error("it has no SPILLWAY_PLUGIN block");
  return reinterpret_cast<Function*>(symbol);
}

void open_and_register(const std::filesystem::path& library) {
  void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) throw std::runtime_error(dlerror());
  const int version = entry_point<int()>(handle, "spillway_plugin_version")();
  if (version != interface_version) {
    throw std::runtime_error(
        fmt::format("it was built for plugin interface {}, and this is {}; rebuild it "
                    "against this release's headers",
                    version, interface_version));
  }
  ThisProgram registry;
  entry_point<void(Registry&)>(handle, "spillway_plugin_register")(registry);
}

}  // namespace

void load(const std::filesystem::path& library) {
  // Made absolute, or dlopen would search the system's folders for a bare name.
  std::error_code error;
  const std::filesystem::path file = std::filesystem::canonical(library, error);
  try {
    if (error) throw std::runtime_error(error.message());
    if (std::ranges::find(libraries, file) != libraries.end()) return;
    open_and_register(file);
  } catch (const std::exception& fault) {
    throw BadInput({.file = library}, fmt::format("cannot load the plugin: {}", fault.what()));
  }
  libraries.push_back(file);
}

const std::vector<std::filesystem::path>& loaded() {
  return libraries;
}

}  // namespace spillway::plugin
