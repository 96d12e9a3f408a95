#include "spillway/analysis/runner/grid.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>

#include <fmt/core.h>

namespace spillway {
namespace {

void check_size(const std::vector<Axis>& axes, int repeats) {
  double runs = repeats;
  std::string factors;
  for (const Axis& axis : axes) {
    runs *= axis.size();
    factors += (factors.empty() ? "" : " × ") + readable_count(axis.size());
  }
  if (runs <= largest_study) return;
  if (repeats > 1) factors += (factors.empty() ? "" : " × ") + readable_count(repeats) + " seeds";
  const bool product = axes.size() > 1 || repeats > 1;
  throw BadInput({}, fmt::format("this study has {:.0f} runs{}, and the limit is {:.0f}; "
                                 "take wider steps, or split it",
                                 runs, product ? " (" + factors + ")" : "", largest_study));
}

}  // namespace

Grid::Grid(std::vector<Axis> axes, int repeats) : axes_(std::move(axes)), strides_(axes_.size()) {
  check_size(axes_, repeats);
  for (const Axis& axis : axes_) {
    if (std::ranges::count(axes_, axis.key(), &Axis::key) > 1) {
      throw BadInput(axis.where(), "is varied twice; list its values together");
    }
    if (axis.key() == "seed") throw BadInput(axis.where(), "is not a setting to vary; use --seeds");
    std::vector<std::string>& values = values_.emplace_back();
    for (std::set<std::string> seen; static_cast<double>(values.size()) < axis.size();) {
      if (!seen.insert(values.emplace_back(axis[values.size()])).second)
        throw BadInput(axis.where(), fmt::format("has the value {} twice", values.back()));
    }
  }
  for (std::size_t axis = axes_.size(); axis-- > 0;) {
    strides_[axis] = size_;
    size_ *= values_[axis].size();
  }
}

std::size_t Grid::position(std::size_t point, std::size_t axis) const {
  return point / strides_[axis] % values_[axis].size();
}

std::size_t Grid::moved(std::size_t point, std::size_t axis, std::size_t to) const {
  return point - position(point, axis) * strides_[axis] + to * strides_[axis];
}

Settings Grid::settings(std::size_t point) const {
  Settings settings;
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
    settings.push_back(axes_[axis].key() + "=" + values_[axis][position(point, axis)]);
  }
  return settings;
}

SettingValues Grid::setting_values(std::size_t point) const {
  SettingValues settings;
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
    settings.emplace_back(axes_[axis].key(), typed_value(values_[axis][position(point, axis)]));
  }
  return settings;
}

LoadedScenario Grid::load(const StudyScenario& scenario, std::size_t point,
                          const Settings& further) const {
  try {
    return scenario.load(settings(point) + further);
  } catch (const BadInput& faults) {
    std::vector<Problem> problems = faults.problems();
    for (Problem& problem : problems) {
      const std::string key = problem.where.key;
      const auto axis = std::ranges::find_if(axes_, [&](const Axis& candidate) {
        return key.starts_with(candidate.key()) || candidate.key().starts_with(key);
      });
      if (problem.where.file != "--set" || key.empty() || axis == axes_.end()) continue;
      problem.where = axis->where();
      problem.where.key = key;
    }
    throw BadInput(problems);
  }
}

std::vector<Axis> axes_of(const std::vector<Varied>& varied) {
  std::vector<Axis> axes;
  for (const Varied& key : varied) axes.emplace_back(key.name, key.values, key.where);
  return axes;
}

Tree typed_value(const std::string& text) {
  if (text == "true" || text == "false") return to_tree(text == "true");
  // What is not a number leaves these at zero, and so is not written back as it came.
  std::int64_t whole = 0;
  double number = 0;
  std::from_chars(text.data(), text.data() + text.size(), whole);
  std::from_chars(text.data(), text.data() + text.size(), number);
  if (std::to_string(whole) == text) return to_tree(whole);
  return std::isfinite(number) && plain_text(to_tree(number)) == text ? to_tree(number)
                                                                      : to_tree(text);
}

std::string plain_text(const Tree& value) {
  if (value.kind == Tree::Kind::null || value.kind == Tree::Kind::text) return value.text;
  std::string text = json_text(value, JsonLayout::one_line);
  text.pop_back();
  return text;
}

std::string settings_text(const SettingValues& settings) {
  std::string text;
  for (const auto& [key, value] : settings) {
    text += (text.empty() ? "" : ", ") + key + "=" + plain_text(value);
  }
  return text;
}

}  // namespace spillway
