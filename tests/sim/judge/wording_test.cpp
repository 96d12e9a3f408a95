// A name that is not listed is its own wording, and a value that is not given is left out. So only
// this test can see that either is misspelt.

#include "spillway/sim/wording/wording.hpp"

#include <regex>

#include <gmock/gmock.h>

#include "spillway/io/files/files.hpp"
#include "spillway/io/yaml/yaml.hpp"
#include "support/paths.hpp"

namespace spillway {
namespace {

/// The text of each file of the simulator that makes a phrase.
std::vector<std::string> files_with_phrases() {
  std::vector<std::string> texts;
  for (const auto& file :
       std::filesystem::recursive_directory_iterator(testing::source_folder() / "sim")) {
    if (file.path().extension() != ".cpp") continue;
    if (std::string text = read_file(file);
        text.find("Phrase") != std::string::npos || text.find("Cause") != std::string::npos)
      texts.push_back(std::move(text));
  }
  return texts;
}

TEST(Wording, EveryPhraseIsMadeSomewhereWithAllItsValues) {
  const std::vector<std::string> files = files_with_phrases();
  const std::regex value(R"(\{\{[#^]?(\w+))");
  for (const Node& phrase : parse_yaml(wording::phrases, "phrases.yaml").items) {
    std::vector<::testing::Matcher<std::string>> needs{
        ::testing::HasSubstr('"' + phrase.key + '"')};
    for (std::sregex_iterator it(phrase.text.begin(), phrase.text.end(), value), end; it != end;
         ++it)
      needs.emplace_back(::testing::HasSubstr("{\"" + it->str(1) + '"'));
    EXPECT_TRUE(std::ranges::any_of(files, ::testing::Matches(::testing::AllOfArray(needs))))
        << phrase.key;
    // A template that does not parse is shown as it is.
    EXPECT_THAT(wording::clause_of({.effect = {phrase.key}}),
                ::testing::Not(::testing::HasSubstr("{{")));
  }
}

}  // namespace
}  // namespace spillway
