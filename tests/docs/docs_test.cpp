#include <algorithm>
#include <iterator>
#include <regex>
#include <sstream>

#include <gmock/gmock.h>

#include "spillway/io/files/files.hpp"
#include "spillway/io/text/text.hpp"
#include "support/paths.hpp"
#include "support/program.hpp"

namespace spillway {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

struct CodeBlock {
  std::string language;
  std::string text;
};

std::vector<CodeBlock> code_blocks_of(const fs::path& page) {
  std::vector<CodeBlock> blocks;
  std::istringstream lines(read_file(page));
  bool inside = false;
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("```")) {
      if (inside) blocks.back().text += line + "\n";
      continue;
    }
    inside = !inside;
    if (inside) blocks.push_back({.language = line.substr(3)});
  }
  return blocks;
}

std::vector<fs::path> pages() {
  std::vector<fs::path> found{testing::source_folder() / "README.md"};
  for (const auto& entry : fs::directory_iterator(testing::source_folder() / "docs")) {
    if (entry.path().extension() == ".md") found.push_back(entry.path());
  }
  return found;
}

/// The first two lines with text, which are a command's title and its verdict, less their figures.
std::string opening_of(const std::string& output) {
  std::smatch lines;
  std::regex_search(output, lines, std::regex(R"([^\n]+\n+[^\n]*)"));
  return std::regex_replace(lines.str(), std::regex(R"(\d[\d,.]*( ([mµn]?s|[kMG]?B)\b)?)"), "N");
}

struct Page {
  std::string name;
  /// What its prose says that the commands print.
  std::vector<std::string> claims;

  friend std::ostream& operator<<(std::ostream& out, const Page& page) { return out << page.name; }
};

class Walkthrough : public ::testing::TestWithParam<Page> {};

// Figures may differ between versions of SimGrid, so they are left to scripts/update-figures.
TEST_P(Walkthrough, ItsCommandsRunAndPrintWhatItShows) {
  const testing::ScratchFolder folder;
  fs::create_directory_symlink(testing::source_folder() / "scenarios", folder.path() / "scenarios");
  testing::Finished last;
  std::string printed;
  for (const auto& [language, text] :
       code_blocks_of(testing::source_folder() / "docs" / (GetParam().name + ".md"))) {
    if (language == "yaml") {
      folder.write("crawler.yaml", text);
    } else if (language == "sh") {
      last = testing::run_shell("set -e; cd '" + folder.path().string() + "'\n" + text);
      ASSERT_EQ(last.status, 0) << text << last.err;
      printed += last.out;
    } else if (language == "text") {
      EXPECT_EQ(opening_of(text), opening_of(last.out)) << "Run scripts/update-figures examples";
    }
  }
  for (const std::string& claim : GetParam().claims) EXPECT_THAT(printed, HasSubstr(claim));
}

INSTANTIATE_TEST_SUITE_P(
    Manual, Walkthrough,
    ::testing::Values(
        Page{"tutorial",
             {"is held, within the SLO", "because storm-1 goes down", "status 3",
              "(not significant)", "not held, SLO missed", "Set Storm's codec to lz4",
              "3 ring hosts (8 cores) and 4 storm hosts (4 cores)"}},
        Page{"howto-survive",
             {"The load is not held", "Raise `storm.bolts.parse.parallelism`.", "status 3",
              "is held, within the SLO", "not held throughout, missing the SLO on p99"}},
        Page{"howto-disks",
             {"fills in", "expired rows stay until their SSTable is compacted",
              "disks within 50% for 90 days", "the fullest disk reaches"}},
        Page{"howto-buy",
             {"The cheapest cluster that holds 5 times the load",
              "storm.bolts.a.cost matters most"}},
        Page{"howto-slow-message",
             {"The slowest messages", "JVM pause at ring-", "cassandra.heap"}},
        Page{"howto-controller", {"without: The load is not held", "a controller rebalances"}}));

/// The first group of each match.
std::vector<std::string> matches_in(const std::string& text, const std::regex& pattern) {
  return {std::sregex_token_iterator(text.begin(), text.end(), pattern, 1), {}};
}

TEST(Manual, TheReadmesHeadlinesAreThoseOfTheFigures) {
  const std::string readme = read_file(testing::source_folder() / "README.md");
  const std::vector<std::string> headlines =
      matches_in(read_file(testing::source_folder() / "docs/figures.md"),
                 std::regex(R"(<!-- figures:\S+ -->\n(.*))"));
  const std::vector<std::string> repeated =
      matches_in(readme, std::regex(R"(\n- \[.*\]\(docs/figures\.md#\S+\): (.*))"));
  EXPECT_THAT(repeated, ::testing::Not(::testing::IsEmpty()));
  EXPECT_THAT(repeated, ::testing::IsSubsetOf(headlines));
}

TEST(Manual, TheWrittenPagesStayUnderThirtyThousandWords) {
  std::ptrdiff_t words = 0;
  for (const fs::path& page : pages()) {
    if (page.filename().string().ends_with("-reference.md")) continue;
    std::istringstream text(read_file(page));
    words += std::distance(std::istream_iterator<std::string>(text), {});
  }
  EXPECT_LT(words, 30'000);
}

/// As GitHub makes them from a page's headings.
std::vector<std::string> anchors_of(const fs::path& page) {
  std::vector<std::string> anchors = matches_in("\n" + read_file(page), std::regex(R"(\n#+ (.*))"));
  for (std::string& anchor : anchors) {
    anchor = lower_case(std::regex_replace(anchor, std::regex("[`'?:,.]"), ""));
    std::ranges::replace(anchor, ' ', '-');
  }
  return anchors;
}

TEST(Manual, EveryLinkLeadsToAFileAndAHeading) {
  for (const fs::path& page : pages()) {
    for (const std::string& link : matches_in(read_file(page), std::regex(R"(\]\(([^):]+)\))"))) {
      const std::size_t hash = link.find('#');
      const fs::path target = hash == 0 ? page : page.parent_path() / link.substr(0, hash);
      ASSERT_TRUE(fs::exists(target)) << page << ": " << link;
      if (hash == std::string::npos) continue;
      EXPECT_THAT(anchors_of(target), ::testing::Contains(link.substr(hash + 1))) << page;
    }
  }
}

TEST(Manual, TheReadmeListsEveryPage) {
  const std::string readme = read_file(testing::source_folder() / "README.md");
  for (const fs::path& page : pages()) {
    if (page.filename() == "README.md") continue;
    EXPECT_THAT(readme, HasSubstr("(docs/" + page.filename().string() + ")"));
  }
}

}  // namespace
}  // namespace spillway
