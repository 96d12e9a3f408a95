#include "spillway/sim/calibration/samples.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "spillway/io/files/files.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/models/codec/frame.hpp"
#include "spillway/models/core/problem.hpp"
#include "spillway/models/core/random.hpp"

namespace spillway::codec {
namespace {

namespace fs = std::filesystem;
using Files = std::vector<fs::path>;

constexpr Bytes largest_document = mebibytes(64);
constexpr std::size_t most_frames_read = 1000;

template <class Item>
std::vector<Item> evenly_spaced(const std::vector<Item>& items, std::size_t most) {
  const std::size_t count = std::min(items.size(), most);
  std::vector<Item> picked;
  for (std::size_t i = 0; i < count; ++i) picked.push_back(items[i * items.size() / count]);
  return picked;
}

bool has_image_extension(const fs::path& file) {
  constexpr std::array known = {".jpg", ".jpeg", ".png", ".pnm", ".ppm", ".pgm", ".pbm"};
  return std::ranges::find(known, lower_case(file.extension().string())) != known.end();
}

Files files_under(const fs::path& folder, SampleKind kind) {
  Files files;
  for (fs::recursive_directory_iterator at(folder), end; at != end; ++at) {
    if (at->path().filename().string().starts_with('.')) {
      at.disable_recursion_pending();
    } else if (at->is_regular_file() && (kind != SampleKind::images || has_image_extension(*at))) {
      files.push_back(*at);
    }
  }
  if (files.empty()) {
    throw BadInput({.file = folder.string()},
                   kind == SampleKind::images ? "holds no JPEG, PNG or PNM file" : "holds no file");
  }
  std::ranges::sort(files);
  return files;
}

SampleSet gather_documents(const Files& files) {
  SampleSet set;
  for_each_file(files, [&](const fs::path& file) {
    const auto load = [file] { return Sample{.bytes = read_file(file, largest_document)}; };
    if (!load().bytes.empty()) set.entries.push_back({.file = file, .load = load});
  });
  set.found = set.entries.size();
  return set;
}

/// By reservoir sampling, so that only the picked lines are kept.
SampleSet gather_lines(const Files& files) {
  SampleSet set;
  RandomStream random(0, "lines");
  for_each_file(files, [&](const fs::path& file) {
    const std::string text = read_file(file);
    for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
      end = std::min(text.find_first_of("\r\n", start), text.size());
      if (end == start) continue;
      if (++set.found <= most_samples) set.entries.emplace_back();
      const std::size_t place = set.found <= most_samples ? set.found - 1 : random.below(set.found);
      if (place >= most_samples) continue;
      set.entries[place] = {.file = file, .load = [line = text.substr(start, end - start)] {
                              return Sample{.bytes = line};
                            }};
    }
  });
  return set;
}

Sample load_frame(const fs::path& file) {
  const std::string content = read_file(file);
  try {
    return decode_frame(content);
  } catch (const std::runtime_error& error) {
    throw BadInput({.file = file.string()}, fmt::format("unreadable image: {}", error.what()));
  }
}

struct Frame {
  fs::path file;
  EdgeHistogram edges;
  std::optional<bool> abnormal;  ///< Set for the frames of the history.
};

/// Every fifth frame becomes history, or all do when that would leave too few.
void derive_history(std::vector<Frame>& frames, const std::vector<Thumbnail>& thumbnails) {
  const std::vector<bool> busy = busier_half(thumbnails);
  const std::size_t step = frames.size() < 50 ? 1 : 5;
  for (std::size_t i = 0; i < frames.size(); i += step) frames[i].abnormal = busy[i];
}

SampleSet gather_frames(const Files& files) {
  std::map<std::optional<bool>, Files> by_label;
  for (const fs::path& file : files) by_label[folder_label(file)].push_back(file);
  const bool labelled = by_label.contains(true) && by_label.contains(false);
  if (!labelled) by_label = {{std::nullopt, files}};
  Files to_read;
  for (const auto& [label, group] : by_label) {
    std::ranges::copy(evenly_spaced(group, most_frames_read), std::back_inserter(to_read));
  }

  std::vector<Frame> frames;
  std::vector<Thumbnail> thumbnails;
  for_each_file(to_read, [&](const fs::path& file) {
    const Sample frame = load_frame(file);
    frames.push_back({file, edge_histogram(frame), labelled ? folder_label(file) : std::nullopt});
    if (!labelled) thumbnails.push_back(thumbnail(frame));
  });
  if (!labelled) derive_history(frames, thumbnails);

  // The history is measured too only when there is nothing else.
  const bool all_history =
      std::ranges::all_of(frames, [](const Frame& frame) { return frame.abnormal.has_value(); });
  SampleSet set{.found = files.size()};
  for (std::size_t id = 0; id < frames.size(); ++id) {
    const fs::path& file = frames[id].file;
    if (frames[id].abnormal) set.detector.remember(id, frames[id].edges, *frames[id].abnormal);
    if (all_history || !frames[id].abnormal) {
      set.entries.push_back({file, id, [file] { return load_frame(file); }});
    }
  }
  if (set.detector.ready()) set.history = labelled ? History::folders : History::derived;
  return set;
}

}  // namespace

std::optional<SampleKind> parse_sample_kind(std::string_view name) {
  const auto* found = std::ranges::find(sample_kind_names, name);
  if (found == sample_kind_names.end()) return std::nullopt;
  return static_cast<SampleKind>(found - sample_kind_names.begin());
}

std::string_view name_of(SampleKind kind) {
  return sample_kind_names[static_cast<std::size_t>(kind)];
}

void for_each_file(const Files& files, const std::function<void(const fs::path&)>& visit) {
  std::vector<Problem> problems;
  for (const fs::path& file : files) {
    try {
      visit(file);
    } catch (const BadInput& bad) {
      problems.insert(problems.end(), bad.problems().begin(), bad.problems().end());
    } catch (const fs::filesystem_error& error) {
      problems.push_back({{.file = file.string()}, error.code().message()});
    }
  }
  if (!problems.empty()) throw BadInput(std::move(problems));
}

std::optional<bool> folder_label(const fs::path& file) {
  std::optional<bool> label;
  for (const fs::path& part : fs::absolute(file).lexically_normal().parent_path()) {
    if (part == "normal" || part == "abnormal") label = part == "abnormal";
  }
  return label;
}

Files find_files(const Files& paths, SampleKind kind) {
  Files files;
  for_each_file(paths, [&](const fs::path& path) {
    std::ranges::copy(fs::is_directory(path) ? files_under(path, kind) : Files{path},
                      std::back_inserter(files));
  });
  return files;
}

SampleSet gather_samples(const Files& files, SampleKind kind) {
  if (files.empty()) throw BadInput({}, "there are no files to calibrate on");
  SampleSet set = kind == SampleKind::images  ? gather_frames(files)
                  : kind == SampleKind::lines ? gather_lines(files)
                                              : gather_documents(files);
  if (set.entries.empty()) {
    throw BadInput({.file = files.front().string()},
                   files.size() == 1 ? "is empty" : "is empty, and so are the other files");
  }
  set.kind = kind;
  set.entries = evenly_spaced(set.entries, most_samples);
  return set;
}

}  // namespace spillway::codec
