#include "spillway/analysis/plan/result.hpp"

#include <cmath>

#include "spillway/sim/scenario/platform.hpp"

namespace spillway::plan {

static void declare_monthly_cost(Fields& fields, double per_hour,
                                 const std::optional<Bill>& bill = {}) {
  double per_month = std::round((bill ? bill->total() : per_hour * hours_a_month) * 100) / 100;
  fields.add_defaulted("cost_per_month", per_month, "The same, for 730 hours.");
}

static void declare(Fields& fields, Bill& bill) {
  double per_year = std::round(bill.total() * 12 * 100) / 100;
  fields.add("hosts", bill.hosts, "The hosts, by the month.");
  fields.add("disks", bill.disks, "Their volumes, by the month.");
  fields.add("traffic", bill.traffic,
             "What crosses racks and datacenters in a month at the mean load, with no host lost.");
  fields.add("total_per_year", per_year, "Twelve times their sum.");
}

static void declare(Fields& fields, FreeChange& change) {
  fields.add("key", change.key, "The setting.");
  fields.add("from", change.from, "Its value in the scenario.");
  fields.add("to", change.to, "Its new value.");
}

static void declare(Fields& fields, CurvePoint& point) {
  fields.add("load", point.load, "The multiple of the scenario's rates.");
  fields.add("p99_s", point.p99, "The p99 latency.");
  fields.add("passes", point.passes, "Whether the cluster passed at that load.");
}

static void declare(Fields& fields, Break& limit) {
  fields.add("what", limit.what, "What gives way.");
  fields.add("load", limit.load, "At which multiple of the scenario's rates.");
  fields.add("simulated", limit.simulated, "False if it is extrapolated from the meters of runs.");
  fields.add_if_any("month", limit.month, "With `plan.growth`, the months until that load.");
}

static void declare(Fields& fields, HostGroup& group) {
  fields.add("group", group.name, "The group's name.");
  fields.add("count", group.count, "Its hosts.");
  fields.add("type", group.type, "Their instance type. Empty without one.");
  fields.add("cores", group.cores, "Of each host.");
  fields.add("memory_bytes", group.memory, "Of each host.");
  fields.add("disk_bytes", group.disk, "Of each host.");
  fields.add("cost_per_hour", group.cost_per_hour, "The sum of their prices.");
  declare_monthly_cost(fields, group.cost_per_hour);
  fields.add_if_any("cpu_use", group.cpu_use,
                    "Of the winner's busiest host, in the hardest state that recurs.",
                    Unit::fraction);
  fields.add_if_any("disk_use", group.disk_use, "The same for the time of its disk.",
                    Unit::fraction);
  fields.add_if_any("space_use", group.space_use,
                    "The most of a disk that the winner fills within the horizon.", Unit::fraction);
}

static void declare(Fields& fields, Today& today) {
  fields.add("cost_per_hour", today.cost_per_hour, "The whole bill, by the hour.");
  declare_monthly_cost(fields, today.cost_per_hour, today.bill);
  fields.add_if_any("bill", today.bill, "Its parts.");
  fields.add("hardware", today.hardware, "Each group of hosts.");
}

static void declare_choice(Fields& fields, Choice& choice, const std::optional<Bill>& bill) {
  fields.add("settings", choice.settings, "The value of each key in `plan.choose`.");
  fields.add("cost_per_hour", choice.cost_per_hour,
             "The whole bill, by the hour. Null if the candidate is not a valid scenario.");
  declare_monthly_cost(fields, choice.cost_per_hour, bill);
}

static void declare(Fields& fields, Choice& choice) {
  declare_choice(fields, choice, std::nullopt);
}

static void declare_purchase(Fields& fields, Purchase& purchase) {
  declare_choice(fields, purchase, purchase.bill);
  fields.add_if_any("bill", purchase.bill, "The parts of `cost_per_month`.");
  fields.add_defaulted("hardware", purchase.hardware, "Each group of hosts.");
  fields.add_defaulted("free_changes", purchase.free_changes,
                       "The settings that cost nothing, and that the plan changed.");
}

static void declare(Fields& fields, Cheapest& cheapest) {
  declare_purchase(fields, cheapest);
  fields.add("load", cheapest.load, "The multiple of the scenario's rates that it holds.");
  fields.add("confidence", cheapest.confidence, "Roughly the share of draws in which it passes.",
             Unit::fraction);
  fields.add("separating_input", cheapest.separating_input,
             "The input, or the section of costs, that does most to make it fail. Null if it is "
             "also the winner, or if no input stands out.");
}

static void declare(Fields& fields, Winner& best) {
  declare_purchase(fields, best);
  fields.add_defaulted("confidence", best.confidence,
                       "It passes in at least this share of draws. Null without `plan.confidence`.",
                       Unit::fraction);
  fields.add("headroom", best.headroom,
             "How much more load passed in a run. The limit may lie higher.", Unit::fraction);
  fields.add("headroom_by_short_runs", best.headroom_by_short_runs,
             "False, except where release 0.2 found the headroom by short runs.");
  fields.add("p99_s", best.p99, "The p99 latency on the fresh seeds.", Unit::seconds);
  fields.add("loss_fraction", best.loss_fraction, "The loss on the fresh seeds.", Unit::fraction);
  fields.add("confirming_seeds", best.confirming_seeds, "How many fresh seeds were run.");
  fields.add("bottleneck", best.bottleneck, "The busiest resource at the peak.");
  fields.add("days_until_disks_fill", best.days_until_disks_fill,
             "Days until the first disk is full. Null if no disk ever fills.");
  fields.add_if_any("recovers_in_s", best.recovers_in,
                    "For how long traffic is held up when hosts are lost.");
  fields.add("scenario", best.scenario, "The file under `--out` that runs this candidate.");
}

static void declare(Fields& fields, Rejection& rejection) {
  declare(fields, static_cast<Choice&>(rejection));
  fields.add("reason", rejection.reason, "Why the candidate did not pass.");
  fields.add("p99_s", rejection.p99, "The p99 latency. Null without a stable run.");
  fields.add("simulated", rejection.simulated, "False if it was ruled out without a run.");
}

static void declare(Fields& fields, TradeOff& step) {
  declare(fields, static_cast<Choice&>(step));
  fields.add("p99_s", step.p99, "The p99 latency.");
  fields.add("short_run", step.short_run,
             "False, except where release 0.2 took the p99 from a short run.");
  fields.add("meets_slo", step.meets_slo, "Whether the candidate passed.");
}

static void declare(Fields& fields, Level& level) {
  fields.add("load", level.load, "The multiple of the scenario's rates.");
  fields.add_defaulted("peak_per_s", level.peak,
                       "The total rate of all sources at this load's peak.");
  fields.add("candidates", level.candidates, "How many combinations `plan.choose` allows.");
  fields.add("simulated", level.simulated, "How many candidates were run.");
  fields.add("best", level.best, "The cheapest candidate that passes. Null if none passes.");
  fields.add_if_any("cheapest", level.cheapest,
                    "With `plan.confidence`, the answer that the scenario's own values give.");
  fields.add("rejected", level.rejected,
             "Failing candidates up to the winner's cost, most expensive first, and then some that "
             "are not valid. Of those that were not run, it has the 200 most expensive.");
  fields.add("too_close", level.too_close, "Cheaper candidates that the runs could not decide.");
  fields.add("trade_off", level.trade_off,
             "By rising cost, the winner and each candidate with a lower p99 than all before it.");
  fields.add_if(!level.best, "limit", level.limit, "Why nothing passes. Only without a winner.");
  fields.add_if(!level.advice.empty(), "advice", level.advice, "What might change that.");
  fields.add_if_any("nearest", level.nearest, "The candidate of which `limit` speaks.");
  fields.add_if_any("month", level.month, "With `plan.growth`, the months until this load.");
  fields.add_if(
      !level.curve.empty(), "curve", level.curve,
      "Without `plan.choose`, p99 at each load that was run with the scenario's own values.");
  fields.add_if(!level.breaks.empty(), "breaks", level.breaks,
                "Without `plan.choose`, what breaks first, second and third with those values.");
}

static void declare(Fields& fields, Objective& slo) {
  fields.add("p99_s", slo.p99, "The limit on p99 latency. Null if there is none.");
  fields.add("loss_fraction", slo.loss_fraction, "The limit on loss.", Unit::fraction);
  fields.add_if_any("lag_s", slo.lag, "The limit on a message's wait at its source.");
  fields.add_if_any("disk_fraction", slo.disk_fraction, "The limit on the fullest disk.",
                    Unit::fraction);
  fields.add_if(slo.disk_fraction.has_value(), "horizon_s", slo.horizon,
                "For how long that limit must hold. Only with a limit on the disks.");
}

double PlanResult::cost_today_beside(const Purchase& other) const {
  if (!today || other.cost_per_hour <= 0) return 0;
  for (const HostGroup& group : today->hardware) {
    const auto bought = std::ranges::find(other.hardware, group.name, &HostGroup::name);
    if (group.cost_per_hour <= 0 && bought != other.hardware.end() && bought->cost_per_hour > 0)
      return 0;
  }
  return today->cost_per_hour;
}

void declare(Fields& fields, PlanResult& plan) {
  std::string kind = "plan";
  Level last = plan.levels.empty() ? Level() : plan.levels.back();
  fields.format(1);
  fields.add("kind", kind, "Always `plan`.");
  fields.add("name", plan.name, "The scenario's name.");
  fields.add("slo", plan.slo,
             "The limits that a candidate must meet, as well as holding the load.");
  fields.add("survive", plan.survive, "The hosts and racks that are lost when the warm-up ends.");
  fields.add("recovery_s", plan.recovery, "How long after that loss the p99 limit applies again.");
  fields.add_if_any("confidence", plan.confidence, "The share of draws that was asked for.",
                    Unit::fraction);
  fields.add_if_any("headroom_needed", plan.headroom_needed,
                    "The headroom that would cover the low end of the costs' `model_error`.",
                    Unit::fraction);
  fields.add_if_any("growth", plan.growth, "Of the load, in a month.", Unit::fraction);
  fields.add_defaulted("currency", plan.currency, "As the prices write it. Empty if none does.");
  fields.add_defaulted("price_basis", plan.price_basis, "Where the prices come from.");
  fields.add_if_any("today", plan.today, "The cluster as the scenario describes it.");
  fields.add("best", last.best, "A copy of `best` at the highest planned load.");
  fields.add_if_any("cheapest", last.cheapest, "A copy of `cheapest` at the highest planned load.");
  fields.add("rejected", last.rejected, "A copy of `rejected` at the highest planned load.");
  fields.add("levels", plan.levels, "The answer for each planned load, in rising order.");
  if (plan.levels.empty()) fields.refuse("is damaged: it has no levels");
  fields.add_if(!plan.chooses(), "highest_load", plan.highest_load,
                "The highest load that passes, or null if none does. Only without `plan.choose`.");
  fields.add("assumed_costs", plan.assumed_costs, "The costs that were never measured or fitted.");
  fields.add_defaulted("model_errors", plan.model_errors, "Of each system's costs.");
  fields.add("warnings", plan.warnings, "What may make the answer wrong.");
  fields.add("provenance", plan.provenance, "What made this plan.");
}

}  // namespace spillway::plan
