#pragma once

#include <string_view>

namespace spillway {

/// This release, as in "0.1.0".
[[nodiscard]] std::string_view version();

/// The linker's hash of this program, in hexadecimal. It changes with any change to the code, and
/// not when the program is copied or stripped. Key whatever is stored for reuse by it.
[[nodiscard]] std::string_view build_id();

}  // namespace spillway
