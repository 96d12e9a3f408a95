#include "spillway/sim/wording/wording.hpp"

#include <cctype>

#include <kainjow/mustache.hpp>

#include "spillway/io/text/text.hpp"
#include "spillway/io/yaml/yaml.hpp"

namespace spillway::wording {
namespace {

std::string in_words(const Phrase& phrase, bool capital = false);

std::string number_in_words(std::string_view name, double number) {
  if (name.ends_with("_bits_per_s")) return amount(number, Unit::bits_per_second);
  if (name.ends_with("_bytes_per_s")) return amount(number, Unit::bytes_per_second);
  if (name.ends_with("_per_s")) return amount(number, Unit::per_second);
  if (name.ends_with("_s")) return spoken(Seconds(number));
  if (name.ends_with("_bytes")) return amount(number, Unit::bytes);
  if (name.ends_with("_fraction")) return percent(number);
  if (name.ends_with("_share")) return whole_percent(number);
  if (!name.ends_with("_roughly")) return amount(number);
  const double rounded = rounded_to_digits(number, 3);
  return rounded < 1e6 ? amount(rounded) : amount(rounded / 1e6) + " million";
}

/// Empty for what is missing or false.
std::string value_in_words(std::string_view name, const Tree& value) {
  if (value.is_number()) return number_in_words(name, static_cast<double>(value.number));
  if (value.has_keys()) return in_words(from_tree<Phrase>(value));
  if (value.kind == Tree::Kind::boolean) return value.number != 0 ? "true" : "";
  std::vector<std::string> items;
  for (const Tree& item : value.items) items.push_back(value_in_words(name, item));
  return value.text + joined(items, " and ");
}

std::string in_words(const Phrase& phrase, bool capital) {
  static const Node table = parse_yaml(phrases, "phrases.yaml");
  const Node* listed = table.find(phrase.name);
  std::string text = listed != nullptr ? listed->text : phrase.name;
  // Before the values go in, so that a host's name keeps its case.
  if (capital && !text.empty())
    text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));

  kainjow::mustache::data values;
  for (const auto& [name, value] : phrase.values) {
    if (const std::string words = value_in_words(name, value); !words.empty())
      values.set(name, words);
    const bool one = value.number == 1;
    values.set(name + ":one", one);
    values.set(name + ":s", one ? "" : "s");
    values.set(name + ":is", one ? "is" : "are");
  }
  kainjow::mustache::mustache form(text);
  form.set_custom_escape([](const std::string& plain) { return plain; });
  return form.is_valid() ? form.render(values) : text;
}

std::string statement_of(const Finding& finding, bool capital) {
  const Phrase& cause = finding.cause.what;
  return in_words(finding.effect, capital) + (cause.empty() ? "" : ", because " + in_words(cause));
}

}  // namespace

std::string clause_of(const Finding& finding) {
  return statement_of(finding, false);
}

std::string sentence_of(const Finding& finding) {
  return statement_of(finding, true) + ".";
}

std::string advice_of(const Finding& finding) {
  return std::string(trimmed(in_words(finding.cause.remedy) + " " + in_words(finding.detail)));
}

std::string text_of(const Finding& finding) {
  return std::string(trimmed(sentence_of(finding) + " " + advice_of(finding)));
}

}  // namespace spillway::wording
