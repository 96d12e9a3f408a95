#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <fmt/core.h>

#include "spillway/analysis/plan/result.hpp"
#include "spillway/analysis/report/pages.hpp"
#include "spillway/analysis/report/words.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/sim/scenario/platform.hpp"

namespace spillway::report {
namespace {

using plan::Level, plan::PlanResult, plan::Rejection, plan::TradeOff, plan::Winner;

constexpr std::size_t most_near_misses = 6;

std::string times_the_load(const Level& level) {
  return level.load == 1 ? "the load" : fmt::format("{} times the load", level.load);
}

/// Release 0.1 stored no rate.
std::string load_and_rate(const Level& level) {
  if (std::isnan(level.peak.value())) return times_the_load(level);
  return fmt::format("{} ({} at its peak)", times_the_load(level), readable(level.peak));
}

std::string monthly(double per_hour) {
  if (std::isnan(per_hour)) return amount(no_value);
  return readable_count(per_hour * hours_a_month) + "/month";
}

bool is_valid(const Rejection& one) {
  return !std::isnan(one.cost_per_hour);
}

/// As in "6 ring hosts (i4i.2xlarge) and 2 storm hosts (8 cores)". Hosts with no price are left
/// out, unless none has one.
std::string hosts_in_words(std::vector<plan::HostGroup> groups) {
  const auto is_free = [](const plan::HostGroup& group) { return group.cost_per_hour == 0; };
  if (!std::ranges::all_of(groups, is_free)) std::erase_if(groups, is_free);
  std::string words;
  for (const plan::HostGroup& group : groups) {
    if (!words.empty()) words += &group == &groups.back() ? " and " : ", ";
    words += fmt::format("{} ({})", counted(group.count, group.name + " host"),
                         group.type.empty() ? counted(group.cores, "core") : group.type);
  }
  return words;
}

std::string question(const PlanResult& plan) {
  std::string text = "Must hold the load, with ";
  if (plan.slo.p99) text += "p99 within " + readable(*plan.slo.p99) + " and ";
  text += "loss within " + percent(plan.slo.loss_fraction);
  if (plan.slo.lag) text += ", lag within " + readable(*plan.slo.lag);
  if (const auto disk = plan.slo.disk_fraction)
    text += fmt::format(", disks within {} for {}", percent(*disk), spoken(plan.slo.horizon));
  if (plan.confidence) text += ", in " + percent(*plan.confidence) + " of draws";
  if (plan.survive.empty()) return text;
  return fmt::format(
      "{}, {} the loss of {}", text,
      plan.recovery > Seconds() ? "from " + readable(plan.recovery) + " after" : "through",
      joined(plan.survive, " and "));
}

std::string why_none(const Level& level, bool chooses) {
  const bool certain = level.too_close.empty();
  if (!chooses) {
    return fmt::format("The cluster {} no load within the SLO: {}.",
                       certain ? "holds" : "was shown to hold", level.limit);
  }
  return fmt::format("No candidate {} {}: {}.", certain ? "holds" : "was shown to hold",
                     load_and_rate(level), level.limit);
}

std::string verdict_on(const Level& level, const PlanResult& plan) {
  if (!level.best) return why_none(level, plan.chooses());
  const Winner& best = *level.best;
  // Release 0.1 stored no hardware.
  const std::string hosts =
      best.hardware.empty() ? "the winner below" : hosts_in_words(best.hardware);
  const std::string surely =
      plan.confidence ? " in " + percent(*plan.confidence) + " of draws" : "";
  const std::string cost = best.cost_per_hour > 0 ? ", for " + monthly(best.cost_per_hour) : "";
  if (!plan.chooses()) {
    return fmt::format("The cluster{} holds up to {}{}{}.",
                       best.hardware.empty() ? "" : " of " + hosts, load_and_rate(level), surely,
                       cost);
  }
  const bool compares = !cost.empty() && plan.today && plan.today->cost_per_hour > 0;
  return fmt::format("The {} cluster that holds {}{} is {}{}{}.",
                     cost.empty() ? "smallest" : "cheapest", load_and_rate(level), surely, hosts,
                     cost,
                     compares ? " against " + monthly(plan.today->cost_per_hour) + " today" : "");
}

std::string beside_the_cheapest(const Level& level, bool chooses) {
  const plan::Cheapest& cheapest = *level.cheapest;
  const bool same = level.best &&
                    settings_text(level.best->settings) == settings_text(cheapest.settings) &&
                    level.load == cheapest.load;
  if (same) return "The scenario's own values give the same answer.";
  std::string text = "With the scenario's own values, ";
  if (!chooses) {
    text += fmt::format("it holds {} times the load", cheapest.load);
  } else {
    text += "the answer is " + hosts_in_words(cheapest.hardware);
    if (cheapest.cost_per_hour > 0) text += ", for " + monthly(cheapest.cost_per_hour);
  }
  text += fmt::format(", but that passes in only about {} of draws.",
                      whole_percent(cheapest.confidence));
  if (!cheapest.separating_input) return text;
  return fmt::format(
      "{} What separates them most is {}; `spillway sensitivity` says how to measure it.", text,
      *cheapest.separating_input);
}

std::string against_the_known_error(const Level& level, double error, bool chooses) {
  const std::string known = fmt::format(
      "with costs like these, capacity is usually within a factor of {:.2g} of the truth",
      1 + error);
  const std::string remedy = "The default `plan.confidence` of 90% allows for the uncertain costs.";
  if (!chooses) {
    return fmt::format(
        "That leaves no margin for the model's known error: {}, so the limit may be as low as "
        "{:.2g} times the load. {}",
        known, level.load / (1 + error), remedy);
  }
  const double headroom = level.best->headroom;
  if (headroom >= error) return "The headroom covers the model's known error: " + known + ".";
  const std::string shown = headroom > 0
                                ? "The headroom that runs showed is " + whole_percent(headroom)
                                : "The runs did not establish any headroom";
  return fmt::format("{}, and the model's known error would need {}: {}. {}", shown,
                     whole_percent(error), known, remedy);
}

/// How far to trust a level's answer.
std::vector<std::string> doubts(const Level& level, const PlanResult& plan) {
  if (level.cheapest) return {beside_the_cheapest(level, plan.chooses())};
  if (!level.best || !plan.headroom_needed) return {};
  return {against_the_known_error(level, *plan.headroom_needed, plan.chooses())};
}

std::vector<Fact> facts(const Level& level, bool chooses) {
  if (!level.best) return {};
  const Winner& best = *level.best;
  std::vector<Fact> facts;
  if (best.cost_per_hour > 0)
    facts.push_back({"Cost", monthly(best.cost_per_hour), "or " + price(best.cost_per_hour)});
  if (best.confidence) facts.push_back({"Confidence", percent(*best.confidence), "of draws pass"});
  facts.push_back({"p99 latency", with_margin_above_zero(best.p99, Unit::seconds),
                   "on " + counted(best.confirming_seeds, "fresh seed")});
  facts.push_back(
      {"Loss", with_margin_above_zero(best.loss_fraction, Unit::fraction), "on the same seeds"});
  facts.push_back(
      {"Busiest resource", whole_percent(best.bottleneck.utilization),
       fmt::format("at {} ({})", best.bottleneck.name, word_for(best.bottleneck.kind))});
  if (chooses && best.headroom > 0) {
    facts.push_back(
        {"Headroom", whole_percent(best.headroom),
         best.headroom_by_short_runs ? "more load passed a short run" : "more load passed a run"});
  }
  if (const auto days = best.days_until_disks_fill) {
    facts.push_back({"Disks fill in", counted(*days, "day"), "at the measured growth"});
  }
  return facts;
}

/// As in "6 hosts, lz4".
std::string short_label(const SettingValues& settings) {
  std::vector<std::string> parts;
  for (const auto& [key, value] : settings) {
    const std::string text = plain_text(value);
    if (text.starts_with('{')) {
      parts.push_back(text.substr(1, text.find_first_of(",}") - 1));
    } else {
      parts.push_back(value.is_number() ? text + " " + lower_case(key_in_words(key)) : text);
    }
  }
  return joined(parts, ", ");
}

Listing hardware_listing(const Level& level, const PlanResult& plan) {
  Listing listing{.title = "The hardware",
                  .columns = {"Group", "Hosts", "Type", "Cores", "Memory", "Disk", "Cost", "Today"},
                  .in_terminal = true};
  if (!level.best || !plan.today) return listing;
  for (const plan::HostGroup& group : level.best->hardware) {
    const auto today = std::ranges::find(plan.today->hardware, group.name, &plan::HostGroup::name);
    listing.rows.push_back(
        {group.name, amount(group.count), group.type, amount(group.cores),
         amount(group.memory / gibibytes(1)) + " GiB", amount(group.disk),
         monthly(group.cost_per_hour),
         today == plan.today->hardware.end()
             ? ""
             : counted(today->count, "host") +
                   (today->cost_per_hour > 0 ? ", " + monthly(today->cost_per_hour) : "")});
  }
  return listing;
}

Figure cost_against_p99(const Level& level, const plan::Objective& slo) {
  using enum Series::Style;
  Series winner{"Winner", star};
  Series passing{"Also passes", dots};
  Series close{"Undecided", dots};
  Series rejected{"Rejected", crosses};
  std::set<std::string> plotted;
  const auto plot = [&](Series& series, const plan::Choice& one, double p99,
                        const std::string& note) {
    const std::string settings = settings_text(one.settings);
    if (std::isnan(one.cost_per_hour) || !plotted.insert(settings).second) return;
    series.points.push_back({.x = one.cost_per_hour * hours_a_month,
                             .y = p99,
                             .note = settings + note,
                             .label = std::isfinite(p99) ? short_label(one.settings) : ""});
  };
  if (level.best) plot(winner, *level.best, level.best->p99.mean, "");
  for (const Rejection& one : level.too_close) plot(close, one, one.p99.value(), ": " + one.reason);
  for (const Rejection& one : level.rejected)
    plot(rejected, one, one.p99.value(), ": " + one.reason);
  for (const TradeOff& one : level.trade_off)
    plot(one.meets_slo ? passing : rejected, one, one.p99.value(), "");

  Chart chart{{"Cost (per month)"},
              {"p99 latency", Unit::seconds, true},
              {winner, close, passing, rejected}};
  std::erase_if(chart.series, [](const Series& series) { return series.points.empty(); });
  if (slo.p99) chart.y_marks.push_back({"SLO", slo.p99->value()});
  return {"Cost against p99",
          "Candidates along the top edge have no p99: they were overloaded, or ruled out without a "
          "run.",
          chart};
}

const std::string& remark_on(const Rejection& one) {
  return one.reason;
}

std::string remark_on(const TradeOff& one) {
  return std::string(one.meets_slo ? "yes" : "no") + (one.short_run ? ", by a short run" : "");
}

template <class Kind>
Listing candidates(std::string title, const std::vector<Kind>& all, std::string last_column) {
  Listing listing{.title = std::move(title), .columns = {"Cost"}, .in_terminal = true};
  if (all.empty()) return listing;
  constexpr std::string_view groups = "platform.groups.";
  for (const auto& [key, value] : all[0].settings) {
    listing.columns.push_back(key.substr(key.starts_with(groups) ? groups.size() : 0));
  }
  listing.columns.insert(listing.columns.end(), {"p99", std::move(last_column)});
  for (const Kind& one : all) {
    std::vector<Cell>& row = listing.rows.emplace_back(1, monthly(one.cost_per_hour));
    for (const auto& [key, value] : one.settings) row.emplace_back(plain_text(value));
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

Section section_of(const Level& level, const PlanResult& plan) {
  Bullets answer{.in_terminal = true};
  // The last level's verdict and facts head the page.
  if (&level != &plan.levels.back()) {
    answer.items.push_back(verdict_on(level, plan));
    std::ranges::move(doubts(level, plan), std::back_inserter(answer.items));
    for (const auto& [label, value, detail] : facts(level, true)) {
      answer.items.push_back(fmt::format("{} {} {}.", label, value, detail));
    }
  }
  answer.items.push_back(
      fmt::format("Simulated {} of {}.", level.simulated, counted(level.candidates, "candidate")));
  const auto invalid = std::ranges::find_if_not(level.rejected, is_valid);
  if (invalid != level.rejected.end()) {
    answer.items.push_back(fmt::format(
        "{} could not be run. For example, with {}, {}.",
        counted(static_cast<double>(std::ranges::count(level.rejected, false, is_valid)),
                "candidate"),
        settings_text(invalid->settings), invalid->reason));
  }
  Bullets winner{.title = "The winner", .in_terminal = true};
  if (level.best) {
    winner.title += ", which --out saves as " + level.best->scenario;
    for (const auto& [key, value] : level.best->settings)
      winner.items.push_back(key + ": " + plain_text(value));
  }
  Listing rejected =
      candidates("Every rejected candidate, most expensive first", level.rejected, "Why not");
  rejected.in_terminal = false;
  return {
      "For " + times_the_load(level),
      {answer, hardware_listing(level, plan), winner, Wide{cost_against_p99(level, plan.slo)},
       candidates("Undecided; a longer `duration` may decide", level.too_close, "Why"),
       candidates(level.best ? "The nearest cheaper candidates" : "The most expensive candidates",
                  near_misses(level), "Why not"),
       candidates("The lowest p99 for the cost", decided_trade_off(level), "Passes"), rejected}};
}

Section growth(const std::vector<Level>& levels) {
  Series costs{"Cheapest cluster"};
  for (const Level& level : levels) {
    Point& point = costs.points.emplace_back(level.load);
    if (!level.best) continue;
    point.y = level.best->cost_per_hour * hours_a_month;
    point.note = settings_text(level.best->settings);
  }
  return {"As the load grows",
          {Figure{"Cost against load", "",
                  Chart{{"Load (times the scenario's)"}, {"Cost (per month)"}, {costs}}}}};
}

Bullets by_section(const std::vector<std::string>& keys) {
  std::map<std::string, std::vector<std::string>> sections;
  for (const std::string& key : keys) {
    sections[key.substr(0, key.rfind('.'))].push_back(key.substr(key.rfind('.') + 1));
  }
  Bullets bullets{.in_terminal = true};
  for (const auto& [section, names] : sections)
    bullets.items.push_back(section + ": " + joined(names, ", "));
  return bullets;
}

}  // namespace

Page plan_page(const PlanResult& plan) {
  Page page{.kind = "Plan",
            .name = plan.name,
            .about = question(plan),
            .verdict = verdict_on(plan.levels.back(), plan),
            .tone = plan.levels.back().best ? Tone::good : Tone::bad,
            .remarks = doubts(plan.levels.back(), plan),
            .facts = facts(plan.levels.back(), plan.chooses()),
            .provenance = "Spillway " + plan.provenance.version};
  if (const Level& last = plan.levels.back(); last.best && !last.too_close.empty()) {
    page.remarks.push_back(fmt::format("The runs could not decide {}, which may also pass.",
                                       counted(last.too_close.size(), "cheaper candidate")));
  }
  if (!plan.assumed_costs.empty()) {
    page.remarks.push_back(
        fmt::format("The plan rests on {}, which `spillway fit` can fit to runs on your cluster.",
                    counted(plan.assumed_costs.size(), "assumed cost")));
  }

  if (plan.levels.size() > 1) page.sections.push_back(growth(plan.levels));
  if (plan.chooses()) {
    for (const Level& level : plan.levels) page.sections.push_back(section_of(level, plan));
  }
  page.sections.push_back({"Warnings", {Bullets{.items = plan.warnings}}});
  page.sections.push_back({"Assumed costs", {by_section(plan.assumed_costs)}});
  return page;
}

}  // namespace spillway::report
