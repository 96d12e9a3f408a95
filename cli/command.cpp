#include "command.hpp"

#include <cerrno>
#include <cstdio>
#include <exception>
#include <system_error>
#include <utility>

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "spillway/io/process/plugins.hpp"
#include "spillway/models/core/problem.hpp"
#include "spillway/models/core/version.hpp"
#include "spillway/sim/control/outside.hpp"
#include "standard_streams.hpp"

namespace spillway::cli {
namespace {

std::vector<void (*)(Command&)>& registered() {
  static std::vector<void (*)(Command&)> commands;
  return commands;
}

/// Call before adding subcommands: they inherit the fall-through, so that each accepts these.
void add_common_options(CLI::App& app) {
  const auto add_repeatable = [&](const char* name, const char* kind, auto take, const char* help) {
    const auto take_each = [=](const std::vector<std::string>& values) {
      for (const std::string& value : values) take(value);
    };
    app.add_option_function<std::vector<std::string>>(name, take_each, help)
        ->type_name(kind)
        ->allow_extra_args(false);
  };
  app.fallthrough();
  add_repeatable("--plugin", "FILE", plugin::load,
                 "A shared library of codecs, policies or controllers, for any command");
  add_repeatable("--controller", "COMMAND", control::attach_outside,
                 "A shell command that steers each run, over JSON lines");
  app.add_option_function<std::string>("--controller-timeout", control::set_outside_timeout,
                                       "The real time that it may take over an answer (20s)")
      ->type_name("TIME");
}

/// For a line that stops short of a command, CLI11 says only that one is required.
std::string explain(const CLI::App* root, const CLI::Error& error) {
  const CLI::App* app = root;
  while (!app->get_subcommands().empty()) app = app->get_subcommands().front();
  const std::vector<std::string> unknown = root->remaining(true);
  for (const std::string& word : unknown) {
    const bool is_setting = !word.starts_with('-') && word.find('=') != std::string::npos;
    if (is_setting && app->get_option_no_throw("--set") != nullptr)
      return fmt::format("\"{0}\" was not expected; to change a key, write --set {0}\n", word);
  }
  std::vector<std::string> commands;
  for (const CLI::App* command : app->get_subcommands({})) commands.push_back(command->get_name());
  if (commands.empty() || dynamic_cast<const CLI::RequiredError*>(&error) == nullptr) {
    return CLI::FailureMessage::simple(root, error);
  }

  if (unknown.empty()) return root->help();
  return fmt::format("no command \"{}\"{}\nRun with --help for the list.\n", unknown.front(),
                     did_you_mean(unknown.front(), commands));
}

/// Printing throws if stdout fails, which is no fault of the run's.
void parse_and_act(CLI::App& app, int count, char** words) {
  try {
    app.parse(count, words);
  } catch (const std::system_error& failure) {
    if (std::ferror(stdout) == 0) throw;
    return finish_standard_output(failure.code().value());
  }
  finish_standard_output(errno);
}

}  // namespace

Registration::Registration(void (*add_to)(Command& root)) {
  registered().push_back(add_to);
}

Command Command::subcommand(const std::string& name, const std::string& summary,
                            const std::string& example) {
  app_->require_subcommand(1);
  const auto existing =
      app_->get_subcommands([&](const CLI::App* app) { return app->get_name() == name; });
  if (!existing.empty()) return {*existing.front(), *status_};
  CLI::App* added = app_->add_subcommand(name, summary);
  added->footer(example.empty() ? "" : "Example:\n  " + example);
  return {*added, *status_};
}

template <class Value>
Command& Command::option(const std::string& name, Value& target, const std::string& help,
                         Need need) {
  const std::size_t space = name.find(' ');
  CLI::Option* option =
      app_->add_option(name.substr(0, space), target, help)->required(need == Need::required);
  option->type_name(!option->nonpositional()     ? ""
                    : space == std::string::npos ? "N"
                                                 : name.substr(space + 1));
  // Otherwise a repeatable flag would swallow the positional arguments after it.
  if (option->nonpositional()) option->allow_extra_args(name.ends_with("..."));
  return *this;
}

using Text = const std::string&;
template Command& Command::option(Text, std::string&, Text, Need);
template Command& Command::option(Text, std::vector<std::string>&, Text, Need);
template Command& Command::option(Text, int&, Text, Need);
template Command& Command::option(Text, double&, Text, Need);
template Command& Command::option(Text, std::optional<int>&, Text, Need);
template Command& Command::option(Text, std::optional<double>&, Text, Need);
template Command& Command::option(Text, std::optional<std::uint64_t>&, Text, Need);

Command& Command::jobs(int& target, const std::string& more_help) {
  const auto take = [&target](int count) {
    if (count < 1) throw BadInput({.key = "--jobs"}, "must be at least 1");
    target = count;
  };
  app_->add_option_function<int>("--jobs", take, "Runs at once (default: one a core)" + more_help)
      ->type_name("N");
  return *this;
}

Command& Command::flag(const std::string& name, bool& target, const std::string& help) {
  app_->add_flag(name, target, help);
  return *this;
}

std::vector<Outline> Command::outlines() const {
  Outline own{app_->get_name(), app_->get_description(), app_->get_footer()};
  own.example.erase(0, own.example.find("spillway"));
  for (const CLI::Option* option : app_->get_options()) {
    const bool has_value = option->nonpositional() && option->get_items_expected_max() > 0;
    own.options.push_back(
        {option->get_name(), has_value ? option->get_type_name() : "", option->get_description()});
  }
  std::vector<Outline> all{own};
  for (CLI::App* child : app_->get_subcommands([](CLI::App* /*any*/) { return true; })) {
    all.front().subcommands.push_back(child->get_name());
    for (Outline& below : Command(*child, *status_).outlines()) {
      below.words.insert(0, own.words + " ");
      all.push_back(std::move(below));
    }
  }
  return all;
}

void Command::action(std::function<Exit()> act) {
  app_->callback([status = status_, act = std::move(act)] { *status = act(); });
}

Exit run_command_line(int count, char** words) {
  CLI::App app("Simulates a Storm cluster that feeds a Cassandra ring.", "spillway");
  app.set_version_flag("--version", fmt::format("spillway {}", version()));
  app.failure_message(explain);
  add_common_options(app);
  Exit status = Exit::done;
  Command root(app, status);
  for (const auto add_to : registered()) add_to(root);
  try {
    parse_and_act(app, count, words);
    return status;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? Exit::done : Exit::bad_input;
  } catch (const BadInput& error) {
    tell(error.what());
    return Exit::bad_input;
  } catch (const std::exception& error) {
    tell(std::string("spillway: ") + error.what());
    return Exit::run_failed;
  }
}

}  // namespace spillway::cli
