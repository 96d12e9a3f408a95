#include "spillway/sim/scenario/portable.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "spillway/io/files/file_cache.hpp"
#include "spillway/io/files/files.hpp"
#include "spillway/sim/scenario/xml_files.hpp"

namespace spillway {
namespace {

constexpr std::size_t hash_digits_in_a_name = 12;

/// Returns the copy's name. Its hash keeps files of one name apart, and shows `compare` which
/// inputs differ.
std::string add_copy(const std::filesystem::path& file, std::string content,
                     PortableScenario& stored) {
  const std::string prefix = content_hash(content).substr(0, hash_digits_in_a_name) + "-";
  std::string name = file.filename();
  if (!name.starts_with(prefix)) name = prefix + name;
  stored.inputs["inputs/" + name] = std::move(content);
  return name;
}

void copy_inputs(Node& node, const LoadedScenario& loaded, PortableScenario& stored) {
  for (Node& item : node.items) copy_inputs(item, loaded, stored);
  const auto input = loaded.inputs.find(node.text);
  if (input == loaded.inputs.end()) return;
  const std::filesystem::path& file = input->second;
  std::string content = read_file(file);
  if (names_xml(file)) {
    for (const auto& [name, other] : files_named_in_xml(file)) {
      const std::string copy = add_copy(other, read_file(other), stored);
      for (const char quote : {'"', '\''})
        boost::algorithm::replace_all(content, quote + name + quote, quote + copy + quote);
    }
  }
  node.text = "inputs/" + add_copy(file, std::move(content), stored);
}

}  // namespace

PortableScenario portable(const LoadedScenario& loaded) {
  Node document = loaded.resolved;
  if (Node* payloads = document.find("payloads")) {
    for (Node& payload : payloads->items) {
      Node* samples = payload.find("files");
      if (samples == nullptr) continue;
      samples->key = "profile";
      payload.erase("kind");
    }
  }
  PortableScenario stored;
  copy_inputs(document, loaded, stored);
  stored.yaml = to_yaml(document);
  return stored;
}

}  // namespace spillway
