#include "spillway/sim/scenario/xml_files.hpp"

#include <sstream>

#include <boost/property_tree/xml_parser.hpp>

#include "spillway/io/files/files.hpp"
#include "spillway/io/text/text.hpp"

namespace spillway {

static void add_markup(const boost::property_tree::ptree& parent,
                       std::multimap<std::string, std::string>& markup) {
  for (const auto& [name, node] : parent) {
    markup.emplace(name, node.data());
    add_markup(node, markup);
  }
}

bool names_xml(const std::string& file) {
  return lower_case(file).ends_with(".xml");
}

std::multimap<std::string, std::string> xml_markup(const std::filesystem::path& xml) {
  std::istringstream text(read_file(xml));
  boost::property_tree::ptree document;
  try {
    boost::property_tree::read_xml(text, document, boost::property_tree::xml_parser::no_comments);
  } catch (const boost::property_tree::xml_parser_error&) {
    return {};
  }
  std::multimap<std::string, std::string> markup;
  add_markup(document, markup);
  return markup;
}

std::map<std::string, std::filesystem::path> files_named_in_xml(const std::filesystem::path& xml) {
  std::map<std::string, std::filesystem::path> files;
  for (const auto& [name, value] : xml_markup(xml)) {
    const std::filesystem::path file = xml.parent_path() / value;
    std::error_code ignored;
    if (name.ends_with("file") && is_regular_file(file, ignored)) files[value] = file;
  }
  return files;
}

}  // namespace spillway
