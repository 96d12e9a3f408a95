#pragma once

#include <chrono>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <sys/types.h>

#include "spillway/models/core/units.hpp"

namespace spillway {

struct ChildOutcome {
  bool succeeded = false;
  /// What the work returned. If it failed, why: its exception, or how it died and its last words.
  std::string text;
};

struct Descriptor {
  int number = -1;
  ~Descriptor();
};

/// Work in a forked process, which has a SimGrid of its own and whose stderr the user never sees.
/// The process dies with this object, or with its parent.
class Child {
 public:
  explicit Child(const std::function<std::string()>& work);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// Whether one of them has ended, or does so before `patience` is up or a signal comes.
  static bool any_ends(std::span<const Child* const> children, Seconds patience);
  [[nodiscard]] bool ends_within(Seconds patience) const;
  [[nodiscard]] Seconds age() const;
  /// Waits for the end. Call it once.
  [[nodiscard]] ChildOutcome collect();

 private:
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  Descriptor words_;     ///< A file in memory, which never fills: first stderr, then the answer.
  Descriptor lifeline_;  ///< A pipe that carries nothing, and hangs up when the child ends.
  pid_t id_ = 0;
};

/// Does `work` in a child, and meanwhile calls `while_waiting` ten times a second.
[[nodiscard]] ChildOutcome in_child_process(const std::function<std::string()>& work,
                                            const std::function<void()>& while_waiting = {});

/// A line on the stderr that the user sees, even from a child.
void tell_user(const std::string& line);

struct ProgramOutcome {
  static constexpr int not_found = 127;
  int status = 0;    ///< -1 if a signal ended it.
  std::string text;  ///< Both stdout and stderr, trimmed.
};

/// Runs a program from the PATH to its end, with no input and without a shell.
[[nodiscard]] ProgramOutcome run_program(std::vector<std::string> words);

}  // namespace spillway
