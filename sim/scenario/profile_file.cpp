#include "spillway/sim/scenario/profile_file.hpp"

#include <array>
#include <ctime>
#include <utility>

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "spillway/io/files/files.hpp"
#include "spillway/io/files/output_folder.hpp"
#include "spillway/io/yaml/forms.hpp"
#include "spillway/sim/scenario/forms.hpp"

namespace spillway {
namespace {

using codec::Encoding;
using codec::History;
using codec::SampleKind;
using codec::Verdict;

constexpr std::string_view heading = "# A codec profile, written by `spillway calibrate`.";
// In the order of the enums.
constexpr std::array verdict_words = {"NA", "TP", "TN", "FP", "FN"};
constexpr std::array history_words = {"none", "folders", "derived"};

/// A list of numbers from `least` up. It is read directly, since a profile has thousands of them.
auto numbers_from(double least) {
  return [least](Field& field, std::vector<double>& numbers) {
    if (!field.given()) return;
    if (!field.is_list()) throw BadValue("must be a list with a number for each sample");
    for (const Node& item : field.node().items) {
      try {
        const auto number = parse<double>(item.text);
        if (number < least || number > 1e12) {
          throw BadValue(fmt::format("must be from {} to 1e12, not {}", least, item.text));
        }
        numbers.push_back(number);
      } catch (const BadValue& fault) {
        return field.reading().error({item.where(field.path()), fault.what()});
      }
    }
  };
}

void declare_codec(Keys& keys, std::vector<Encoding>& encodings) {
  std::vector<double> bytes;
  std::vector<double> compress;
  std::vector<double> decompress;
  std::vector<Verdict> verdicts;
  keys.required("bytes", bytes, "Each sample's size.", numbers_from(1)).not_empty();
  keys.optional("compress_ns", compress, "CPU time for each sample.", numbers_from(0));
  keys.optional("decompress_ns", decompress, "CPU time for each sample.", numbers_from(0));
  keys.optional("verdicts", verdicts, "The detector's decision on each decoded frame.",
                list_of(one_of_enum<Verdict>(verdict_words)));
  if (!keys.field().reading().sound(keys.field().path())) return;

  const auto fit = [&](const char* name, auto& column, bool needed) {
    if ((needed || keys.given(name)) && column.size() != bytes.size()) {
      keys.error(name, fmt::format("has {} values for {} samples", column.size(), bytes.size()));
    }
    column.resize(bytes.size());
  };
  const bool timed = !keys.field().path().ends_with(".none");
  fit("compress_ns", compress, timed);
  fit("decompress_ns", decompress, timed);
  fit("verdicts", verdicts, false);
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    encodings.push_back(
        {Bytes(bytes[i]), seconds(compress[i] / 1e9), seconds(decompress[i] / 1e9), verdicts[i]});
  }
}

void declare_provenance(Keys& keys, ProfileFile& file) {
  keys.required("source", file.source, "What the samples are.");
  keys.optional("date", file.date, "When they were measured.");
  keys.required("cpu", file.bench.cpu, "The processor that ran the codecs.");
  keys.optional("libraries", file.bench.libraries, "With their versions.", list_of());
  keys.optional("history", file.history, "Where the detector's labels come from.",
                one_of_enum<History>(history_words));
}

void check_codecs(Keys& keys, const std::string& key,
                  const decltype(codec::Profile::encodings)& codecs) {
  if (!keys.given(key) || !keys.field().reading().sound(key)) return;
  if (!codecs.contains("none")) {
    return keys.error(key, "needs \"none\", with the size of each sample as it is");
  }
  const std::size_t samples = codecs.at("none").size();
  for (const auto& [name, encodings] : codecs) {
    if (encodings.size() == samples) continue;
    keys.error(fmt::format("{}.{}", key, name),
               fmt::format("has {} samples, but none has {}", encodings.size(), samples));
  }
}

void declare_profile(Keys& keys, ProfileFile& file) {
  keys.format_version();
  keys.required("kind", file.kind, "What a sample is.",
                one_of_enum<SampleKind>(codec::sample_kind_names));
  keys.required("provenance", file, "How it was measured.", section(declare_provenance));
  keys.required("codecs", file.profile.encodings, "By name.", named(section(declare_codec)));
  keys.optional("chunks", file.profile.chunks,
                "The same for chunks of 16 KiB, cut from the samples laid end to end.",
                named(section(declare_codec)));
  check_codecs(keys, "codecs", file.profile.encodings);
  check_codecs(keys, "chunks", file.profile.chunks);
}

std::string origin_of(const ProfileFile& file) {
  const std::size_t count = file.profile.raw().size();
  return fmt::format("{} sample{} of {}, on {}{}", count, count == 1 ? "" : "s", file.source,
                     file.bench.cpu,
                     file.history == History::derived ? "; the detector's labels are derived" : "");
}

Node codec_node(const std::string& name, const std::vector<Encoding>& encodings) {
  Node node = Node::map();
  const auto add = [&](const char* key, std::string text) {
    Node* list = node.find(key);
    (list != nullptr ? *list : node.set(key, Node::list()))
        .items.push_back(Node::scalar(std::move(text)));
  };
  for (const Encoding& each : encodings) {
    add("bytes", fmt::format("{:.0f}", each.size.value()));
    if (name == "none") continue;
    add("compress_ns", fmt::format("{:.0f}", each.compress.value() * 1e9));
    add("decompress_ns", fmt::format("{:.0f}", each.decompress.value() * 1e9));
    if (encodings.front().verdict == Verdict::not_judged) continue;
    add("verdicts", verdict_words[static_cast<std::size_t>(each.verdict)]);
  }
  return node;
}

std::string profile_text(const ProfileFile& file) {
  Node head = Node::map();
  head.set("version", Node::scalar("1"));
  head.set("kind", Node::scalar(std::string(codec::name_of(file.kind))));
  Node& provenance = head.set("provenance", Node::map());
  provenance.set("source", Node::scalar(file.source));
  provenance.set("date", Node::scalar(file.date));
  provenance.set("cpu", Node::scalar(file.bench.cpu));
  Node& libraries = provenance.set("libraries", Node::list());
  for (const std::string& it : file.bench.libraries) libraries.items.push_back(Node::scalar(it));
  if (file.kind == SampleKind::images) {
    provenance.set("history", Node::scalar(history_words[static_cast<std::size_t>(file.history)]));
  }

  Node& codecs = head.set("codecs", Node::map());
  for (const std::string& name : codec::names_in_order(file.profile)) {
    codecs.set(name, codec_node(name, file.profile.with(name)));
  }
  if (!file.profile.chunks.empty()) {
    Node& chunks = head.set("chunks", Node::map());
    for (const auto& [name, encodings] : file.profile.chunks) {
      chunks.set(name, codec_node(name, encodings));
    }
  }
  return fmt::format("{}\n{}", heading, to_yaml(head));
}

}  // namespace

ProfileFile read_profile(const std::filesystem::path& file) {
  ProfileFile content;
  read_document(read_yaml(file), [&](Keys& keys) { declare_profile(keys, content); });
  codec::fill_jpeg_qualities(content.profile);
  content.origin = origin_of(content);
  content.file = file;
  return content;
}

void check_profile_destination(const std::filesystem::path& file) {
  check_replaceable(file, heading);
}

void write_profile(const std::filesystem::path& file, const ProfileFile& content) {
  check_profile_destination(file);
  write_atomically(file, profile_text(content));
}

ProfileFile measure_profile(const codec::SampleSet& samples, std::string source,
                            const std::function<void(std::size_t)>& progress) {
  ProfileFile file{.profile = codec::calibrate(samples, progress),
                   .kind = samples.kind,
                   .source = std::move(source),
                   .date = fmt::format("{:%F}", fmt::gmtime(std::time(nullptr))),
                   .bench = codec::this_bench(samples.kind),
                   .history = samples.history};
  file.origin = origin_of(file);
  return file;
}

}  // namespace spillway
