#pragma once

#include <filesystem>

#include "spillway/analysis/report/upgrade.hpp"
#include "spillway/io/json/fields.hpp"
#include "spillway/io/text/limits.hpp"
#include "spillway/io/text/text.hpp"

namespace spillway {

/// Throws BadInput if the file is missing, damaged or of a newer format.
template <class Document>
[[nodiscard]] Document read_stored(const std::filesystem::path& file) {
  auto document = from_json<Document>(read_text(file, limits::json_file), {.file = file});
  upgrade(document);
  return document;
}

/// Writes `folder`/report.html from the results stored there, and returns its path. Throws BadInput
/// if they are missing, damaged or of a newer format, or if a report.html is there that Spillway
/// did not write.
std::filesystem::path write_report(const std::filesystem::path& folder);

}  // namespace spillway
