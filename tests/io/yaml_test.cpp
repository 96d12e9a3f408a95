#include "spillway/io/yaml/yaml.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "spillway/io/text/columns.hpp"
#include "spillway/io/text/text.hpp"
#include "support/refusal.hpp"

namespace spillway {
namespace {

using namespace std::string_view_literals;
using ::testing::HasSubstr;

std::string yaml_refusal(const std::string& yaml) {
  return testing::refusal_of([&] { return parse_yaml(yaml, "a.yaml"); });
}

TEST(Text, ColumnsLineUpWithWideLetters) {
  EXPECT_EQ(in_columns({{"東京", "1"}, {"5 µs", "2"}, {"", "3"}}), "東京  1\n5 µs  2\n      3\n");
}

TEST(Text, SplittingKeepsEmptyPartsAndWordsDoNot) {
  EXPECT_THAT(split(",a,,b,", ','), ::testing::ElementsAre("", "a", "", "b", ""));
  EXPECT_THAT(split("", ','), ::testing::ElementsAre(""));
  EXPECT_THAT(words_of(" a \t b\n"), ::testing::ElementsAre("a", "b"));
  EXPECT_THAT(words_of(" "), ::testing::IsEmpty());
}

TEST(Text, EveryEncodingGivesTheSameText) {
  for (const std::string_view bytes :
       {"a\xC3\xA9\n"sv, "\xEF\xBB\xBF\x61\xC3\xA9\r\n"sv, "a\xE9\r"sv,
        "\xFF\xFE\x61\0\xE9\0\r\0\n\0"sv, "\xFE\xFF\0a\0\xE9\0\n"sv, "a\0\xE9\0\n\0"sv}) {
    EXPECT_EQ(decode_text(bytes, "f"), "aé\n");
  }
  EXPECT_EQ(decode_text("a: 5\xB5s\n", "f"), "a: 5µs\n");
  EXPECT_EQ(decode_text("", "f"), "");
  EXPECT_THAT(testing::refusal_of([] { return decode_text("\xEF\xBB\xBF\xE9!", "f"); }),
              HasSubstr("f: is not text"));
  EXPECT_THAT(testing::refusal_of([] { return decode_text("\x89PNG\0\0\0"sv, "f"); }),
              HasSubstr("f: is not text"));
}

TEST(Yaml, OwnKeysWinOverMergedOnesAndEarlierMergesOverLater) {
  const Node root =
      parse_yaml("a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {<<: [*a, *b], x: 3}", "f");
  EXPECT_EQ(to_flow_yaml(*root.find("c")), "{y: 1, z: 2, x: 3}");
}

TEST(Yaml, AmbiguityNamesItsLine) {
  EXPECT_EQ(yaml_refusal("a:\n  b: 1\n  b: 2"),
            "a.yaml:3:3: a.b: is given twice; it is also on line 2");
  EXPECT_THAT(yaml_refusal("a: 1\n---\na: 2"), HasSubstr("a.yaml:3:1: a second YAML document"));
  EXPECT_THAT(yaml_refusal("a:\n\tb: 1\n\tc: 2"), HasSubstr("not tabs"));
  EXPECT_EQ(yaml_refusal("---\na: 1\n---\n"), "accepted");
}

TEST(Yaml, RefusesWhatWouldExhaustTheMachine) {
  std::string laughs = "a0: &a0 [x]\n";
  for (int i = 1; i < 30; ++i)
    laughs += fmt::format("a{0}: &a{0} [*a{1}, *a{1}, *a{1}]\n", i, i - 1);
  EXPECT_THAT(yaml_refusal(laughs), HasSubstr("aliases expanded"));
  EXPECT_THAT(yaml_refusal(std::string(1000, '[') + std::string(1000, ']')),
              HasSubstr("nested deeper"));
  EXPECT_THAT(yaml_refusal(std::string(2'000'000, '[')), HasSubstr("past the limit"));
  EXPECT_THAT(yaml_refusal("a: &a [*a]"), HasSubstr("inside the value"));
  EXPECT_THAT(yaml_refusal(","), HasSubstr("not valid YAML"));
}

TEST(Yaml, WritesAnyTextSoThatItReadsBack) {
  for (const std::string text :
       {"",   "null", "~",   "a: b", "a #b", "- a", "\"\\", "two\nlines", "é",  " a",  "[x]",
        "*a", "%",    "a,b", "-",    "?",    "a?",  "a:",   "a ",         "\t", "0.10"}) {
    Node map = Node::map();
    map.set(text, Node::scalar(text));
    const Node back = parse_yaml(to_yaml(map), "f").items.at(0);
    EXPECT_TRUE(back.is_scalar()) << text;
    EXPECT_EQ(back.key, text);
    EXPECT_EQ(back.text, text);
    EXPECT_EQ(parse_yaml("{a: " + to_flow_yaml(back) + "}", "f").items.at(0).text, text);
  }
}

}  // namespace
}  // namespace spillway
