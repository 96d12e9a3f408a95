#include "spillway/analysis/import/import.hpp"

#include <algorithm>

#include "spillway/analysis/import/flux_file.hpp"
#include "spillway/analysis/import/ring_files.hpp"
#include "spillway/analysis/import/storm_ui.hpp"
#include "spillway/analysis/import/stress.hpp"
#include "spillway/io/json/exported.hpp"
#include "spillway/io/text/limits.hpp"
#include "spillway/io/text/text.hpp"

namespace spillway {
namespace {

/// Sorts files by their content, and makes a scenario of whichever systems they describe.
class Importer {
 public:
  Importer(const ImportFiles& files, ImportOptions options) : options_(std::move(options)) {
    std::vector<Problem> problems;
    for (const std::filesystem::path& file : files) {
      try {
        read(file);
      } catch (const BadInput& faults) {
        problems.insert(problems.end(), faults.problems().begin(), faults.problems().end());
      }
      if (std::ranges::count(names_, file.filename().string()) == 0)
        names_.push_back(file.filename());
    }
    if (!problems.empty()) throw BadInput(std::move(problems));
  }

  Import finish_storm() { return finish_without(file_of_ring_, "a ring"); }
  Import finish_ring() { return finish_without(file_of_storm_, "a topology"); }

  Import finish() {
    std::optional<ImportedTopology> topology = read_topology();
    std::optional<ImportedRing> ring;
    if (!file_of_ring_.empty()) {
      ring_.interval = interval();
      ring = ring_in(ring_, draft_);
    }
    if (!topology && !ring) throw BadInput({}, "no file describes a topology or a ring");
    draft_.begin("Imported from " + joined(names_, ", ") + ".",
                 topology ? topology->name : ring->name);
    if (topology && ring) {
      choose_writers(*topology, *ring, draft_);
      if (!ring_.cluster.nodes.empty()) topology->datacenter = first_datacenter();
    }
    if (topology) write_topology(*topology, draft_);
    if (ring) write_ring(ring_, *ring, draft_);
    return draft_.finish();
  }

 private:
  Import finish_without(const std::string& stray_file, const std::string& system) {
    if (stray_file.empty()) return finish();
    throw BadInput(
        {.file = stray_file},
        "describes " + system + "; give the files of both systems to `spillway import pipeline`");
  }

  void read(const std::filesystem::path& file) {
    if (file.extension() == ".properties" && options_.properties.empty()) {
      options_.properties = file;
      return;
    }
    const std::string text = read_text(file, limits::log_file);
    const std::string_view start = trimmed(text);
    if (start.starts_with('{') && trimmed(start.substr(1)).starts_with('"') &&
        read_json(text, file))
      return;
    if (ring_.add_output(text, file, draft_)) {
      file_of_ring_ = file;
    } else if (looks_like_stress(text)) {
      throw BadInput({.file = file},
                     "is the output of cassandra-stress; give it to `spillway fit --observed`");
    } else if (is_flux(text)) {
      if (!flux_.empty()) throw BadInput({.file = file}, "is a second Flux topology; import one");
      file_of_storm_ = flux_ = file;
    } else {
      ring_.settings.add(parse_yaml(text, file), draft_);
      file_of_ring_ = file;
    }
  }

  /// False for other JSON, which may be a cassandra.yaml or a Flux file.
  bool read_json(const std::string& text, const std::string& file) {
    const Tree document = parse_exported_json(text, file);
    if (ui_.add(document, file)) {
      has_ui_ = true;
      file_of_storm_ = file;
    } else if (read_table_stats(document, file, ring_.stats)) {
      file_of_ring_ = file;
    } else {
      return false;
    }
    return true;
  }

  /// By its lines, since its `${…}` may keep it from parsing.
  static bool is_flux(std::string_view text) {
    return std::ranges::any_of(split(text, '\n'), [](std::string_view line) {
      return line.starts_with("spouts:") || line.starts_with("includes:") ||
             line.starts_with("topologySource:");
    });
  }

  std::optional<ImportedTopology> read_topology() {
    if (!has_ui_) {
      if (flux_.empty()) return std::nullopt;
      return flux_topology(flux_, options_.properties, draft_);
    }
    ImportedTopology running = measured_topology(ui_, draft_);
    if (flux_.empty()) return running;
    // The UI tells what is running, and Flux only adds what the bolts' classes do.
    for (const ImportedComponent& written :
         flux_topology(flux_, options_.properties, draft_).components) {
      const auto same =
          std::ranges::find(running.components, written.name, &ImportedComponent::name);
      if (same == running.components.end()) continue;
      same->window = written.window;
      same->joins = written.joins;
      same->names_cassandra = written.names_cassandra;
    }
    return running;
  }

  [[nodiscard]] std::optional<Seconds> interval() const {
    if (options_.interval || ring_.node.uptimes.empty()) return options_.interval;
    const auto [first, last] = std::ranges::minmax(ring_.node.uptimes);
    return last > first ? std::optional(last - first) : std::nullopt;
  }

  [[nodiscard]] std::string first_datacenter() const {
    const auto datacenter = [](const auto& entry) { return entry.second.datacenter; };
    return datacenter(*std::ranges::min_element(ring_.cluster.nodes, {}, datacenter));
  }

  ImportOptions options_;
  Draft draft_;
  std::vector<std::string> names_;
  StormUi ui_;
  bool has_ui_ = false;
  std::filesystem::path flux_;
  RingFiles ring_;
  std::string file_of_storm_;
  std::string file_of_ring_;
};

}  // namespace

Import import_flux(const std::filesystem::path& file, const std::filesystem::path& properties) {
  Draft draft;
  const ImportedTopology topology = flux_topology(file, properties, draft);
  draft.begin("Imported from the Flux topology " + file.filename().string() + ".", topology.name);
  write_topology(topology, draft);
  return draft.finish();
}

Import import_storm(const ImportFiles& files) {
  return Importer(files, {}).finish_storm();
}

Import import_cassandra(const ImportFiles& files, const ImportOptions& options) {
  return Importer(files, options).finish_ring();
}

Import import_pipeline(const ImportFiles& files, const ImportOptions& options) {
  return Importer(files, options).finish();
}

}  // namespace spillway
