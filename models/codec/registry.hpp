#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "spillway/models/codec/jpeg_name.hpp"
#include "spillway/models/codec/kernel.hpp"

namespace spillway::codec {

using NamedFactories = std::vector<std::pair<std::string, KernelFactory>>;

/// The built-in ones.
[[nodiscard]] NamedFactories lossless_kernels();

/// Throws std::invalid_argument if the name is taken.
void add_kernel(const std::string& name, KernelFactory factory);

/// `name` is a codec other than "none".
[[nodiscard]] std::unique_ptr<Kernel> make_kernel(const std::string& name);

/// The codecs that calibration measures: the lossless ones, a ladder of JPEG qualities, and those
/// added since.
[[nodiscard]] std::vector<std::string> calibrated_codecs();

/// Why `name` is not a codec, or nothing if it is one.
[[nodiscard]] std::optional<std::string> fault_in_name(std::string_view name);

}  // namespace spillway::codec
