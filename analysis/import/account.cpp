#include "spillway/analysis/import/account.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>

#include "spillway/analysis/import/printed.hpp"
#include "spillway/io/text/limits.hpp"
#include "spillway/io/text/text.hpp"

namespace spillway {
namespace {

/// As in "a, b, c and 4 more".
std::string first_few(const std::vector<std::string>& names) {
  constexpr std::size_t shown = 8;
  if (names.size() <= shown) return joined(names, ", ");
  return fmt::format("{} and {} more", joined(std::span(names).first(shown), ", "),
                     names.size() - shown);
}

/// A session that was copied from a terminal holds its prompts, and Java's own notices.
bool says_nothing(std::string_view line) {
  const auto in_word = [](unsigned char letter) { return std::isalnum(letter) != 0; };
  return std::ranges::none_of(line, in_word) ||
         contains_any(line, {"nodetool ", "cqlsh", "consumer-groups", "Picked up ", "]$", ":~$"});
}

std::string short_place(const Location& where) {
  if (!where.key.empty()) return where.key;
  return where.line > 0 ? fmt::format("{}:{}", where.file, where.line) : where.file;
}

}  // namespace

void Account::recognise(const std::string& file, std::string_view kind) {
  std::string& kinds = files_[file].kind;
  if (!contains(kinds, kind)) kinds += (kinds.empty() ? "" : ", ") + std::string(kind);
}

void Account::pass_over(const std::string& file, const std::string& why) {
  files_[file] = {};
  warn({.file = file}, "is passed over, as it " + why);
}

void Account::expect_lines(std::string_view text, const std::string& file) {
  files_[file].expects_lines = true;
  each_line(text, file, [this](std::string_view line, const Location& where) {
    if (!says_nothing(line)) claim_line(where, Use::unknown);
  });
}

void Account::claim_lines(std::string_view text, const std::string& file,
                          const std::function<Use(std::string_view, const Location&)>& read) {
  each_line(text, file, [&](std::string_view line, const Location& where) {
    const Use use = read(line, where);
    if (use > Use::unknown && !trimmed(line).empty()) claim_line(where, use);
  });
}

void Account::claim_line(const Location& where, Use use) {
  std::vector<Use>& lines = files_[where.file].lines;
  const auto line = static_cast<std::size_t>(where.line);
  if (lines.size() <= line) lines.resize(line + 1);
  lines[line] = std::max(lines[line], use);
}

void Account::claim_setting(const Location& where, const std::string& name, Use use) {
  Use& known = files_[where.file].settings[name];
  known = std::max(known, use);
}

void Account::warn(const Location& where, std::string cause) {
  if (const auto entries = files_.find(where.file); entries != files_.end()) {
    if (where.line > 0) claim_line(where, Use::reported);
    if (entries->second.settings.contains(where.key))
      claim_setting(where, where.key, Use::reported);
  }
  const auto [known, is_new] = by_cause_.try_emplace(cause, warnings_.size());
  if (is_new) return warnings_.push_back({{where, std::move(cause)}});
  Warning& earlier = warnings_[known->second];
  std::vector<std::string>& places = earlier.other_places;
  const std::string place = short_place(where);
  if (place != short_place(earlier.first.where) && (places.empty() || places.back() != place))
    places.push_back(place);
}

double Account::checked(const Location& where, std::string_view what, Unit unit,
                        const Evidence& found, Agreement agreement, const Evidence& other) {
  if (other.value <= 0) return found.value;
  const double ratio = found.value / other.value;
  if (ratio >= agreement.least && ratio <= agreement.most) return found.value;
  warn(where,
       fmt::format("{} is {} by {}, but {} by {}, which is taken", what, amount(found.value, unit),
                   found.source, amount(other.value, unit), other.source));
  return other.value;
}

void Account::add_unknown(const std::string& file, const Entries& entries,
                          std::vector<Problem>& warnings) {
  std::vector<std::string> names;
  for (const auto& [name, use] : entries.settings) {
    // In YAML, a value with no space before it becomes part of the name.
    if (use == Use::unknown) names.push_back(in_quotes(name.substr(0, name.find(':'))));
  }
  if (!names.empty())
    warnings.push_back({{.file = file}, "not known, and so left out: " + first_few(names)});
  const auto first = std::ranges::find(entries.lines, Use::unknown);
  if (!entries.expects_lines || first == entries.lines.end()) return;
  const auto more = std::count(first + 1, entries.lines.end(), Use::unknown);
  warnings.push_back(
      {{file, static_cast<int>(first - entries.lines.begin())},
       more == 0
           ? "this line is not understood, and is left out"
           : fmt::format("this line and {} more are not understood, and are left out", more)});
}

std::vector<Problem> Account::warnings() const {
  std::vector<Problem> all;
  for (const auto& [first, other_places] : warnings_) {
    all.push_back(first);
    if (!other_places.empty()) all.back().cause += " (also " + first_few(other_places) + ")";
  }
  if (all.size() > limits::problems_shown) {
    const std::size_t hidden = all.size() - limits::problems_shown;
    all.resize(limits::problems_shown);
    all.push_back({{}, fmt::format("{} more warnings are not shown; import fewer tables", hidden)});
  }
  for (const auto& [file, entries] : files_) add_unknown(file, entries, all);
  return all;
}

std::vector<FileRead> Account::files() const {
  std::vector<FileRead> all;
  for (const auto& [file, entries] : files_) {
    FileRead& read = all.emplace_back(FileRead{file, entries.kind});
    const auto add = [&](Use use) {
      if (use == Use::blank) return;
      ++(use == Use::used ? read.used : use == Use::irrelevant ? read.irrelevant : read.reported);
    };
    if (entries.expects_lines) std::ranges::for_each(entries.lines, add);
    for (const auto& [name, use] : entries.settings) add(use);
  }
  return all;
}

}  // namespace spillway
