#include "spillway/analysis/report/plan_sections.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include <fmt/core.h>

#include "spillway/analysis/report/words.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/sim/scenario/platform.hpp"

namespace spillway::report {
namespace {

using plan::Level, plan::PlanResult, plan::Rejection, plan::TradeOff;

constexpr std::size_t most_near_misses = 6;

bool is_valid(const Rejection& one) {
  return !std::isnan(one.cost_per_hour);
}

bool counts_hosts(const std::string& key) {
  return key.starts_with("platform.groups.") && key.ends_with(".count");
}

/// As in "6 ring hosts".
std::string hosts_counted(const std::string& key, const Tree& count) {
  std::string words = value_in_words(count) + " " + lower_case(key_in_words(key));
  if (words.starts_with("1 ")) words.pop_back();
  return words;
}

std::string heading_of(const std::string& key) {
  if (key.starts_with("platform.")) return key_in_words(key);
  const std::string words = setting_in_words(key);
  return title_of(words.starts_with("the ") ? words.substr(4) : words);
}

/// As in "6, lz4".
std::string short_label(const SettingValues& settings) {
  std::vector<std::string> parts;
  for (const auto& [key, value] : settings) {
    const std::string text = value_in_words(value);
    if (counts_hosts(key)) {
      parts.push_back(hosts_counted(key, value));
    } else {
      const std::string last_word = lower_case(title_of(key.substr(key.rfind('.') + 1)));
      parts.push_back(value.is_number() ? last_word + " " + text : text.substr(0, text.find(',')));
    }
  }
  return joined(parts, ", ");
}

Axis cost_axis(const PlanResult& plan) {
  return {plan.currency.empty() ? "Cost (a month)" : "Cost (" + plan.currency + " a month)"};
}

Listing hardware_listing(const plan::Winner& best, const PlanResult& plan) {
  Listing listing{
      .title = "The hardware",
      .columns = {"Group", "Hosts", "Type", "Cores", "Memory", "Disk", "A month", "Today"},
      .in_terminal = true};
  if (!plan.today) return listing;
  for (const plan::HostGroup& group : best.hardware) {
    const auto today = std::ranges::find(plan.today->hardware, group.name, &plan::HostGroup::name);
    std::string now;
    if (today != plan.today->hardware.end())
      now = counted(today->count, "host") + (today->type.empty() ? "" : " (" + today->type + ")");
    listing.rows.push_back(
        {group.name, amount(group.count), group.type, amount(group.cores),
         amount(group.memory / gibibytes(1)) + " GiB", amount(group.disk),
         group.cost_per_hour > 0 ? monthly(group.cost_per_hour, plan) : "no price", now});
  }
  return listing;
}

Listing bill_listing(const plan::Winner& best, const PlanResult& plan) {
  Listing listing{.title = "The bill",
                  .caption = joined(plan.price_basis, " "),
                  .columns = {"Item", "A month", "A year"},
                  .in_terminal = true};
  if (!best.bill || best.bill->total() == 0) return listing;
  const plan::Bill today = plan.today.value_or(plan::Today()).bill.value_or(plan::Bill());
  const bool compares = plan.cost_today_beside(best) > 0;
  const auto add = [&](const char* item, double sum, double now) {
    listing.rows.push_back({{item}, money(sum, plan), money(12 * sum, plan)});
    if (compares) listing.rows.back().push_back(money(now, plan));
  };
  if (compares) listing.columns.emplace_back("Today, a month");
  add("Hosts", best.bill->hosts, today.hosts);
  add("Volumes", best.bill->disks, today.disks);
  add("Traffic between zones", best.bill->traffic, today.traffic);
  add("Total", best.bill->total(), today.total());
  return listing;
}

Listing use_listing(const plan::Winner& best, const PlanResult& plan) {
  Listing listing{
      .title = "How busy it is",
      .caption =
          fmt::format("The busiest host of each group at the peak{}, with compactions under way.",
                      plan.survive.empty() ? "" : ", after the loss"),
      .columns = {"Group", "CPU", "Disk time",
                  plan.slo.horizon > Seconds() ? "Disk space within " + spoken(plan.slo.horizon)
                                               : "Disk space"},
      .in_terminal = true};
  const auto meter = [](std::optional<double> use) { return use ? Cell::meter(*use) : Cell(); };
  for (const plan::HostGroup& group : best.hardware) {
    if (group.cpu_use)
      listing.rows.push_back(
          {group.name, meter(group.cpu_use), meter(group.disk_use), meter(group.space_use)});
  }
  if (std::ranges::any_of(best.hardware, [](const auto& it) { return it.space_use.has_value(); }))
    return listing;
  listing.caption = "The busiest host of each group at the peak.";
  listing.columns.resize(2);
  for (std::vector<Cell>& row : listing.rows) row.resize(2);
  return listing;
}

Figure cost_against_p99(const Level& level, const PlanResult& plan) {
  using enum Series::Style;
  Series winner{"Winner", star};
  Series passing{"Also passes", dots};
  Series close{"Undecided", dots};
  Series rejected{"Rejected", crosses};
  std::set<std::string> plotted;
  const auto plot = [&](Series& series, const plan::Choice& one, double p99,
                        const std::string& note) {
    if (std::isnan(one.cost_per_hour) || !plotted.insert(settings_text(one.settings)).second)
      return;
    series.points.push_back({.x = one.cost_per_hour * hours_a_month,
                             .y = p99,
                             .note = choice_in_words(one) + note,
                             .label = std::isfinite(p99) ? short_label(one.settings) : ""});
  };
  if (level.best) plot(winner, *level.best, level.best->p99.mean, "");
  for (const Rejection& one : level.too_close) plot(close, one, one.p99.value(), ": " + one.reason);
  for (const Rejection& one : level.rejected) {
    if (one.simulated) plot(rejected, one, one.p99.value(), ": " + one.reason);
  }
  for (const TradeOff& one : level.trade_off)
    plot(one.meets_slo ? passing : rejected, one, one.p99.value(), "");

  Chart chart{
      cost_axis(plan), {"p99 latency", Unit::seconds, true}, {winner, close, passing, rejected}};
  std::erase_if(chart.series, [](const Series& series) { return series.points.empty(); });
  if (plan.slo.p99) chart.y_marks.push_back({"Limit", plan.slo.p99->value()});
  return {"Cost against p99",
          "The candidates that were simulated, with the scenario's own values. Those along the top "
          "edge failed before they had such a p99.",
          chart};
}

const std::string& remark_on(const Rejection& one) {
  return one.reason;
}

std::string remark_on(const TradeOff& one) {
  return one.meets_slo ? "yes" : "no";
}

template <class Kind>
Listing candidates(std::string title, const std::vector<Kind>& all, std::string last_column,
                   const PlanResult& plan) {
  Listing listing{.title = std::move(title), .columns = {"A month"}, .in_terminal = true};
  if (all.empty()) return listing;
  for (const auto& [key, value] : all[0].settings) listing.columns.push_back(heading_of(key));
  listing.columns.insert(listing.columns.end(), {"p99", std::move(last_column)});
  for (const Kind& one : all) {
    std::vector<Cell>& row = listing.rows.emplace_back(1, monthly(one.cost_per_hour, plan));
    for (const auto& [key, value] : one.settings) row.emplace_back(value_in_words(value));
    row.insert(row.end(), {amount(one.p99.value(), Unit::seconds), remark_on(one)});
  }
  return listing;
}

/// The most expensive rejections, without any that costs and fails just as the one before.
std::vector<Rejection> near_misses(const Level& level) {
  std::vector<Rejection> nearest;
  const auto gist = [](const Rejection& one) { return price(one.cost_per_hour) + one.reason; };
  for (const Rejection& one : level.rejected) {
    if (!is_valid(one)) continue;
    if (level.best && one.cost_per_hour > 0 && one.cost_per_hour == level.best->cost_per_hour)
      continue;
    if (!nearest.empty() && gist(nearest.back()) == gist(one)) continue;
    if (nearest.size() < most_near_misses) nearest.push_back(one);
  }
  return nearest;
}

/// Undecided candidates have their own table, and did not fail.
std::vector<TradeOff> decided_trade_off(const Level& level) {
  std::vector<TradeOff> steps = level.trade_off;
  std::erase_if(steps, [&](const TradeOff& step) {
    return std::ranges::any_of(level.too_close, [&](const Rejection& undecided) {
      return settings_text(undecided.settings) == settings_text(step.settings);
    });
  });
  return steps;
}

std::vector<Block> other_candidates(const Level& level, const PlanResult& plan) {
  Bullets effort{.items = {fmt::format("Simulated {} of {}.", level.simulated,
                                       counted(level.candidates, "candidate"))},
                 .in_terminal = true};
  const auto invalid = std::ranges::find_if_not(level.rejected, is_valid);
  if (invalid != level.rejected.end()) {
    effort.items.push_back(fmt::format("Some could not be run. For example, with {}, {}.",
                                       choice_in_words(*invalid), invalid->reason));
  }
  Listing rejected =
      candidates("Rejected candidates, most expensive first", level.rejected, "Why not", plan);
  rejected.in_terminal = false;
  if (rejected.rows.size() == near_misses(level).size()) rejected.rows.clear();
  return {
      effort,
      Wide{cost_against_p99(level, plan)},
      candidates("The lowest p99 for the cost", decided_trade_off(level), "Passes", plan),
      candidates("Undecided; longer runs may decide", level.too_close, "Why", plan),
      candidates(level.best ? "The nearest cheaper candidates" : "The most expensive candidates",
                 near_misses(level), "Why not", plan),
      rejected};
}

std::vector<Block> as_the_load_rises(const Level& level, const PlanResult& plan) {
  constexpr std::array order{"First", "Second", "Third"};
  Listing breaks{.title = "What breaks",
                 .caption =
                     "With the scenario's own values. The lowest load was simulated, and the "
                     "others are extrapolated.",
                 .columns = {"Order", "Times the load", "What"},
                 .in_terminal = true};
  if (plan.growth) breaks.columns.insert(breaks.columns.end() - 1, "When");
  for (std::size_t i = 0; i < std::min(level.breaks.size(), order.size()); ++i) {
    const plan::Break& limit = level.breaks[i];
    breaks.rows.push_back({{order.at(i)}, amount(limit.load), limit.what});
    if (plan.growth)
      breaks.rows.back().insert(breaks.rows.back().end() - 1,
                                when_reached(limit.month.value_or(0)));
  }
  if (level.curve.empty()) return {breaks};

  Series passing{"Passes"};
  Series failing{"Fails", Series::Style::crosses};
  Listing curve{.title = "p99 at each load",
                .columns = {"Times the load", "p99", "Passes"},
                .in_terminal = true};
  for (const auto& [load, p99, passes] : level.curve) {
    (passes ? passing : failing).points.push_back({load, p99.value()});
    curve.rows.push_back({amount(load), amount(p99), {passes ? "yes" : "no"}});
  }
  Chart chart{
      {"Load (times the scenario's)"}, {"p99 latency", Unit::seconds, true}, {passing, failing}};
  std::erase_if(chart.series, [](const Series& series) { return series.points.empty(); });
  if (plan.slo.p99) chart.y_marks.push_back({"Limit", plan.slo.p99->value()});
  if (level.best) chart.x_marks.push_back({"Plan for this", level.load});
  return {breaks, Wide{{"p99 against load", "With the scenario's own values.", chart}}, curve};
}

}  // namespace

std::string money(double sum, const PlanResult& plan) {
  if (std::isnan(sum)) return amount(no_value);
  return in_currency(plan.currency, readable_count(sum));
}

std::string monthly(double per_hour, const PlanResult& plan) {
  return money(per_hour * hours_a_month, plan);
}

std::string value_in_words(const Tree& value) {
  std::string text = plain_text(value);
  std::erase_if(text, [](char letter) { return letter == '{' || letter == '}'; });
  return text;
}

std::string setting_in_words(const std::string& key) {
  constexpr std::array owners{
      std::pair("storm.bolts.", "bolt {}"), std::pair("storm.spouts.", "spout {}"),
      std::pair("streams.", "stream {}"), std::pair("cassandra.tables.", "table {}"),
      std::pair("platform.groups.", "the {} hosts")};
  const auto words_after = [&](std::size_t dot) {
    std::string words = key.substr(dot + 1);
    std::ranges::replace_if(
        words, [](char letter) { return letter == '.' || letter == '_'; }, ' ');
    return words;
  };
  for (const auto& [section, owner] : owners) {
    if (!key.starts_with(section)) continue;
    const std::size_t from = std::string_view(section).size();
    const std::size_t dot = key.find('.', from);
    const std::string name = fmt::format(fmt::runtime(owner), key.substr(from, dot - from));
    return dot == std::string::npos ? name : "the " + words_after(dot) + " of " + name;
  }
  if (key == "storm.load_aware") return "Storm's load-aware shuffle";
  const std::size_t dot = key.find('.');
  if (key.starts_with("storm.") || key.starts_with("cassandra."))
    return title_of(key.substr(0, dot)) + "'s " + words_after(dot);
  return "the " + lower_case(key_in_words(key));
}

std::string choice_in_words(const plan::Choice& choice) {
  std::vector<std::string> parts;
  for (const auto& [key, value] : choice.settings) {
    parts.push_back(counts_hosts(key) ? hosts_counted(key, value)
                                      : setting_in_words(key) + " set to " + value_in_words(value));
  }
  return joined(parts, ", ");
}

std::string when_reached(double month) {
  return month <= 0 ? "already" : fmt::format("in month {:.0f}", std::ceil(month));
}

std::vector<Section> sections_of(const Level& level, const PlanResult& plan) {
  Section answer{plan.chooses() ? "What to buy" : "The cluster"};
  if (level.best) {
    answer.blocks = {hardware_listing(*level.best, plan), bill_listing(*level.best, plan),
                     use_listing(*level.best, plan)};
  }
  if (!plan.chooses()) return {{"As the load rises", as_the_load_rises(level, plan)}, answer};
  return {answer, {"The other candidates", other_candidates(level, plan)}};
}

Section cost_against_load(const PlanResult& plan) {
  Series costs{"Cheapest cluster"};
  for (const Level& level : plan.levels) {
    Point& point = costs.points.emplace_back(level.load);
    if (!level.best) continue;
    point.y = level.best->cost_per_hour * hours_a_month;
    point.note = choice_in_words(*level.best);
  }
  return {"As the load grows",
          {Figure{"Cost against load", "",
                  Chart{{"Load (times the scenario's)"}, cost_axis(plan), {costs}}}}};
}

}  // namespace spillway::report
