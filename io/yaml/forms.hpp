#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "spillway/io/yaml/keys.hpp"

// Forms for the last argument of Keys::optional and Keys::required. They nest:
//
//   keys.optional("inputs", bolt.inputs, "What it reads.", list_of(section(declare_input)));

namespace spillway {

/// "0.1%" or "0.001", from 0 to 1.
void fraction(Field& field, double& value);

/// Which of `words` the field holds, in any letter case and with "-" for "_"; else `by_default`.
[[nodiscard]] std::size_t read_choice(Field& field, const std::vector<std::string>& words,
                                      std::size_t by_default);

/// One of some words, each standing for a value. Of several words for one value, the first is the
/// one that is written back.
template <class Value>
[[nodiscard]] auto one_of(std::vector<std::pair<std::string, Value>> choices) {
  return [choices = std::move(choices)](Field& field, Value& value) {
    std::vector<std::string> words;
    for (const auto& choice : choices) words.push_back(choice.first);
    const std::size_t chosen = read_choice(field, words, words.size());
    if (chosen < words.size()) value = choices[chosen].second;
    for (const auto& [word, meaning] : choices) {
      if (meaning == value && !field.resolved.is_scalar()) field.resolved = Node::scalar(word);
    }
  };
}

/// One of some words, kept as a string.
[[nodiscard]] std::function<void(Field&, std::string&)> one_word_of(
    const std::vector<std::string>& words);

/// A nested section, whose keys `declare(Keys&, Value&)` declares.
template <class Declare>
[[nodiscard]] auto section(Declare declare) {
  return [=](Field& field, auto& value) {
    Keys::read(field, [&](Keys& keys) { declare(keys, value); });
  };
}

/// A list, into a std::vector.
template <class Form = Plain>
[[nodiscard]] auto list_of(Form form = {}) {
  return [=]<class Item>(Field& field, std::vector<Item>& items) {
    if (field.given()) {
      items.clear();
      return field.each_in_list([&](Field& item) { form(item, items.emplace_back()); });
    }
    if (!items.empty()) field.resolved = Node::list();
    for (Item& value : items) {
      Field item(field.reading(), nullptr, field.path());
      form(item, value);
      field.resolved.items.push_back(std::move(item.resolved));
    }
    Item sample{};
    if (field.shape() != nullptr) field.each_in_list([&](Field& item) { form(item, sample); });
  };
}

/// Values under names of the user's choosing, into a std::map or, in the order of the names, into
/// a std::vector of things that have a `name`.
template <class Form = Plain>
[[nodiscard]] auto named(Form form = {}) {
  return [=](Field& field, auto& items) {
    if (!field.given() && field.shape() == nullptr) return;
    field.each_named([&](Field& item, const std::string& name) {
      if constexpr (requires { items.back(); }) {
        items.emplace_back().name = name;
        form(item, items.back());
      } else {
        form(item, items[name]);
      }
    });
  };
}

/// A value that is written either as one word or number, or as a section. It is written back in the
/// form given; if it is not given, in `longer`.
template <class Shorter, class Longer>
[[nodiscard]] auto either(Shorter shorter, Longer longer) {
  return [=](Field& field, auto& value) {
    if (field.shape() != nullptr) {
      field.describe_alternative([&](Field& other) { shorter(other, value); });
      return field.describe_alternative([&](Field& other) { longer(other, value); });
    }
    if (field.given() && field.node().is_scalar()) return shorter(field, value);
    longer(field, value);
  };
}

/// A list, or its only item.
template <class Form = Plain>
[[nodiscard]] auto one_or_list_of(Form form = {}) {
  const auto one = [=]<class Item>(Field& field, std::vector<Item>& items) {
    Item item{};
    form(field, item);
    if (field.given()) items = {std::move(item)};
  };
  return either(one, list_of(form));
}

}  // namespace spillway
