#pragma once

#include <any>
#include <map>
#include <typeindex>

namespace spillway {

/// One value of each type, so that a subsystem can keep its part of a scenario or of a summary in a
/// struct that no other code names. A class that derives from this may hold some as its bases.
class SectionSet {
 public:
  virtual ~SectionSet() = default;

  template <class Section>
  [[nodiscard]] Section& of() {
    if (auto* base = dynamic_cast<Section*>(this)) return *base;
    return std::any_cast<Section&>(others_.try_emplace(typeid(Section), Section()).first->second);
  }
  template <class Section>
  [[nodiscard]] const Section& of() const {
    return const_cast<SectionSet*>(this)->of<Section>();
  }

 private:
  mutable std::map<std::type_index, std::any> others_;
};

}  // namespace spillway
