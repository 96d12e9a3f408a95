#pragma once

#include <filesystem>
#include <string>

#include "spillway/models/arion/capacity.hpp"

namespace spillway {

/// The file `name` in `beside`, or the shipped model of that name. Throws BadValue.
[[nodiscard]] std::filesystem::path find_arion_model(const std::string& name,
                                                     const std::filesystem::path& beside = ".");

/// Throws BadInput with all that is wrong.
[[nodiscard]] arion::Model read_arion_model(const std::filesystem::path& file);
[[nodiscard]] arion::Model parse_arion_model(const std::string& text,
                                             const std::filesystem::path& file);

/// Throws BadInput if `file` exists and is not a model that Spillway wrote.
void check_may_write_arion_model(const std::filesystem::path& file);
/// `trained_on` says where the runs came from.
void write_arion_model(const std::filesystem::path& file, const arion::Model& model,
                       const std::string& trained_on);
[[nodiscard]] std::string arion_model_text(const arion::Model& model,
                                           const std::string& trained_on);

}  // namespace spillway
