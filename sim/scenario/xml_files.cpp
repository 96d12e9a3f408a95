#include "spillway/sim/scenario/xml_files.hpp"

#include <regex>

#include "spillway/io/files/files.hpp"
#include "spillway/io/text/text.hpp"

namespace spillway {

bool names_xml(const std::string& file) {
  return lower_case(file).ends_with(".xml");
}

std::map<std::string, std::filesystem::path> files_named_in_xml(const std::filesystem::path& xml) {
  static const std::regex attribute(R"(file\s?=\s?["']([^"']{1,1000})["'])");
  const std::string text = read_file(xml);
  std::map<std::string, std::filesystem::path> files;
  for (std::sregex_iterator found(text.begin(), text.end(), attribute), end; found != end;
       ++found) {
    const std::filesystem::path file = xml.parent_path() / found->str(1);
    if (std::error_code ignored; is_regular_file(file, ignored)) files[found->str(1)] = file;
  }
  return files;
}

}  // namespace spillway
