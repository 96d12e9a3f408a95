#pragma once

#include <string>

#include <fmt/core.h>

#include "spillway/io/files/output_folder.hpp"
#include "spillway/io/json/fields.hpp"
#include "spillway/models/core/problem.hpp"
#include "standard_streams.hpp"

// What the commands that make many runs share.

namespace spillway::cli {

/// The result's warnings go to stderr, and then either the result or `text` to stdout.
template <class Result>
void print_study(const Result& result, bool as_json, const std::string& text) {
  for (const std::string& warning : result.warnings) tell("warning: " + warning);
  fmt::print("{}", as_json ? to_json(result) : text);
}

}  // namespace spillway::cli
