#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include "spillway/analysis/report/pages.hpp"
#include "spillway/analysis/report/plan_sections.hpp"
#include "spillway/analysis/report/words.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/sim/scenario/platform.hpp"

namespace spillway::report {
namespace {

using plan::Level, plan::PlanResult, plan::Winner;

/// Hardware is budgeted by the year.
constexpr double days_of_a_budget = 365;

std::string times_the_load(const Level& level) {
  return level.load == 1 ? "the load" : fmt::format("{} times the load", level.load);
}

/// Release 0.1 stored no rate.
std::string load_and_rate(const Level& level) {
  if (std::isnan(level.peak.value())) return times_the_load(level);
  return fmt::format("{} ({} at its peak)", times_the_load(level), readable(level.peak));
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
    text += ", disks within " + percent(*disk) +
            (plan.slo.horizon > Seconds() ? " for " + spoken(plan.slo.horizon) : "");
  if (plan.survive.empty()) return text;
  return fmt::format(
      "{}, {} the loss of {}", text,
      plan.recovery > Seconds() ? "from " + readable(plan.recovery) + " after" : "through",
      joined(plan.survive, " and "));
}

std::string why_none(const Level& level, bool chooses) {
  const bool certain = level.too_close.empty();
  const std::string advice = level.advice.empty() ? "" : " " + level.advice;
  if (!chooses) {
    return fmt::format("The cluster {} no load within the limits: {}.{}",
                       certain ? "holds" : "was shown to hold", level.limit, advice);
  }
  return fmt::format(
      "No candidate {} {}: {}{}.{}", certain ? "holds" : "was shown to hold", load_and_rate(level),
      level.nearest ? "even with " + choice_in_words(*level.nearest) + ", " : "", level.limit,
      advice.empty() && certain ? " Add settings or larger hosts to `plan.choose`." : advice);
}

std::string for_the_price(const plan::Choice& choice, const PlanResult& plan) {
  return choice.cost_per_hour > 0 ? ", for " + monthly(choice.cost_per_hour, plan) + " a month"
                                  : "";
}

std::string verdict_on(const Level& level, const PlanResult& plan) {
  if (!level.best) return why_none(level, plan.chooses());
  const Winner& best = *level.best;
  // Release 0.1 stored no hardware.
  const std::string hosts =
      best.hardware.empty() ? choice_in_words(best) : hosts_in_words(best.hardware);
  const std::string surely =
      plan.confidence ? " with " + percent(*plan.confidence) + " confidence" : "";
  if (!plan.chooses()) {
    return fmt::format("The cluster{} holds up to {}{}.", hosts.empty() ? "" : " of " + hosts,
                       load_and_rate(level), surely);
  }
  const std::string cost = for_the_price(best, plan);
  const double today = plan.cost_today_beside(best);
  return fmt::format("The {} cluster that holds {}{} is {}{}{}.",
                     cost.empty() ? "smallest" : "cheapest", load_and_rate(level), surely, hosts,
                     cost, today > 0 ? " against " + monthly(today, plan) + " today" : "");
}

/// What to do besides buying.
std::vector<std::string> changes_in_words(const Level& level) {
  std::vector<std::string> lines;
  if (!level.best) return lines;
  for (const auto& [key, from, to] : level.best->free_changes)
    lines.push_back(
        fmt::format("At no cost, change {} from {} to {}.", setting_in_words(key), from, to));
  for (const auto& [key, value] : level.best->settings) {
    if (!key.starts_with("platform."))
      lines.push_back(fmt::format("Set {} to {}.", setting_in_words(key), value_in_words(value)));
  }
  return lines;
}

bool has_a_cheaper_option(const Level& level) {
  return level.cheapest &&
         (!level.best || level.load != level.cheapest->load ||
          settings_text(level.best->settings) != settings_text(level.cheapest->settings));
}

Section cheaper_option(const Level& level, const PlanResult& plan) {
  if (!has_a_cheaper_option(level)) return {};
  const plan::Cheapest& cheapest = *level.cheapest;
  Bullets lines{.in_terminal = true};
  lines.items.push_back(
      "If every estimate is right, " +
      (plan.chooses()
           ? hosts_in_words(cheapest.hardware) + " would do" + for_the_price(cheapest, plan)
           : fmt::format("the cluster holds {} times the load", cheapest.load)) +
      ".");
  lines.items.push_back(fmt::format("The risk that it does not is up to about {}.",
                                    whole_percent(1 - cheapest.confidence)));
  if (cheapest.separating_input) {
    lines.items.push_back(fmt::format(
        "Most of that risk lies in the estimate of {}. The sensitivity command says how "
        "to measure it.",
        setting_in_words(*cheapest.separating_input)));
  }
  return {plan.chooses() ? "The cheaper option" : "The bolder answer", {lines}};
}

std::string against_the_known_error(const Level& level, double error, bool chooses) {
  const std::string known = fmt::format(
      "with costs like these, capacity is usually within a factor of {:.2g} of the truth",
      1 + error);
  const std::string remedy = "The default confidence of 90% allows for the uncertain costs.";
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

/// What is wrong with an answer, and how badly. The page takes the colour of the worst.
std::vector<std::pair<Tone, std::string>> doubts(const Level& level, const PlanResult& plan) {
  if (!level.best) return {{Tone::bad, ""}};
  const Winner& best = *level.best;
  std::vector<std::pair<Tone, std::string>> all;
  if (!plan.chooses() && level.load < 1) {
    const bool may_hold = level.cheapest && level.cheapest->load >= 1;
    all.emplace_back(may_hold ? Tone::caution : Tone::bad,
                     "That is less than the scenario's own load.");
  }
  if (!level.cheapest && plan.headroom_needed) {
    const bool covered = plan.chooses() && best.headroom >= *plan.headroom_needed;
    all.emplace_back(covered ? Tone::good : Tone::caution,
                     against_the_known_error(level, *plan.headroom_needed, plan.chooses()));
  }
  if (const auto days = best.days_until_disks_fill; days && *days < days_of_a_budget)
    all.emplace_back(Tone::caution, "At that load the disks are full in " +
                                        counted(std::round(*days), "day") + ".");
  if (!level.breaks.empty() && level.breaks[0].month < level.month && level.breaks[0].month)
    all.emplace_back(Tone::caution,
                     "Rows pile up while the load grows, so the disks reach their limit sooner, " +
                         when_reached(*level.breaks[0].month) + ".");
  if (level.cheapest && !has_a_cheaper_option(level) && plan.chooses())
    all.emplace_back(Tone::good, "No cheaper candidate passes, even with no allowance for error.");
  if (!level.too_close.empty()) {
    all.emplace_back(Tone::good, fmt::format("The runs could not decide {}, which may also pass.",
                                             counted(level.too_close.size(), "cheaper candidate")));
  }
  return all;
}

void add_costs(std::vector<Fact>& facts, const Winner& best, const PlanResult& plan) {
  if (best.cost_per_hour <= 0) return;
  facts.push_back({"Cost a month", monthly(best.cost_per_hour, plan),
                   monthly(12 * best.cost_per_hour, plan) + " a year"});
  const double today = plan.cost_today_beside(best);
  if (!plan.chooses() || today <= 0) return;
  const double more = best.cost_per_hour - today;
  facts.push_back({"Against today", (more < 0 ? "−" : "+") + monthly(std::abs(more), plan),
                   "a month, from " + monthly(today, plan)});
}

bool stores_data(const plan::HostGroup& group) {
  return group.space_use.has_value();
}

std::vector<Fact> facts(const Level& level, const PlanResult& plan) {
  if (!level.best) return {};
  const Winner& best = *level.best;
  std::vector<Fact> facts;
  add_costs(facts, best, plan);
  if (best.confidence)
    facts.push_back(
        {"Confidence", percent(*best.confidence), "or more, given the uncertain inputs"});
  if (level.month) {
    facts.push_back({"That load comes", when_reached(*level.month),
                     "at " + percent(plan.growth.value_or(0)) + " growth a month"});
  }
  facts.push_back({"p99 latency", with_margin_above_zero(best.p99, Unit::seconds),
                   "on " + counted(best.confirming_seeds, "fresh seed")});
  if (best.loss_fraction.mean > 0)
    facts.push_back(
        {"Loss", with_margin_above_zero(best.loss_fraction, Unit::fraction), "on the same seeds"});
  if (best.recovers_in > Seconds())
    facts.push_back(
        {"A loss stalls traffic", spoken(*best.recovers_in), "and the backlog then clears"});
  facts.push_back(
      {"Busiest resource", whole_percent(best.bottleneck.utilization),
       best.bottleneck.name +
           (std::ranges::any_of(best.hardware, stores_data) ? ", before the ring ages" : "")});
  if (plan.chooses() && best.headroom > 0)
    facts.push_back({"Headroom", whole_percent(best.headroom), "more load passed a run"});
  if (const auto days = best.days_until_disks_fill)
    facts.push_back({"Disks fill in", counted(std::round(*days), "day"), "at that load"});
  return facts;
}

/// The last level's answer heads the page, and any other heads its own sections.
Section answer_for(const Level& level, const PlanResult& plan) {
  Bullets answer{.items = {verdict_on(level, plan)}, .in_terminal = true};
  std::ranges::copy(changes_in_words(level), std::back_inserter(answer.items));
  for (const auto& [tone, doubt] : doubts(level, plan)) {
    if (!doubt.empty()) answer.items.push_back(doubt);
  }
  for (const auto& [label, value, detail] : facts(level, plan))
    answer.items.push_back(fmt::format("{} {} ({}).", label, value, detail));
  return {"For " + times_the_load(level), {answer}};
}

Bullets by_section(const std::vector<std::string>& keys) {
  std::map<std::string, std::vector<std::string>> sections;
  for (const std::string& key : keys) {
    sections[key_in_words(key.substr(0, key.rfind('.')))].push_back(
        lower_case(title_of(key.substr(key.rfind('.') + 1))));
  }
  Bullets bullets;
  for (const auto& [section, names] : sections)
    bullets.items.push_back(section + ": " + joined(names, ", "));
  return bullets;
}

}  // namespace

Page plan_page(const PlanResult& plan) {
  const Level& last = plan.levels.back();
  Page page{.kind = "Plan",
            .name = plan.name,
            .about = question(plan),
            .verdict = verdict_on(last, plan),
            .tone = Tone::good,
            .findings = changes_in_words(last),
            .facts = facts(last, plan),
            .provenance = "Spillway " + plan.provenance.version};
  if (plan.levels.size() > 1) page.sections.push_back(cost_against_load(plan));
  for (auto level = plan.levels.rbegin(); level != plan.levels.rend(); ++level) {
    for (const auto& [tone, doubt] : doubts(*level, plan)) {
      page.tone = std::max(page.tone, tone);
      if (&*level == &last && !doubt.empty()) page.remarks.push_back(doubt);
    }
    if (&*level != &last) page.sections.push_back(answer_for(*level, plan));
    std::vector<Section> sections = sections_of(*level, plan);
    sections.insert(sections.begin() + (plan.chooses() ? 1 : 0), cheaper_option(*level, plan));
    for (Section& section : sections) {
      if (plan.levels.size() > 1) section.title += fmt::format(", at {}×", level->load);
      page.sections.push_back(std::move(section));
    }
  }
  for (const auto& [system, error] : plan.model_errors) {
    if (error.is_exact()) continue;
    page.remarks.push_back(fmt::format(
        "{}'s real capacity is most likely {:g} to {:g} times the simulated. Basis: {}.",
        title_of(system), error.capacity_low, error.capacity_high, error.basis));
  }
  page.sections.push_back({"Warnings", {Bullets{.items = plan.warnings}}});
  page.sections.push_back({"Assumed costs", {by_section(plan.assumed_costs)}});
  return page;
}

}  // namespace spillway::report
