#include "spillway/io/files/output_folder.hpp"

#include <algorithm>
#include <exception>
#include <fstream>
#include <map>
#include <random>

#include <fmt/core.h>
#include <unistd.h>

#include "spillway/io/files/file_cache.hpp"
#include "spillway/io/files/files.hpp"
#include "spillway/models/core/problem.hpp"

namespace spillway {
namespace {

namespace fs = std::filesystem;

constexpr const char* records = ".spillway";

/// A place inside the folder where files wait to be moved. It goes, with whatever is left in it.
class Staging {
 public:
  explicit Staging(const fs::path& folder)
      : path_(folder / records / fmt::format("{:x}.tmp", std::random_device()())) {}
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
    // After a failure the folder of records goes too, unless it holds any.
    if (std::uncaught_exceptions() > 0) fs::remove(path_.parent_path(), ignored);
  }

  /// An error names `destination`, which is what the user asked for.
  void hold(const std::string& name, std::string_view content, const fs::path& destination) const {
    try {
      write_atomically(path_ / name, content);
    } catch (const BadInput& fault) {
      throw BadInput({.file = destination}, fault.problems().front().cause);
    }
  }

  void move(const std::string& name, const fs::path& destination) const {
    std::error_code error;
    fs::create_directories(destination.parent_path(), error);
    fs::rename(path_ / name, destination, error);
    if (error) throw BadInput({.file = destination}, "cannot write it: " + error.message());
  }

 private:
  fs::path path_;
};

BadInput not_ours(const fs::path& file, const std::string& why) {
  return {{.file = file}, why + ", so it will not be replaced; move it or choose another --out"};
}

fs::path receipt_of(const fs::path& folder, const std::string& name) {
  return folder / records / (name + ".hashes");
}

/// The hashes, by name, of a document and of the files that were written with it. A receipt's lines
/// are its version, the file's hash, the hash of what it replaced, and then a hash and a name each.
std::map<std::string, std::string> written_with(const fs::path& folder,
                                                const std::string& document) {
  std::ifstream receipt(receipt_of(folder, document));
  std::string ignored;
  std::string hash;
  if (!std::getline(receipt, ignored) || !(receipt >> hash)) return {};
  std::map<std::string, std::string> hashes{{document, hash}};
  std::getline(std::getline(receipt, ignored), ignored);
  for (std::string name; std::getline(receipt >> hash >> std::ws, name);) {
    const fs::path inside = fs::path(name).lexically_normal();
    if (inside.is_relative() && *inside.begin() != "..") hashes[name] = hash;
  }
  return hashes;
}

bool has_hash(const fs::path& file, const std::string& hash) {
  std::error_code ignored;
  return is_regular_file(file, ignored) && file_hash(file) == hash;
}

}  // namespace

void check_replaceable(const fs::path& file, std::string_view signature) {
  std::error_code ignored;
  std::string start(signature.size(), '\0');
  if (is_regular_file(file, ignored)) std::ifstream(file).read(start.data(), std::ssize(start));
  if (exists(file, ignored) && start != signature)
    throw not_ours(file, "was not written by this command");

  fs::path folder = absolute(file, ignored).parent_path();
  while (!exists(folder, ignored) && folder.has_relative_path()) folder = folder.parent_path();
  if (!is_directory(folder, ignored) || access(folder.c_str(), W_OK) != 0) {
    throw BadInput({.file = file}, "cannot write it in " + folder.string());
  }
}

void check_whole(const fs::path& folder, const std::string& document,
                 const std::vector<std::string>& parts) {
  for (const auto& [name, hash] : written_with(folder, document)) {
    if (name != document && std::ranges::count(parts, name) == 0) continue;
    if (has_hash(folder / name, hash)) continue;
    throw BadInput({.file = folder},
                   fmt::format("is not one whole result: {} was changed or removed, or a command "
                               "was killed while it wrote here; run that command again",
                               name));
  }
}

OutputFolder::OutputFolder(fs::path path, std::vector<std::string> names)
    : path_(std::move(path)), names_(std::move(names)) {
  if (path_.empty()) throw BadInput({.key = "--out"}, "needs the name of a folder");
  for (const std::string& name : names_) hash_if_ours(name);
  Staging(path_).hold("trial", "", path_);
}

std::string OutputFolder::hash_if_ours(const std::string& name) const {
  const fs::path file = path_ / name;
  std::error_code ignored;
  if (!fs::exists(fs::symlink_status(file, ignored))) return "";

  const fs::path receipt = receipt_of(path_, name);
  const bool written = fs::is_regular_file(file, ignored) && fs::exists(receipt, ignored);
  std::string hash = written ? content_hash(read_file(file)) : "";
  if (written && read_file(receipt).find(hash) != std::string::npos) return hash;
  throw not_ours(file,
                 written ? "was changed after Spillway wrote it" : "was not written by Spillway");
}

void OutputFolder::write(const std::string& name, std::string content) const {
  write_all({{name, std::move(content)}});
}

std::vector<std::string> OutputFolder::leftovers_beside(const std::vector<File>& files) const {
  std::map<std::string, std::string> earlier = written_with(path_, files.back().first);
  for (const std::string& name : names_) earlier[name] = hash_if_ours(name);
  std::vector<std::string> leftovers;
  for (const auto& [name, hash] : earlier) {
    if (std::ranges::count(files, name, &File::first) == 0 && has_hash(path_ / name, hash))
      leftovers.push_back(name);
  }
  return leftovers;
}

void OutputFolder::write_all(const std::vector<File>& files) const {
  const Staging staging(path_);
  const std::string& document = files.back().first;
  std::string parts;
  for (const auto& [name, content] : files) {
    const std::string hash = content_hash(content);
    // A receipt vouches for the old content too, in case we are killed before it is replaced.
    staging.hold(name + ".hashes",
                 fmt::format("version 1\n{}\n{}\n{}", hash, hash_if_ours(name),
                             name == document ? parts : ""),
                 path_ / name);
    staging.hold(name, content, path_ / name);
    parts += fmt::format("{} {}\n", hash, name);
  }
  // From the document's receipt until the document itself, the two differ and check_whole refuses.
  const std::vector<std::string> leftovers = leftovers_beside(files);
  staging.move(document + ".hashes", receipt_of(path_, document));
  std::error_code ignored;
  for (const std::string& name : leftovers) fs::remove(path_ / name, ignored);
  for (const auto& [name, content] : files) {
    if (name != document) staging.move(name + ".hashes", receipt_of(path_, name));
    staging.move(name, path_ / name);
  }
}

}  // namespace spillway
