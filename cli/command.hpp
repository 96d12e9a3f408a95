#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace spillway::cli {

enum class Exit { done = 0, run_failed = 1, bad_input = 2, slo_missed = 3 };

/// A command as its --help shows it.
struct Outline {
  struct Option {
    std::string name;  ///< As in "--out", or "SCENARIO".
    std::string kind;  ///< Of its value, as in "DIR". Empty for a flag or a positional.
    std::string help;
  };

  std::string words;  ///< As in "spillway import storm".
  std::string summary;
  std::string example;
  std::vector<Option> options;
  std::vector<std::string> subcommands;
};

/// One command's flags and action. It keeps CLI11, which is slow to compile, in one file.
class Command {
 public:
  enum class Need { optional, required };

  Command(CLI::App& app, Exit& status) : app_(&app), status_(&status) {}

  /// Finds or adds a subcommand. `example` ends its --help.
  [[nodiscard]] Command subcommand(const std::string& name, const std::string& summary,
                                   const std::string& example = "");

  /// Declares "--name KIND" or a positional "NAME". A number needs no kind, and "KIND..." takes
  /// many. `target` must outlive the parsing. It may be a string, a vector of strings, an int, a
  /// double, or an optional int, double or uint64_t.
  template <class Value>
  Command& option(const std::string& name, Value& target, const std::string& help,
                  Need need = Need::optional);
  /// Declares --jobs. Unless it is given, `target` stays 0, which the runner takes for one a core.
  Command& jobs(int& target, const std::string& more_help = "");
  Command& flag(const std::string& name, bool& target, const std::string& help);

  /// What the command does. It may throw BadInput.
  void action(std::function<Exit()> act);

  /// This command and all below it, parents first.
  [[nodiscard]] std::vector<Outline> outlines() const;

 private:
  CLI::App* app_;
  Exit* status_;
};

inline constexpr auto required = Command::Need::required;

/// Each command's file holds one of these, which adds it to the program.
struct Registration {
  explicit Registration(void (*add_to)(Command& root));
};

/// Runs the command that the arguments name, and turns any failure into a message and a status.
[[nodiscard]] Exit run_command_line(int count, char** words);

/// spillway(1), in roff.
[[nodiscard]] std::string man_page(const std::vector<Outline>& commands);

}  // namespace spillway::cli
