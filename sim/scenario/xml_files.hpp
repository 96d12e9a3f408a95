#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace spillway {

[[nodiscard]] bool names_xml(const std::string& file);

/// Each attribute with its value, and each element with none. Empty if the file is not XML, since
/// SimGrid's parser explains that better.
[[nodiscard]] std::multimap<std::string, std::string> xml_markup(const std::filesystem::path& xml);

/// The files beside a SimGrid platform that it names, as with `speed_file`, by their names there.
[[nodiscard]] std::map<std::string, std::filesystem::path> files_named_in_xml(
    const std::filesystem::path& xml);

}  // namespace spillway
