#include "spillway/analysis/plan/candidates.hpp"

#include <algorithm>
#include <ranges>
#include <set>

namespace spillway::plan {
namespace {

constexpr std::string_view groups_key = "platform.groups.";
/// If so many candidates from all over the grid are not valid, none is taken to be.
constexpr std::size_t most_tries = 200;

/// Axes with the same name are in one block.
std::string block_name(const std::string& key) {
  if (!key.starts_with(groups_key) || key.ends_with(".count")) return key;
  return key.substr(0, key.find('.', groups_key.size()));
}

std::string text_of_fault(const std::vector<Problem>& problems) {
  return Problem{{.key = problems.front().where.key}, problems.front().cause}.text();
}

}  // namespace

/// Loads the few candidates that tell of all.
class Candidates::Survey {
 public:
  Survey(Candidates& list, const Loader& load, const std::vector<std::string>& lost_hosts)
      : list_(list), load_(load), lost_hosts_(lost_hosts) {}

  Prices prices;
  std::map<std::size_t, std::vector<Problem>> faults;  ///< By point.

  /// The first point that is valid gives the groups and the resources.
  Figures measure(std::size_t point) {
    try {
      const Scenario scenario = load_(point);
      const std::vector<Resource> resources = plan::resources_of(scenario, lost_hosts_);
      prices.note(scenario.platform);
      return figures(hardware_of(scenario.platform), resources);
    } catch (const BadInput& error) {
      faults[point] = error.problems();
      return {};
    }
  }

  void find_base() {
    const std::size_t last = grid_.size() - 1;
    StudyProblems all;
    for (std::size_t i = 0; i <= std::min(last, most_tries); ++i) {
      base_point_ = i == 0 ? 0 : last - (i - 1) * std::max<std::size_t>(last / most_tries, 1);
      list_.base_ = measure(base_point_);
      if (!list_.base_.empty()) return;
      all.add(faults[base_point_]);
    }
    all.throw_any();
  }

  void measure(Block& block) {
    std::size_t places = 1;
    for (const std::size_t axis : block.axes) places *= grid_.values(axis).size();
    std::set<Figures> sizes;
    block.only_resizes = std::ranges::all_of(block.axes, [&](auto axis) { return resizes(axis); });
    for (std::size_t place = 0; place < places; ++place) {
      const std::size_t point = moved(block, place);
      Figures& change =
          block.changes.emplace_back(point == base_point_ ? list_.base_ : measure(point));
      block.faults.push_back(change.empty() ? lasting_fault(block, point) : "");
      if (change.empty()) continue;
      std::ranges::transform(change, list_.base_, change.begin(), std::minus());
      // Values that give the same sizes differ in something that sizes do not tell.
      block.only_resizes &=
          sizes.emplace(change.begin() + 2 * std::ssize(list_.groups_), change.end()).second;
    }
  }

 private:
  Figures figures(const std::vector<HostGroup>& hardware, const std::vector<Resource>& resources) {
    if (list_.groups_.empty()) {
      for (const HostGroup& group : hardware) list_.groups_.push_back(group.name);
      list_.groups_.emplace_back();  // For all that only other candidates have.
      list_.resources_ = resources;
    }
    Figures all(2 * list_.groups_.size());
    for (const HostGroup& group : hardware) {
      const auto place = std::find(list_.groups_.begin(), list_.groups_.end() - 1, group.name);
      double* hosts = &all[2 * static_cast<std::size_t>(place - list_.groups_.begin())];
      hosts[1] = (hosts[0] * hosts[1] + group.cost_per_hour) / (hosts[0] + group.count);
      hosts[0] += group.count;
    }
    for (const Resource& known : list_.resources_) {
      const auto own = std::ranges::find_if(resources, [&](const Resource& it) {
        return it.part == known.part && it.owners == known.owners;
      });
      const Size& size = own == resources.end() ? known.size : own->size;
      all.insert(all.end(), {size.count, size.each, size.hosts});
    }
    return all;
  }

  [[nodiscard]] bool resizes(std::size_t axis) const {
    const std::string& key = grid_.axes()[axis].key();
    return key.starts_with(groups_key) ||
           std::ranges::count(list_.resources_, key, &Resource::key) > 0;
  }

