#include "spillway/io/process/conversation.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <system_error>
#include <thread>

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/read_until.hpp>
#include <boost/asio/write.hpp>
#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
#include <boost/process/group.hpp>
#include <boost/process/posix.hpp>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "spillway/io/process/child_process.hpp"
#include "spillway/io/text/text.hpp"

namespace spillway {
namespace {

namespace asio = boost::asio;
namespace process = boost::process;

constexpr std::size_t longest_answer = 16 << 20;
constexpr off_t errors_quoted = 600;
constexpr Seconds time_to_exit = seconds(2);

/// Runs "$1" beside a watcher, which kills the process group once descriptor 3 hangs up. That
/// happens even if this process is killed.
constexpr const char* watched_command =
    R"((exec <&3 >/dev/null 2>&1; read -r _; kill -KILL 0) & exec /bin/sh -c "$1" 3<&-)";

int opened(int result) {
  if (result >= 0) return result;
  throw std::system_error(errno, std::generic_category(), "cannot start a controller");
}

/// Boost.Process's own pipes leak into every later command, and so would never hang up.
struct Pipe {
  explicit Pipe(asio::io_context& events) : reading(events), writing(events) {
    std::array<int, 2> ends{};
    opened(pipe2(ends.data(), O_CLOEXEC));
    reading.assign(ends[0]);
    writing.assign(ends[1]);
  }

  asio::posix::stream_descriptor reading;
  asio::posix::stream_descriptor writing;
};

std::chrono::steady_clock::time_point from_now(Seconds time) {
  const std::chrono::duration<double> length(std::min(time.value(), 1e8));
  return std::chrono::steady_clock::now() + duration_cast<std::chrono::nanoseconds>(length);
}

/// The last whole lines of a file.
std::string tail_of(const Descriptor& file) {
  const off_t start = std::max<off_t>(lseek(file.number, 0, SEEK_END) - errors_quoted, 0);
  std::string text(errors_quoted, '\0');
  text.resize(std::max<ssize_t>(pread(file.number, text.data(), text.size(), start), 0));
  text = std::string(trimmed(text));
  return start > 0 ? text.substr(text.find('\n') + 1) : text;
}

}  // namespace

struct Conversation::Command {
  Descriptor errors{opened(memfd_create("stderr", MFD_CLOEXEC))};
  asio::io_context events;
  Pipe input{events};
  Pipe output{events};
  Pipe lifeline{events};
  process::group group;
  process::child shell;
};

Conversation::Conversation(const std::string& command, Seconds patience)
    : patience_(patience), command_(std::make_unique<Command>()) {
  std::signal(SIGPIPE, SIG_IGN);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  auto& [errors, events, input, output, lifeline, group, shell] = *command_;
  const auto heed_signals = [](auto& /*executor*/) {
    for (const int signal : {SIGINT, SIGPIPE, SIGTERM}) std::signal(signal, SIG_DFL);
  };
  const std::vector<std::string> words{"-c", watched_command, "/bin/sh", command};
  shell = process::child(process::exe = "/bin/sh", process::args = words, group,
                         process::posix::fd.bind(STDIN_FILENO, input.reading.native_handle()),
                         process::posix::fd.bind(STDOUT_FILENO, output.writing.native_handle()),
                         process::posix::fd.bind(STDERR_FILENO, errors.number),
                         process::posix::fd.bind(3, lifeline.reading.native_handle()),
                         process::extend::on_exec_setup(heed_signals));
  for (auto* far_end : {&input.reading, &output.writing, &lifeline.reading}) far_end->close();
}

Conversation::~Conversation() {
  end(time_to_exit);
}

std::string Conversation::ask(std::string_view line) {
  std::string heard;
  boost::system::error_code outcome = asio::error::timed_out;
  const auto note = [&](boost::system::error_code error, std::size_t /*size*/) { outcome = error; };
  const auto listen = [&](boost::system::error_code error, std::size_t size) {
    if (error) return note(error, size);
    async_read_until(command_->output.reading, asio::dynamic_buffer(heard, longest_answer), '\n',
                     note);
  };
  async_write(command_->input.writing, asio::buffer(line.data(), line.size()), listen);
  command_->events.restart();
  command_->events.run_until(from_now(patience_));
  if (outcome == asio::error::timed_out) {
    fail(fmt::format("gave no answer in {}; does it flush its output after each line?",
                     readable(patience_)));
  }
  if (outcome == asio::error::not_found) fail("printed over 16 MiB without ending the line");
  if (outcome) fail_as_ended();
  const std::size_t end_of_line = heard.find('\n');
  if (!trimmed(std::string_view(heard).substr(end_of_line)).empty()) {
    fail(fmt::format("answered with more than one line, the first being {}",
                     in_quotes(heard.substr(0, end_of_line))));
  }
  return heard.substr(0, end_of_line);
}

void Conversation::fail_as_ended() {
  const int status = end(time_to_exit);
  if (status < 0) fail("closed its stdin or stdout");
  fail(WIFSIGNALED(status) ? fmt::format("crashed ({})", strsignal(WTERMSIG(status)))
                           : fmt::format("exited with status {}", WEXITSTATUS(status)));
}

void Conversation::fail(const std::string& what) {
  end(Seconds());
  const std::string errors = tail_of(command_->errors);
  throw std::runtime_error("it " + what + (errors.empty() ? "" : "\nIts stderr ends:\n" + errors));
}

int Conversation::end(Seconds grace) {
  if (!command_->group.valid()) return -1;
  command_->input.writing.close();
  const auto deadline = from_now(grace);
  while (command_->shell.running() && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  const int status = command_->shell.running() ? -1 : command_->shell.native_exit_code();
  command_->shell.detach();
  // The watcher is still in the group, so its number cannot have gone to another.
  const pid_t group = command_->group.native_handle();
  std::error_code already_gone;
  command_->group.terminate(already_gone);
  while (waitpid(-group, nullptr, 0) > 0 || errno == EINTR) continue;
  return status;
}

}  // namespace spillway
