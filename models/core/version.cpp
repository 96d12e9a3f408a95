#include "spillway/models/core/version.hpp"

#include <cstring>
#include <span>
#include <string>

#include <fmt/format.h>
#include <link.h>

#include "spillway/models/core/check.hpp"

namespace spillway {
namespace {

/// An ELF note is a header, then a name and a value that are each padded to `alignment`.
std::string build_id_among(std::span<const unsigned char> notes, std::size_t alignment) {
  const auto padded = [&](std::size_t size) {
    return (size + alignment - 1) / alignment * alignment;
  };
  for (std::size_t at = 0; at + sizeof(ElfW(Nhdr)) <= notes.size();) {
    ElfW(Nhdr) note{};
    std::memcpy(&note, &notes[at], sizeof(note));
    const std::size_t value = padded(at + sizeof(note) + note.n_namesz);
    if (note.n_type == NT_GNU_BUILD_ID)
      return fmt::format("{:02x}", fmt::join(notes.subspan(value, note.n_descsz), ""));
    at = padded(value + note.n_descsz);
  }
  return "";
}

std::string read_build_id() {
  // The first object that the loader lists is the program itself.
  dl_phdr_info program{};
  dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t /*size*/, void* first) {
        *static_cast<dl_phdr_info*>(first) = *object;
        return 1;
      },
      &program);
  std::string id;
  for (const auto& segment : std::span(program.dlpi_phdr, program.dlpi_phnum)) {
    if (segment.p_type != PT_NOTE || !id.empty()) continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers.
    const auto* start = reinterpret_cast<const unsigned char*>(program.dlpi_addr + segment.p_vaddr);
    id = build_id_among({start, segment.p_memsz}, segment.p_align);
  }
  SPILLWAY_CHECK(!id.empty(), "the program is linked with --build-id");
  return id;
}

}  // namespace

std::string_view version() {
  return SPILLWAY_VERSION;
}

std::string_view build_id() {
  static const std::string id = read_build_id();
  return id;
}

}  // namespace spillway