  [[nodiscard]] std::size_t moved(const Block& block, std::size_t place) const {
    std::size_t point = base_point_;
    for (const std::size_t axis : block.axes | std::views::reverse) {
      point = grid_.moved(point, axis, place % grid_.values(axis).size());
      place /= grid_.values(axis).size();
    }
    return point;
  }

  /// Empty if the first or the last value of another setting makes the point valid, as fewer
  /// replicas do for two hosts. A value that is refused at its own key is a mistake.
  std::string lasting_fault(const Block& block, std::size_t point) {
    const std::vector<Problem> problems = faults[point];
    for (std::size_t axis = 0; axis < grid_.axes().size(); ++axis) {
      if (block.axes == std::vector{axis}) continue;
      for (const std::size_t end : {std::size_t{0}, grid_.values(axis).size() - 1}) {
        const std::size_t other = grid_.moved(point, axis, end);
        if (!faults.contains(other) && !measure(other).empty()) return "";
      }
    }
    for (const Problem& problem : problems) {
      for (const std::size_t axis : block.axes) {
        if (problem.where.key.starts_with(grid_.axes()[axis].key()))
          throw BadInput(std::vector{problem});
      }
    }
    return text_of_fault(problems);
  }

  Candidates& list_;
  const Grid& grid_ = list_.grid_;
  const Loader& load_;
  const std::vector<std::string>& lost_hosts_;
  std::size_t base_point_ = 0;
};

Candidates::Candidates(const Grid& grid, const Loader& load,
                       const std::vector<std::string>& lost_hosts, const std::string& file)
    : grid_(grid) {
  Survey survey(*this, load, lost_hosts);
  survey.find_base();
  std::map<std::string, Block> by_name;
  for (std::size_t axis = 0; axis < grid.axes().size(); ++axis)
    by_name[block_name(grid.axes()[axis].key())].axes.push_back(axis);
  for (auto& [name, block] : by_name) survey.measure(blocks_.emplace_back(std::move(block)));
  survey.prices.check(grid, file);
  priced_ = survey.prices.complete();
  currency_ = survey.prices.currency();

  for (std::size_t point = 0; point < grid.size(); ++point) {
    Candidate& candidate = all_.emplace_back(point);
    bool adds_up = true;
    for (const Block& block : blocks_) {
      const std::size_t place = place_in(block, point);
      if (!block.only_resizes) candidate.family = candidate.family * block.changes.size() + place;
      if (candidate.fault.empty()) candidate.fault = block.faults[place];
      adds_up &= !block.changes[place].empty();
    }
    if (!adds_up && candidate.fault.empty() && (exceptions_[point] = survey.measure(point)).empty())
      candidate.fault = text_of_fault(survey.faults[point]);
    if (!candidate.fault.empty()) continue;
    const Figures figures = figures_of(point, 2 * groups_.size());
    double cost = 0;
    for (std::size_t i = 0; i < 2 * groups_.size(); i += 2) {
      candidate.rank += figures[i];
      cost += figures[i] * figures[i + 1];
    }
    candidate.cost_per_hour = without_rounding_error(cost);
    if (priced_) candidate.rank = candidate.cost_per_hour;
  }
}

std::size_t Candidates::place_in(const Block& block, std::size_t point) const {
  std::size_t place = 0;
  for (const std::size_t axis : block.axes)
    place = place * grid_.values(axis).size() + grid_.position(point, axis);
  return place;
}

Candidates::Figures Candidates::figures_of(std::size_t point, std::size_t count) const {
  if (exceptions_.contains(point)) return exceptions_.at(point);
  Figures figures = base_;
  double* const sums = figures.data();
  for (const Block& block : blocks_) {
    const double* const change = block.changes[place_in(block, point)].data();
    for (std::size_t i = 0; i < count; ++i) sums[i] += change[i];
  }
  return figures;
}

std::vector<Size> Candidates::sizes_of(std::size_t point) const {
  const Figures figures = figures_of(point, base_.size());
  std::vector<Size> sizes(resources_.size());
  const double* next = &figures[2 * groups_.size()];
  for (Size& size : sizes) {
    size = {next[0], next[1], next[2]};
    next += 3;
  }
  return sizes;
}

std::vector<Resource> Candidates::resources_of(std::size_t point) const {
  std::vector<Resource> resources = resources_;
  const std::vector<Size> sizes = sizes_of(point);
  for (std::size_t i = 0; i < sizes.size(); ++i) resources[i].size = sizes[i];
  return resources;
}

}  // namespace spillway::plan
