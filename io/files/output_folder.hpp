#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

namespace spillway {

/// For a lone `--out` file, which is ours if it starts with `signature`. Throws BadInput if another
/// file is there or the folder cannot be written, so that a long job fails at its start.
void check_replaceable(const std::filesystem::path& file, std::string_view signature);

/// Throws BadInput unless `document` and `parts` are files that one `write_all` wrote together. A
/// folder that has lost its `.spillway/` is taken on trust.
void check_whole(const std::filesystem::path& folder, const std::string& document,
                 const std::vector<std::string>& parts = {});

/// The folder of `--out`. It replaces only files that Spillway wrote and nobody has changed since,
/// which it knows by the hashes that it keeps in `.spillway/`. Every failure is a BadInput.
class OutputFolder {
 public:
  using File = std::pair<std::string, std::string>;  ///< Its name and its content.

  /// Makes the folder, and checks that files of these names can be written, so that a long job
  /// fails at its start and not at its end.
  explicit OutputFolder(std::filesystem::path path, std::vector<std::string> names = {});

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  void write(const std::string& name, std::string content) const;
  /// Writes one result, whose main document is the last of `files`. It replaces nothing until all
  /// are safely on disk, so a full disk leaves the earlier result whole. That result's other files
  /// go, and so do any of the constructor's `names` that are not written.
  void write_all(const std::vector<File>& files) const;

 private:
  /// The hash of the file of that name, or nothing if there is none. Throws if it is not ours.
  std::string hash_if_ours(const std::string& name) const;
  [[nodiscard]] std::vector<std::string> leftovers_beside(const std::vector<File>& files) const;

  std::filesystem::path path_;
  std::vector<std::string> names_;
};

}  // namespace spillway
