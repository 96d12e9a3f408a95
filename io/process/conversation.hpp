#pragma once

#include <memory>
#include <string>

#include "spillway/models/core/units.hpp"

namespace spillway {

/// A shell command that answers each line on its stdin with one line on its stdout. The command,
/// and all that it starts, ends with this object or with this process, however that ends.
///
/// Use it in a Child: it makes this process ignore SIGPIPE and adopt orphans.
class Conversation {
 public:
  Conversation(const std::string& command, Seconds patience);
  Conversation(const Conversation&) = delete;
  Conversation& operator=(const Conversation&) = delete;
  /// Closes the command's stdin, and gives it a moment to finish.
  ~Conversation();

  /// `line` ends with a newline, and the answer does not. If there is no single answer within
  /// `patience`, this ends the command and throws std::runtime_error with what it did instead.
  [[nodiscard]] std::string ask(std::string_view line);

 private:
  struct Command;

  [[noreturn]] void fail_as_ended();
  [[noreturn]] void fail(const std::string& what);
  /// Returns the command's wait status, or -1 if it had to be killed.
  int end(Seconds grace);

  Seconds patience_;
  std::unique_ptr<Command> command_;
};

}  // namespace spillway
