// Puts a run's verdict into words. sim/judge has decided it.

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "spillway/analysis/report/pages.hpp"
#include "spillway/analysis/report/words.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/sim/judge/judge.hpp"
#include "spillway/sim/wording/wording.hpp"

namespace spillway::report {
namespace {

bool is_fine(const Summary& summary) {
  return summary.verdict == RunVerdict::held || summary.verdict == RunVerdict::saturated;
}

/// As in "a, b and c". Only the first few are named.
std::string listed(std::vector<std::string> items) {
  constexpr std::size_t most_named = 4;
  if (items.size() > most_named) {
    const auto others = static_cast<double>(items.size() - most_named + 1);
    items.resize(most_named);
    items.back() = counted(others, "other");
  }
  if (items.size() < 2) return joined(items, "");
  return joined(std::span(items).first(items.size() - 1), ", ") + " and " + items.back();
}

/// As in "p99 for dashboard". A run's only source is not named.
std::string limit_and_sources(const SloResults& slo, const std::string& limit) {
  std::vector<std::string> names;
  for (const auto& [name, source] : slo.sources) {
    if (std::ranges::count(source.missed, limit) > 0) names.push_back(name);
  }
  return names.empty() || slo.sources.size() == 1 ? limit : limit + " for " + listed(names);
}

std::string slo_clause(const Summary& summary) {
  const bool lasts = summary.verdict == RunVerdict::saturated ||
                     std::ranges::none_of(summary.findings, [&](const Finding& finding) {
                       return judge::ends_the_load(finding, summary.duration);
                     });
  const std::string for_now = lasts ? "" : " for now";
  const std::string of_load = is_fine(summary) ? for_now : "";
  if (!summary.slo || summary.partial) return of_load;
  std::vector<std::string> missed;
  for (const std::string& limit : summary.slo->missed)
    missed.push_back(limit_and_sources(*summary.slo, limit));
  if (!missed.empty()) return of_load + ", missing the SLO on " + joined(missed, " and ");
  // Limits that have held so far say nothing while a backlog may be growing.
  const bool telling =
      summary.verdict != RunVerdict::not_held && summary.verdict != RunVerdict::inconclusive;
  return telling && of_load.empty() ? ", within the SLO" + for_now : of_load;
}

/// Reads and messages do not add up, so each source has its own rate, the highest first.
std::string rates(const Summary& summary, Rate Traffic::*rate) {
  if (summary.sources.size() < 2) return amount(summary.*rate);
  Named<SourceResults> sources = summary.sources;
  std::ranges::stable_sort(sources, std::greater(),
                           [&](const auto& it) { return it.second.*rate; });
  std::vector<std::string> parts;
  for (const auto& [name, source] : sources)
    parts.push_back(amount(source.*rate) + " from " + name);
  return listed(parts);
}

std::string opening(const Summary& summary) {
  const std::string load = "load of " + rates(summary, &Traffic::offered);
  switch (summary.verdict) {
    case RunVerdict::held:
      return "The " + load + " is held";
    case RunVerdict::degraded:
      return "The " + load + " is not held throughout";
    case RunVerdict::not_held:
      return "The load is not held";
    case RunVerdict::saturated:
      return "Sent as fast as it is accepted, the load runs at " +
             rates(summary, &Traffic::throughput);
    case RunVerdict::inconclusive:
      break;
  }
  return "This run cannot tell whether the load is held";
}

std::string what_limits(const Summary& summary) {
  // A healthy ring's disks are busy during each flush.
  const bool at_peak = summary.verdict == RunVerdict::held && peak_stands_out(summary) &&
                       summary.peak->kind != ResourceKind::disk;
  const ResourceUse& use = at_peak ? *summary.peak : summary.bottleneck;
  return fmt::format("the busiest resource is {} ({}), {} busy{}", use.name, word_for(use.kind),
                     whole_percent(use.utilization), at_peak ? " at the peak" : "");
}

/// A result of release 0.1 has no findings, so its totals must give the reason.
std::string reason_from_totals(const Summary& summary) {
  if (summary.partial) return "the run was interrupted";
  if (summary.messages.offered == 0) return "no message is offered";
  if (summary.messages.completed == 0) return "no message completes";
  if (summary.messages.lost > 0) return percent(summary.loss_fraction) + " of messages are lost";
  return summary.stable ? what_limits(summary) : "a backlog is still growing";
}

/// The reason for a bad verdict, or what any verdict would mislead without.
bool leads(const Finding& finding, const Summary& summary) {
  const bool first = &finding == summary.findings.data();
  // Nobody keeps a benchmark running until its disks are full.
  if (summary.verdict == RunVerdict::saturated && finding.from > summary.duration) return false;
  if (judge::qualifies_verdict(finding, summary.duration)) {
    return first || summary.verdict != RunVerdict::not_held || finding.kind == FindingKind::chance;
  }
  if (!is_fine(summary)) return first;
  const auto first_of_the_rest = std::ranges::find_if(summary.findings, [&](const Finding& other) {
    return !judge::qualifies_verdict(other, summary.duration);
  });
  // What lies ahead matters little beside an end of the load.
  return &finding == &*first_of_the_rest && judge::is_pressing(finding, summary.duration) &&
         (first || finding.from <= summary.duration);
}

/// Sets the first sentence, and lists the rest of the findings with each remedy given once.
void state_verdict(const Summary& summary, Page& page) {
  std::vector<std::string> reasons;
  std::set<std::string> said;
  for (const Finding& finding : summary.findings) {
    const bool leading = leads(finding, summary);
    if (leading) reasons.push_back(wording::clause_of(finding));
    std::string line = leading ? "" : wording::sentence_of(finding);
    if (const std::string advice = wording::advice_of(finding); said.insert(advice).second)
      line += " " + advice;
    if (trimmed(line).empty()) continue;
    // Missing writes stay missing, whatever else is changed.
    const bool urgent = finding.kind == FindingKind::needs_repair && leading;
    page.findings.emplace(urgent ? page.findings.begin() : page.findings.end(), trimmed(line));
  }
  const bool fine = is_fine(summary);
  const std::string reason = !reasons.empty() ? (fine ? ", but " : ": ") + joined(reasons, "; ")
                             : fine           ? "; " + what_limits(summary)
                                              : ": " + reason_from_totals(summary);
  page.verdict = opening(summary) + slo_clause(summary) + reason + ".";
}

Tone tone_of_run(const Summary& summary) {
  if (summary.slo && !summary.slo->met && !summary.partial) return Tone::bad;
  const bool qualified = std::ranges::any_of(
      summary.findings, [&](const Finding& finding) { return leads(finding, summary); });
  return is_fine(summary) && qualified ? Tone::caution : tone_for(summary.verdict);
}

/// The figures of each source that missed a limit, which those of all sources together can hide.
void state_misses(const Summary& summary, Page& page) {
  if (summary.slo->sources.size() < 2 || summary.partial) return;
  for (const auto& [name, slo] : summary.slo->sources) {
    const SourceResults* source = find_named(summary.sources, name);
    if (source == nullptr || slo.missed.empty()) continue;
    page.remarks.push_back(fmt::format("The p99 of {} is {}, and its loss is {}.", name,
                                       amount(source->latency.p99),
                                       percent(source->loss_fraction)));
  }
}

std::string slo_remark(const SloResults& slo) {
  std::vector<std::string> terms;
  const char* each = slo.sources.size() > 1 ? " for each source" : "";
  if (slo.p99)
    terms.push_back("p99 within " + readable(*slo.p99) + (slo.loss_fraction ? "" : each));
  if (slo.loss_fraction) terms.push_back("loss within " + percent(*slo.loss_fraction) + each);
  for (const auto& [name, own] : slo.sources) {
    if (own.p99 && own.p99 != slo.p99)
      terms.push_back(fmt::format("p99 within {} for {}", readable(*own.p99), name));
    if (own.loss_fraction && own.loss_fraction != slo.loss_fraction)
      terms.push_back(fmt::format("loss within {} for {}", percent(*own.loss_fraction), name));
  }
  if (slo.lag && slo.longest_lag) {
    terms.push_back(fmt::format("lag within {} (it reaches {})", readable(*slo.lag),
                                readable(*slo.longest_lag)));
  }
  if (slo.disk_fraction)
    terms.push_back("disks within " + percent(*slo.disk_fraction) + " during the run");
  const bool exceeded = slo.time_missed > Seconds();
  return fmt::format("The SLO is {}{}.", joined(terms, " and "),
                     exceeded ? ", and is exceeded for " + readable(*slo.time_missed) : "");
}

}  // namespace

bool peak_stands_out(const Summary& summary) {
  return summary.peak && summary.peak->utilization > summary.bottleneck.utilization + 0.1;
}

Tone tone_for(RunVerdict verdict) {
  if (verdict == RunVerdict::held) return Tone::good;
  if (verdict == RunVerdict::saturated) return Tone::plain;
  return verdict == RunVerdict::not_held ? Tone::bad : Tone::caution;
}

void judge_run(const Summary& summary, Page& page) {
  state_verdict(summary, page);
  page.tone = tone_of_run(summary);
  if (summary.slo) {
    page.remarks.push_back(slo_remark(*summary.slo));
    state_misses(summary, page);
  }
  if (!summary.peak) {
    page.remarks.emplace_back(
        "An earlier release stored this result, so only its totals are judged. Run it again for "
        "findings.");
  } else if (summary.verdict == RunVerdict::held) {
    page.remarks.emplace_back(
        "Utilisation does not rise in proportion to load. For headroom, use `spillway plan`.");
  }
  if (const auto& error = summary.model_error; error && !error->is_exact()) {
    page.remarks.push_back(
        fmt::format("Real capacity is most likely {:g} to {:g} times the simulated. Basis: {}.",
                    error->capacity_low, error->capacity_high, error->basis));
  }
  if (const auto assumed = std::ranges::count(summary.costs, "assumed", &CostOrigin::origin)) {
    page.remarks.push_back(fmt::format("{} of the {} costs behind this result {} only assumed.",
                                       assumed, summary.costs.size(), assumed == 1 ? "is" : "are"));
  }
}

}  // namespace spillway::report
