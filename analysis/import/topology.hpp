#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "spillway/analysis/import/draft.hpp"
#include "spillway/io/yaml/yaml.hpp"

namespace spillway {

/// A spout or a bolt, reduced to what Spillway models. What is optional was not in the files.
struct ImportedComponent {
  struct Input {
    std::size_t from = 0;
    std::string stream;
    std::string grouping;
    std::string remark;  ///< What was approximated.
    Location where;
    bool feeds_back = false;
  };
  struct Output {
    std::optional<double> selectivity;
    std::string keys;  ///< As YAML.
  };
  struct Writes {
    std::string table;
    std::string payload;
    std::string keys;
  };

  std::string name;
  Location where;
  bool is_spout = false;
  int parallelism = 1;
  int tasks = 1;
  double heap_mb = 0;  ///< What each executor asks for, if it does.
  std::vector<Input> inputs;
  std::map<std::string, Output> outputs;  ///< The streams that some bolt takes.
  bool compresses = false;
  bool joins = false;
  std::optional<Seconds> window;
  bool reached = false;  ///< From a spout. Nothing else can get a tuple.

  std::optional<Rate> rate;  ///< Of the tuples that it takes in.
  std::optional<Seconds> execute_latency;
  std::optional<Seconds> process_latency;
  bool names_cassandra = false;  ///< In the name of its class.
  std::optional<Writes> writes;
};

struct ImportedTopology {
  struct Hosts {
    int count = 1;
    int slots = 0;
    int cores = 8;
    Bytes memory = gibibytes(16);
  };

  std::string name;
  std::string version;
  std::string version_remark;
  std::optional<Hosts> hosts;
  std::string datacenter;
  std::optional<Bytes> assigned_heap;  ///< The least that Nimbus gave a worker.
  std::map<std::string, Node> config;
  bool config_has_defaults = false;
  std::string file;
  std::vector<ImportedComponent> components;  ///< The spouts, and then the bolts.

  /// What to add to a payload's `size`, so that a codec has something to go by.
  [[nodiscard]] const char* likeness() const;
};

/// Adds one under a name that a scenario allows, with a warning if that is not `id`.
ImportedComponent& add_component(std::vector<ImportedComponent>& components, const std::string& id,
                                 const Location& where, Draft& draft);

/// Marks the components that spouts reach, the streams in use, and the edges that close a cycle.
void walk_from_spouts(std::vector<ImportedComponent>& components);

/// Throws BadInput.
void write_topology(const ImportedTopology& topology, Draft& draft);

/// Writes the hosts and the head of the `storm` section. Only the settings that it knows can reach
/// the scenario, so no secret is copied. Throws BadInput.
void write_storm_settings(const ImportedTopology& topology, Draft& draft);

}  // namespace spillway
