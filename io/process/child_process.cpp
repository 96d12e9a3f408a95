#include "spillway/io/process/child_process.hpp"

#include <array>
#include <cerrno>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <system_error>
#include <utility>
#include <vector>

#include <boost/algorithm/string/trim.hpp>
#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/error.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/io.hpp>
#include <boost/process/posix.hpp>
#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace spillway {
namespace {

constexpr int answered_status = 70;
constexpr int threw_status = 71;
constexpr std::size_t longest_last_words = 1000;

int users_stderr = STDERR_FILENO;

auto started(auto result) {
  if (result >= 0) return result;
  throw std::system_error(errno, std::generic_category(),
                          "cannot start a process (try fewer --jobs)");
}

int reap(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return status;
}

std::string written_to(const Descriptor& file) {
  std::string text(lseek(file.number, 0, SEEK_END), '\0');
  text.resize(started(pread(file.number, text.data(), text.size(), 0)));
  return text;
}

[[noreturn]] void exit_with(int status, int file, std::string_view text) {
  const bool written =
      ftruncate(file, 0) == 0 && pwrite(file, text.data(), text.size(), 0) == std::ssize(text);
  _exit(written ? status : 1);
}

[[noreturn]] void be_the_child(const std::function<std::string()>& work, pid_t parent, int file) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  // Ctrl-C and a batch system's SIGTERM reach us too. Were we to die first, the parent would record
  // a failure.
  std::signal(SIGINT, SIG_IGN);
  std::signal(SIGTERM, SIG_IGN);
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  if (users_stderr == STDERR_FILENO) users_stderr = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
  dup2(file, STDERR_FILENO);
  try {
    exit_with(answered_status, file, work());
  } catch (const std::bad_alloc&) {
    exit_with(threw_status, file, "ran out of memory");
  } catch (const std::exception& error) {
    exit_with(threw_status, file, error.what());
  }
}

std::string cause_of_death(int status, std::string_view errors) {
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL) {
    return "was killed, perhaps for lack of memory";
  }
  std::string how = WIFSIGNALED(status) ? fmt::format("crashed ({})", strsignal(WTERMSIG(status)))
                                        : fmt::format("exited with status {}", WEXITSTATUS(status));
  // Lines of "=" head a sanitizer's report.
  const std::size_t start = errors.find_first_not_of("=\n");
  if (start == std::string_view::npos) return how;
  errors = errors.substr(start, longest_last_words);
  return fmt::format("{}: {}", how, errors.substr(0, errors.find('\n')));
}

}  // namespace

Descriptor::~Descriptor() {
  if (number >= 0) close(number);
}

Child::Child(const std::function<std::string()>& work)
    : words_{started(memfd_create("spillway", MFD_CLOEXEC))} {
  std::array<int, 2> ends{};
  started(pipe2(ends.data(), O_CLOEXEC));
  lifeline_.number = ends[0];
  const Descriptor far_end{ends[1]};
  const pid_t parent = getpid();
  std::fflush(nullptr);
  id_ = started(fork());
  if (id_ == 0) be_the_child(work, parent, words_.number);
}

Child::~Child() {
  if (id_ == 0) return;
  kill(id_, SIGKILL);
  reap(id_);
}

bool Child::any_ends(std::span<const Child* const> children, Seconds patience) {
  std::vector<pollfd> lifelines;
  for (const Child* child : children) lifelines.push_back({.fd = child->lifeline_.number});
  const auto wait = static_cast<int>(std::ceil(patience / milliseconds(1)));
  return poll(lifelines.data(), lifelines.size(), wait) > 0;
}

bool Child::ends_within(Seconds patience) const {
  return any_ends(std::array{this}, patience);
}

Seconds Child::age() const {
  return Seconds(
      std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count());
}

ChildOutcome Child::collect() {
  const int status = reap(std::exchange(id_, 0));
  std::string text = written_to(words_);
  const int code = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  if (code != answered_status && code != threw_status) text = cause_of_death(status, text);
  return {code == answered_status, std::move(text)};
}

ChildOutcome in_child_process(const std::function<std::string()>& work,
                              const std::function<void()>& while_waiting) {
  Child child(work);
  while (while_waiting && !child.ends_within(milliseconds(100))) while_waiting();
  return child.collect();
}

void tell_user(const std::string& line) {
  const char* const wipe_progress_bar = isatty(users_stderr) != 0 ? "\r\033[K" : "";
  dprintf(users_stderr, "%s%s\n", wipe_progress_bar, line.c_str());
}

ProgramOutcome run_program(std::vector<std::string> words) {
  namespace process = boost::process;
  const Descriptor output{started(memfd_create("spillway", MFD_CLOEXEC))};
  std::error_code error;
  // env searches the PATH, and exits with `not_found` if the program is not on it.
  process::child program(process::exe = "/usr/bin/env", process::args = std::move(words),
                         process::posix::fd.bind(STDOUT_FILENO, output.number),
                         process::posix::fd.bind(STDERR_FILENO, output.number),
                         process::std_in = process::null, error);
  if (error) return {-1, error.message()};
  program.wait();
  return {WIFEXITED(program.native_exit_code()) ? program.exit_code() : -1,
          boost::algorithm::trim_copy(written_to(output))};
}

}  // namespace spillway
