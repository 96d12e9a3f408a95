#pragma once

#include <string>

#include "spillway/io/json/fields.hpp"

namespace spillway {

/// A statement as data: a name in sim/wording/phrases.yaml, and the values that its words need.
/// A name that is not listed there is its own wording, so a subsystem can bring phrases of its own.
struct Phrase {
  /// Anything that a field can be, or another phrase. Its name ends in its unit, as a field's does.
  struct Value {
    Value(const char* its_name, const auto& value) : name(its_name), tree(to_tree(value)) {}

    std::string name;
    Tree tree;
  };

  Phrase() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): most phrases are only a name.
  Phrase(std::string its_name, std::initializer_list<Value> its_values = {});

  [[nodiscard]] bool empty() const { return name.empty(); }

  std::string name;
  Named<Tree> values;
};

void declare(Fields& fields, Phrase& phrase);

}  // namespace spillway
