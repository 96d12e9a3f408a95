#include <set>

#include <fmt/format.h>

#include "command.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/sim/scenario/sections.hpp"
#include "spillway/sim/scenario/shipped.hpp"

namespace spillway::cli {
namespace {

/// Both shells read this. It sets `reply` to the words that may follow those given, and `files` to
/// "yes" if a file may too.
constexpr std::string_view finder = R"sh(_spillway_words() {{
  local command=spillway word last=
  for word in "$@"; do
    case "$command $word" in {commands}) command="$command $word" ;; esac
    last=$word
  done
  files=
  case $last in
    --set | --vary | --baseline) reply='{keys}'; return ;;
    {files}) reply=; files=yes; return ;;
  esac
  case $command in
{cases}  esac
}}
)sh";

constexpr std::string_view for_bash = R"sh(
_spillway() {
  local reply files typed=${COMP_WORDS[COMP_CWORD]}
  _spillway_words "${COMP_WORDS[@]:1:COMP_CWORD-1}"
  mapfile -t COMPREPLY < <(compgen -W "$reply" -- "$typed"; [[ -z $files ]] || compgen -f -- "$typed")
  [[ -z $files ]] || compopt -o filenames 2>/dev/null
  [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace 2>/dev/null
  return 0
}
complete -F _spillway spillway
)sh";

constexpr std::string_view for_zsh = R"sh(
_spillway() {
  local reply files
  _spillway_words "${(@)words[2,CURRENT-1]}"
  if [[ $reply == *= ]]; then compadd -S '' -- ${=reply}; else compadd -- ${=reply}; fi
  [[ -z $files ]] || _files
}
if [[ $funcstack[1] == _spillway ]]; then _spillway "$@"; else compdef _spillway spillway; fi
)sh";

/// Each ends in "=", and has NAME where the user's own name goes.
void add_keys(const Shape& shape, const std::string& path, std::set<std::string>& keys) {
  if (!path.empty() && !path.ends_with("NAME")) keys.insert(path + "=");
  for (const Shape& child : shape.children) {
    if (shape.kind == Shape::Kind::section)
      add_keys(child, path.empty() ? child.name : path + "." + child.name, keys);
    if (shape.kind == Shape::Kind::named) add_keys(child, path + ".NAME", keys);
    if (shape.kind == Shape::Kind::either) add_keys(child, path, keys);
  }
}

std::string words_for(const std::vector<Outline>& commands) {
  std::vector<std::string> paths;
  std::set<std::string> take_files;
  std::string cases;
  for (const Outline& command : commands) {
    paths.push_back("'" + command.words + "'");
    std::vector<std::string> words = command.subcommands;
    bool files = false;
    for (const auto& [name, kind, help] : command.options) {
      if (name.starts_with('-')) words.push_back(name);
      if (kind == "FILE" || kind == "DIR") take_files.insert(name);
      if (name == "SCENARIO" || name == "NAME")
        words.push_back(joined(shipped_names("scenarios"), " "));
      if (name == "SHELL") words.emplace_back("bash zsh");
      files |= !name.starts_with('-') && name != "NAME" && name != "SHELL";
    }
    cases += fmt::format("    {}) reply='{}'{} ;;\n", paths.back(), joined(words, " "),
                         files ? "; files=yes" : "");
  }
  std::set<std::string> keys;
  add_keys(describe_scenario(), "", keys);
  return fmt::format(finder, fmt::arg("commands", joined(paths, " | ")),
                     fmt::arg("keys", fmt::join(keys, " ")),
                     fmt::arg("files", fmt::join(take_files, " | ")), fmt::arg("cases", cases));
}

const Registration completion_command([](Command& root) {
  static std::string shell;
  root.subcommand("completion", "Print a script that completes commands, flags, names and keys",
                  "source <(spillway completion bash)")
      .option("SHELL", shell, "bash or zsh", required)
      .action([root] {
        if (shell != "bash" && shell != "zsh")
          throw BadInput({}, in_quotes(shell) + " is not bash or zsh");
        fmt::print("{}{}{}", shell == "zsh" ? "#compdef spillway\n" : "",
                   words_for(root.outlines()), shell == "zsh" ? for_zsh : for_bash);
        return Exit::done;
      });
});

}  // namespace
}  // namespace spillway::cli
