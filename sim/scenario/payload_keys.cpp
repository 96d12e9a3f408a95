#include <regex>

#include <fmt/core.h>
#include <glob.h>

#include "spillway/io/files/file_cache.hpp"
#include "spillway/io/text/limits.hpp"
#include "spillway/sim/calibration/samples.hpp"
#include "spillway/sim/scenario/loading.hpp"
#include "spillway/sim/scenario/profile_file.hpp"
#include "spillway/sim/scenario/sections.hpp"
#include "spillway/sim/scenario/shipped.hpp"

namespace spillway {
namespace {

namespace fs = std::filesystem;

using Measured = std::shared_ptr<const ProfileFile>;

void profile_name(Field& field, Measured& measured) {
  field.describe(Shape::Kind::text, "a shipped name or a file");
  if (!field.given()) return;
  const fs::path holder = field.node().where().file;
  const fs::path file = file_or_shipped(field.text(), holder.parent_path(), "platforms/profiles");
  const fs::path absolute = Loading::of(field).depend_on(file);
  measured = cached<read_profile>(file);
  field.resolved = Node::scalar(file == field.file_path() ? absolute.string() : field.text());
}

struct Glob {
  std::string pattern;
  std::vector<fs::path> matches;
};

void matching_files(Field& field, Glob& files) {
  field.describe(Shape::Kind::text, "a file, folder or glob");
  if (!field.given()) return;
  const fs::path folder = fs::absolute(field.node().where().file).parent_path();
  const fs::path escaped =
      std::regex_replace(folder.string(), std::regex(R"([*?[\]{}\\])"), R"(\$&)");
  files.pattern = (escaped / field.text()).lexically_normal();
  field.resolved = Node::scalar(files.pattern);

  glob_t found{};
  glob(files.pattern.c_str(), 0, nullptr, &found);
  files.matches.assign(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  if (files.matches.empty())
    throw BadValue(fmt::format("no file matches \"{}\"", field.file_path().string()));
}

/// Calibration hashes every file to find its cache, which is too slow for each point of a sweep.
Measured calibrate_once(const Glob& glob, codec::SampleKind kind) {
  const std::vector<fs::path> files = codec::find_files(glob.matches, kind);
  std::string stamps(codec::name_of(kind));
  for (const fs::path& file : files) stamps += file.string() + file_stamp(file);
  thread_local std::map<std::string, Measured> known;
  Measured& measured = known[content_hash(stamps)];
  if (!measured) measured = std::make_shared<ProfileFile>(calibrate_cached(files, kind));
  return measured;
}

std::string hash_of(const codec::Profile& profile) {
  std::string numbers;
  for (const auto& [name, encodings] : profile.encodings) {
    for (const codec::Encoding& one : encodings) {
      numbers += fmt::format("{} {} {} {} {},", name, one.size.value(), one.compress.value(),
                             one.decompress.value(), static_cast<int>(one.verdict));
    }
  }
  return content_hash(numbers);
}

void declare_payload(Keys& keys, Payload& payload) {
  Measured measured;
  Measured like;
  std::optional<Glob> files;
  std::optional<codec::SampleKind> kind;
  std::optional<Bytes> size;
  keys.optional("profile", measured, "What each codec does to it, from `spillway calibrate`.",
                profile_name);
  keys.optional("files", files, "Samples of it, calibrated on first use and cached by content.",
                matching_files);
  keys.optional("kind", kind, "What `files` hold.",
                one_of_enum<codec::SampleKind>(codec::sample_kind_names));
  keys.optional("size", size, "A fixed size, which no codec changes.")
      .between(Bytes(1), limits::message);
  keys.optional("like", like, "A profile whose ratios and costs `size` borrows.", profile_name);

  if (!keys.exactly_one_of({"profile", "files", "size"})) return;
  if (keys.given("like") && !size) keys.error("like", "goes with `size`");
  if (kind && !files) keys.error("kind", "goes with `files`");
  if (files && !kind) keys.error("kind", "is required with `files`: images, documents or lines");
  Loading& loading = Loading::of(keys.field());
  const std::string& key = keys.field().path();
  if (!loading.sound(key)) return;

  if (files && kind) {
    measured = calibrate_once(*files, *kind);
    loading.hash_of_file[files->pattern] = hash_of(measured->profile);
    loading.inputs[files->pattern] = measured->file;
  }
  if (measured) {
    payload = Payload(measured, &measured->profile);
    loading.scenario.cost_origins.push_back(
        {key, readable(codec::summarize(payload->raw()).size), "measured", measured->origin});
  } else if (size && like) {
    payload = std::make_shared<codec::Profile>(codec::scaled_like(like->profile, *size));
    loading.scenario.cost_origins.push_back(
        {key, readable(*size), "assumed", "scaled from " + like->origin});
  } else if (size) {
    payload = payload_of_size(*size);
  }
}

}  // namespace

Payload payload_of_size(Bytes size) {
  return std::make_shared<codec::Profile>(codec::fixed_size(size));
}

void read_payload(Field& field, Payload& payload) {
  section(declare_payload)(field, payload);
}

}  // namespace spillway
