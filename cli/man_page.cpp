#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include "command.hpp"
#include "spillway/models/core/version.hpp"

namespace spillway::cli {
namespace {

constexpr std::string_view man_opening = R"(.TH SPILLWAY 1 "" "Spillway {}"
.SH NAME
spillway \- simulate a Storm cluster that feeds a Cassandra ring
.SH SYNOPSIS
.B spillway
.I COMMAND
.RI [ OPTIONS ]
.SH DESCRIPTION
Spillway predicts the throughput, latency and loss of a pipeline under a given load, on given hardware.
A scenario is a YAML file that describes both.
Start with
.B spillway init
or
.BR "spillway import" .
.SH OPTIONS
Every command takes these.
)";

constexpr std::string_view man_closing = R"(.SH EXIT STATUS
0 if the command did its work, 1 if a run failed, 2 for bad input, and 3 if the SLO was missed.
.SH SEE ALSO
The manual is in /usr/share/doc/spillway. Begin with tutorial.md.
)";

std::string as_roff(std::string text) {
  boost::replace_all(text, "\\", "\\e");
  boost::replace_all(text, "-", "\\-");
  return "\\&" + text;
}

std::string options_in_roff(const Outline& command) {
  std::string text;
  for (const auto& [name, kind, help] : command.options) {
    if (name == "--help" && command.subcommands.empty()) continue;
    text += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", as_roff(name), as_roff(kind),
                        as_roff(help));
  }
  return text;
}

}  // namespace

std::string man_page(const std::vector<Outline>& commands) {
  std::string text =
      fmt::format(man_opening, version()) + options_in_roff(commands.front()) + ".SH COMMANDS\n";
  for (const Outline& command : commands) {
    if (!command.subcommands.empty()) continue;
    text += fmt::format(".SS {}\n{}.\n{}", command.words, as_roff(command.summary),
                        options_in_roff(command));
    if (!command.example.empty())
      text += fmt::format(".PP\n.EX\n{}\n.EE\n", as_roff(command.example));
  }
  return text + std::string(man_closing);
}

}  // namespace spillway::cli
