#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace spillway {

[[nodiscard]] bool names_xml(const std::string& file);

/// The files beside a SimGrid platform that it names, as with `speed_file`, by their names there.
[[nodiscard]] std::map<std::string, std::filesystem::path> files_named_in_xml(
    const std::filesystem::path& xml);

}  // namespace spillway
