#include <regex>
#include <set>
#include <sstream>

#include <gmock/gmock.h>

#include "spillway/io/files/files.hpp"
#include "support/paths.hpp"
#include "support/program.hpp"

namespace spillway {
namespace {

namespace fs = std::filesystem;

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

class Walkthrough : public ::testing::TestWithParam<std::string> {};

TEST_P(Walkthrough, ItsCommandsRunAndPrintWhatItShows) {
  const testing::ScratchFolder folder;
  fs::create_directory_symlink(testing::source_folder() / "scenarios", folder.path() / "scenarios");
  testing::Finished last;
  int commands = 0;
  for (const auto& [language, text] :
       code_blocks_of(testing::source_folder() / "docs" / (GetParam() + ".md"))) {
    if (language == "yaml") {
      folder.write("crawler.yaml", text);
    } else if (language == "sh") {
      last = testing::run_shell("set -e; cd '" + folder.path().string() + "'\n" + text);
      ASSERT_EQ(last.status, 0) << text << last.err;
      ++commands;
    } else if (language == "text") {
      std::istringstream shown(text);
      for (std::string line; std::getline(shown, line);) {
        EXPECT_THAT(last.out, ::testing::HasSubstr(line));
      }
    }
  }
  EXPECT_GT(commands, 0);
}

INSTANTIATE_TEST_SUITE_P(Manual, Walkthrough,
                         ::testing::Values("tutorial", "howto-survive", "howto-disks", "howto-buy",
                                           "howto-slow-message", "howto-controller"));

TEST(Manual, EachHeadlineFigureStandsOnThePageThatItLinksTo) {
  const std::string readme = read_file(testing::source_folder() / "README.md");
  const std::size_t start = readme.find("## Headline figures");
  std::istringstream rows(readme.substr(start, readme.find("\n## ", start) - start));
  const std::regex row(R"(\| \[[^\]]+\]\(([^)#]+)[^|]*\|(.*))");
  // With its unit, or "60 nodes" on the page would vouch for "60 s".
  const std::regex figure(R"(\d([\d,.]*\d)?(%| (times|[mun]?s|µs|[KMGT]i?B)\b)?)");
  int figures = 0;
  for (std::string line; std::getline(rows, line);) {
    std::smatch parts;
    if (!std::regex_match(line, parts, row)) continue;
    const std::string page = read_file(testing::source_folder() / parts.str(1));
    const std::set<std::string> on_page(
        std::sregex_token_iterator(page.begin(), page.end(), figure), {});
    for (std::sregex_token_iterator found(parts[2].first, parts[2].second, figure), end;
         found != end; ++found, ++figures) {
      EXPECT_TRUE(on_page.contains(*found)) << parts[1] << " does not say " << *found;
    }
  }
  EXPECT_GT(figures, 0);
}

TEST(Manual, EveryLinkLeadsToAFile) {
  const std::regex link(R"(\]\(([^)#:]+)[)#])");
  for (const fs::path& page : pages()) {
    const std::string text = read_file(page);
    for (std::sregex_iterator found(text.begin(), text.end(), link), end; found != end; ++found) {
      EXPECT_TRUE(fs::exists(page.parent_path() / found->str(1))) << page << ": " << found->str(1);
    }
  }
}

TEST(Manual, TheReadmeListsEveryPage) {
  const std::string readme = read_file(testing::source_folder() / "README.md");
  for (const fs::path& page : pages()) {
    if (page.filename() == "README.md") continue;
    EXPECT_THAT(readme, ::testing::HasSubstr("(docs/" + page.filename().string() + ")"));
  }
}

}  // namespace
}  // namespace spillway
