#include "spillway/models/disco/policies.hpp"

#include <map>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "spillway/models/disco/built_in.hpp"

namespace spillway::disco {
namespace {

using namespace compression;

/// The baselines: one order at the start, and none after.
class StandingOrder : public Controller {
 public:
  StandingOrder(Choice choice, std::string reason)
      : choice_(std::move(choice)), reason_(std::move(reason)) {}

  Response start() override {
    return {.orders = {{.choice = choice_}},
            .decisions = {
                {.controller = "disco",
                 .action = "choose",
                 .reason = reason_,
                 .inputs = {{"codec", choice_.codec}, {"above_bytes", choice_.above.value()}}}}};
  }
  Response on_report(const Report& /*report*/) override { return {}; }

 private:
  Choice choice_;
  std::string reason_;
};

std::unique_ptr<Controller> make_fixed(const Settings& /*settings*/, const Topology& topology) {
  return std::make_unique<StandingOrder>(Choice{.codec = topology.codec},
                                         fmt::format("{} is fixed for the run", topology.codec));
}

std::unique_ptr<Controller> make_threshold(const Settings& settings, const Topology& /*topology*/) {
  const auto& [codec, above] = settings.threshold;
  return std::make_unique<StandingOrder>(
      settings.threshold, fmt::format("{} for every tuple above {}", codec, readable(above)));
}

std::map<std::string, ControllerFactory>& factories() {
  static std::map<std::string, ControllerFactory> by_name = {{"adaptive", make_adaptive},
                                                             {"fixed", make_fixed},
                                                             {"paper", make_paper},
                                                             {"threshold", make_threshold}};
  return by_name;
}

}  // namespace

std::vector<std::string> policy_names() {
  std::vector<std::string> names;
  for (const auto& [name, factory] : factories()) names.push_back(name);
  return names;
}

void add_policy(const std::string& name, ControllerFactory factory) {
  if (!factories().emplace(name, std::move(factory)).second) {
    throw std::invalid_argument(fmt::format("there is a policy \"{}\" already", name));
  }
}

std::unique_ptr<Controller> make_controller(Settings settings, const Topology& topology) {
  std::erase(settings.codecs, "none");
  settings.codecs.insert(settings.codecs.begin(), "none");
  auto controller = factories().at(settings.policy)(settings, topology);
  if (!controller) {
    throw std::runtime_error(fmt::format("policy \"{}\" made no controller", settings.policy));
  }
  return controller;
}

}  // namespace spillway::disco
