#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace spillway {

/// Why a file is no input, whatever it holds, as in "is a folder". Empty for any other.
[[nodiscard]] std::string unfit_by_name(const std::filesystem::path& file);

/// What a file that no reader takes seems to be, as in "looks like a web page". It quotes nothing
/// from the file.
[[nodiscard]] std::string looks_like(std::string_view text);
[[nodiscard]] std::string binary_looks_like(std::string_view bytes);

[[nodiscard]] bool is_json_of_series(std::string_view text);

/// With the lines of Markdown's fences blanked.
[[nodiscard]] std::string without_fences(std::string_view text);

/// JSON, and the text around it, such as a prompt or the headers of HTTP. Each keeps its lines.
struct FoundJson {
  std::string json;
  std::string rest;
};
[[nodiscard]] std::optional<FoundJson> json_within(std::string_view text);

}  // namespace spillway
