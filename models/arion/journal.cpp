#include "spillway/models/arion/journal.hpp"

#include <fmt/core.h>

namespace spillway::arion {
namespace {

std::string server_name(int server) {
  return server == 0 ? "the home ring" : fmt::format("additional server {}", server);
}

}  // namespace

void Journal::note(std::string action, std::string reason, Inputs inputs) {
  decisions_.push_back({now_, "arion", std::move(action), std::move(reason), std::move(inputs)});
}

void Journal::note_server(std::string action, const Layout& layout, int server,
                          const std::string& why, Inputs inputs) {
  std::vector<std::string> names;
  std::vector<double> rates;
  for (const std::size_t i : layout.streams_on(server)) {
    names.push_back(streams_[i].name);
    rates.push_back(streams_[i].rate.value());
  }
  inputs.emplace_back("server", static_cast<double>(server));
  inputs.emplace_back("streams", std::move(names));
  inputs.emplace_back("rates_per_s", std::move(rates));
  note(std::move(action), fmt::format("On {}, {}.", server_name(server), why), std::move(inputs));
}

void Journal::note_drops(std::size_t stream, const Progress& progress) {
  const std::string& name = streams_[stream].name;
  note("detect",
       fmt::format("The last stored ID of {} rose by {} while {} were due, and trails by {}.", name,
                   readable_count(progress.advance), readable_count(progress.due),
                   readable_count(progress.lag)),
       {{"stream", name},
        {"due", progress.due},
        {"advance", progress.advance},
        {"lag", progress.lag},
        {"holes", progress.holes}});
}

void Journal::note_changes(const Layout& before, const Layout& after, const std::string& why) {
  for (const int server : after.additional_servers()) {
    if (before.streams_on(server).empty())
      note_server("wake", after, server, "starting up: " + why);
  }
  for (std::size_t i = 0; i < streams_.size(); ++i) {
    const std::string& name = streams_[i].name;
    const int substreams = after.demands[i].substreams;
    const auto note_stream = [&](const char* action, const std::string& what) {
      note(action, fmt::format("{} {}: {}.", name, what, why),
           {{"stream", name},
            {"rate_per_s", streams_[i].rate.value()},
            {"size_bytes", streams_[i].size.value()},
            {"substreams", static_cast<double>(substreams)},
            {"server", static_cast<double>(after.servers[i])}});
    };
    if (substreams > before.demands[i].substreams) {
      note_stream("split", fmt::format("is split into {}", substreams));
    } else if (substreams < before.demands[i].substreams) {
      note_stream("merge", fmt::format("is merged into {}", substreams));
    }
    if (after.servers[i] != before.servers[i]) {
      note_stream("redirect", "moves to " + server_name(after.servers[i]));
    }
  }
  for (const int server : before.additional_servers()) {
    if (after.streams_on(server).empty())
      note_server("release", before, server, "stopping: " + why);
  }
}

}  // namespace spillway::arion
