#include "spillway/sim/scenario/arion_model_file.hpp"

#include <cmath>

#include <fmt/core.h>

#include "spillway/io/files/files.hpp"
#include "spillway/io/files/output_folder.hpp"
#include "spillway/io/yaml/forms.hpp"
#include "spillway/sim/scenario/shipped.hpp"

namespace spillway {
namespace {

constexpr std::string_view model_heading =
    "# A capacity model, written by `spillway arion train`.\n";

void declare_regression(Keys& keys, arion::Regression& regression) {
  constexpr double largest = 100;  // Eq. 1 gives a logarithm.
  keys.required("streams", regression.streams, "θ1 of Eq. 1.").between(-largest, largest);
  keys.required("log_size", regression.log_size, "θ2.").between(-largest, largest);
  keys.required("replication", regression.replication, "θ3.").between(-largest, largest);
  keys.required("intercept", regression.intercept, "ε.").between(-largest, largest);
  keys.optional("sigma", regression.sigma, "σ of Eq. 2.").positive();
}

void declare_at_one_factor(Keys& keys, arion::ServiceTime::AtOneFactor& time) {
  keys.required("per_message", time.per_message, "");
  keys.required("per_byte", time.per_byte, "");
}

void declare_service_time(Keys& keys, arion::ServiceTime& time) {
  keys.optional("per_message", time.per_message, "");
  keys.optional("per_byte", time.per_byte, "");
  keys.optional("per_replica", time.per_replica, "");
  keys.optional("per_replica_byte", time.per_replica_byte, "");
  keys.optional("by_replication", time.by_replication, "", list_of(section(declare_at_one_factor)));
}

void declare_limits(Keys& keys, arion::Limits& limits) {
  keys.required("stream", limits.stream, "One client.", section(declare_service_time));
  keys.required("partition", limits.partition, "One row.", section(declare_service_time));
  keys.required("ring", limits.ring, "The whole store.", section(declare_service_time));
}

void declare_host_limits(Keys& keys, arion::HostLimits& hosts) {
  const auto time = section(declare_service_time);
  keys.required("client", hosts.client, "One client host.", time);
  keys.required("replica", hosts.replica, "A row's least busy replica.", time);
  keys.required("coordinator", hosts.coordinator, "A row's busiest replica.", time);
  keys.required("clients", hosts.clients, "The client hosts in training.").positive();
  keys.required("nodes", hosts.nodes, "The store's hosts in training.").positive();
}

Node node_of(Seconds time) {
  return Node::scalar(fmt::format("{:.3f}us", time.value() * 1e6));
}

Node node_of(SecondsPerByte time) {
  return Node::scalar(fmt::format("{:.3f}ns/B", time.value() * 1e9));
}

Node node_of(const arion::ServiceTime& time) {
  Node node = Node::map();
  node.set("per_message", node_of(time.per_message));
  node.set("per_byte", node_of(time.per_byte));
  node.set("per_replica", node_of(time.per_replica));
  node.set("per_replica_byte", node_of(time.per_replica_byte));
  Node factors = Node::list();
  for (const auto& [per_message, per_byte] : time.by_replication) {
    Node& own = factors.items.emplace_back(Node::map());
    own.set("per_message", node_of(per_message));
    own.set("per_byte", node_of(per_byte));
  }
  if (!factors.items.empty()) node.set("by_replication", factors);
  return node;
}

}  // namespace

std::filesystem::path find_arion_model(const std::string& name,
                                       const std::filesystem::path& beside) {
  return file_or_shipped(name, beside, "platforms/arion");
}

arion::Model read_arion_model(const std::filesystem::path& file) {
  return parse_arion_model(read_yaml_text(file), file);
}

arion::Model parse_arion_model(const std::string& text, const std::filesystem::path& file) {
  arion::Model model;
  std::string trained_on;
  read_document(parse_yaml(text, file), [&](Keys& keys) {
    keys.format_version();
    keys.optional("trained_on", trained_on, "Where its runs came from.");
    keys.required("regression", model.regression, "For `paper`.", section(declare_regression));
    keys.optional("limits", model.limits, "For `adaptive`.", section(declare_limits));
    keys.optional("hosts", model.hosts, "More for `adaptive`.", section(declare_host_limits));
  });
  return model;
}

void check_may_write_arion_model(const std::filesystem::path& file) {
  check_replaceable(file, model_heading);
}

void write_arion_model(const std::filesystem::path& file, const arion::Model& model,
                       const std::string& trained_on) {
  check_may_write_arion_model(file);
  write_atomically(file, arion_model_text(model, trained_on));
}

std::string arion_model_text(const arion::Model& model, const std::string& trained_on) {
  const arion::Regression& fit = model.regression;
  Node root = Node::map();
  root.set("version", Node::scalar("1"));
  root.set("trained_on", Node::scalar(trained_on));
  Node& regression = root.set("regression", Node::map());
  for (const auto& [name, value] : {std::pair{"streams", fit.streams},
                                    {"log_size", fit.log_size},
                                    {"replication", fit.replication},
                                    {"intercept", fit.intercept}}) {
    regression.set(name, Node::scalar(exact_text(std::round(value * 1e5) / 1e5)));
  }
  regression.set("sigma", Node::scalar(fmt::format("{:.4g}", fit.sigma)));
  if (model.limits) {
    Node& limits = root.set("limits", Node::map());
    limits.set("stream", node_of(model.limits->stream));
    limits.set("partition", node_of(model.limits->partition));
    limits.set("ring", node_of(model.limits->ring));
  }
  if (model.hosts) {
    Node& hosts = root.set("hosts", Node::map());
    hosts.set("client", node_of(model.hosts->client));
    hosts.set("replica", node_of(model.hosts->replica));
    hosts.set("coordinator", node_of(model.hosts->coordinator));
    hosts.set("clients", Node::scalar(std::to_string(model.hosts->clients)));
    hosts.set("nodes", Node::scalar(std::to_string(model.hosts->nodes)));
  }
  return std::string(model_heading) + to_yaml(root);
}

}  // namespace spillway
