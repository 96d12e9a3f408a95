#include "spillway/sim/scenario/shipped.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "spillway/io/text/text.hpp"
#include "spillway/io/text/values.hpp"
#include "spillway/io/yaml/yaml.hpp"
#include "spillway/models/core/problem.hpp"

namespace spillway {
namespace {

namespace fs = std::filesystem;

bool is_file(const fs::path& path) {
  std::error_code error;
  return fs::exists(path, error) && !fs::is_directory(path, error);
}

fs::path find_data_folder() {
  std::error_code error;
  const fs::path program = fs::read_symlink("/proc/self/exe", error);
  for (fs::path above = program; above.has_relative_path();) {
    above = above.parent_path();
    for (const fs::path& folder : {above / "share/spillway", above}) {
      if (fs::is_directory(folder / "platforms/hardware", error)) return folder;
    }
  }
  return program.parent_path().parent_path() / "share/spillway";
}

/// Up to the last full stop of the first comment line that has one.
std::string description_in(std::string_view yaml) {
  std::string comment;
  for (const std::string_view line : split(yaml, '\n')) {
    if (!line.starts_with("# ")) break;
    comment += std::string(line.substr(2)) + " ";
    if (line.ends_with('?')) break;
    if (const std::size_t stop = comment.rfind(". "); stop != std::string::npos)
      return comment.substr(0, stop + 1);
  }
  return std::string(trimmed(comment));
}

}  // namespace

const fs::path& data_folder() {
  static const fs::path folder = find_data_folder();
  return folder;
}

std::vector<std::string> shipped_names(const fs::path& folder) {
  const fs::path root = data_folder() / folder;
  std::vector<std::string> names;
  std::error_code error;
  for (const auto& entry : fs::recursive_directory_iterator(root, error)) {
    if (entry.path().extension() != ".yaml") continue;
    names.push_back(entry.path().lexically_relative(root).replace_extension());
  }
  std::ranges::sort(names, {}, [](const std::string& name) {
    return std::pair(fs::path(name).parent_path(), name);
  });
  return names;
}

std::vector<ShippedFile> shipped_files(const fs::path& folder) {
  std::vector<ShippedFile> files;
  for (const std::string& name : shipped_names(folder)) {
    const fs::path path = data_folder() / folder / (name + ".yaml");
    files.push_back({name, path, description_in(read_yaml_text(path))});
  }
  return files;
}

fs::path file_or_shipped(const std::string& name, const fs::path& beside, const fs::path& folder) {
  fs::path own = (beside / name).lexically_normal();
  if (is_file(own)) return own;
  fs::path shipped = data_folder() / folder / (name + ".yaml");
  if (is_file(shipped)) return shipped;

  const std::vector<std::string> names = shipped_names(folder);
  std::string hint = did_you_mean(name, names);
  for (const char* extension : {".yml", ".yaml"}) {
    if (is_file(own.string() + extension))
      hint = fmt::format("; did you mean {}?", in_quotes(name + extension));
  }
  if (hint.empty() && own.has_extension()) {
    throw BadValue(fmt::format("there is no file \"{}\"", own.string()));
  }
  if (hint.empty())
    hint = names.size() > 8 ? "; see `spillway list`" : " (" + joined(names, ", ") + ")";
  throw BadValue(fmt::format("{} is neither a file nor a shipped name{}", in_quotes(name), hint));
}

}  // namespace spillway
