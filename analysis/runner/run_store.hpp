#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "spillway/analysis/runner/runner.hpp"
#include "spillway/sim/run/summary.hpp"

namespace spillway {

/// Outcomes on disk, one file a run. Each is written atomically and named by what determines it, so
/// any number of processes can share a store, and a killed one loses only its runs in flight.
class RunStore {
 public:
  explicit RunStore(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// A hash of a scenario's fingerprint, the seed, this build of Spillway, its plugins and its
  /// outside controllers.
  [[nodiscard]] static std::string id_of(std::string_view fingerprint, std::uint64_t seed);

  /// Nothing if the run is not there, or its file is damaged or of another format.
  [[nodiscard]] std::optional<Finished<Summary>> find(const std::string& id) const;
  [[nodiscard]] bool has_result(const std::string& id) const;
  void save(const std::string& id, const Finished<Summary>& run) const;
  /// Forgets a run, so that an old failure is not taken for the outcome of a new attempt.
  void erase(const std::string& id) const;

  /// How many runs it holds, of any study.
  [[nodiscard]] std::size_t size() const;

 private:
  [[nodiscard]] std::filesystem::path file_of(const std::string& id) const;

  std::filesystem::path folder_;
};

}  // namespace spillway
