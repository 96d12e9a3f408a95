#include "spillway/sim/control/read_back.hpp"

#include <map>
#include <optional>
#include <set>

#include "spillway/sim/cassandra/subsystem.hpp"
#include "spillway/sim/clients/stream.hpp"
#include "spillway/sim/workload/ledger.hpp"

namespace spillway::arion {
namespace {

/// One client's view of a table. The simulated ring keeps no contents, so this notes the row that
/// each ID reached, and hands IDs out only as the ring answers reads of that row.
class Table final : public Sink, public Session {
 public:
  explicit Table(Session& ring) : ring_(ring) {}

  Session& connect(Host& /*client*/) override { return *this; }
  [[nodiscard]] Seconds cost_to_submit(const Request& request) const override {
    return ring_.cost_to_submit(request);
  }
  [[nodiscard]] Seconds cost_to_wait() const override { return ring_.cost_to_wait(); }
  void submit(Request request, Reply done) override {
    if (!first_write_) first_write_ = {.partition = request.partition, .payload = request.payload};
    request.stored = [this, row = request.partition, tell_stream = std::move(request.stored)] {
      written_row_ = row;
      tell_stream();
    };
    ring_.submit(std::move(request), std::move(done));
  }

  /// The stream names the ID whose write has just reached a replica.
  void keep(std::uint64_t id) { rows_[written_row_].insert(id); }

  /// Reads the row that the stream wrote before any split, an ID at a time, until a read fails.
  void read_into(std::vector<std::uint64_t>& ids, const Callback& finished) {
    std::multiset<std::uint64_t>& unread = rows_[first_write_.value().partition];
    if (unread.empty()) return finished();
    ring_.submit({.operation = Operation::read,
                  .partition = first_write_->partition,
                  .payload = first_write_->payload,
                  .size = first_write_->payload->raw()[0].size},
                 [this, &ids, &unread, &finished](Outcome outcome) {
                   if (outcome != Outcome::acknowledged) return finished();
                   ids.push_back(unread.extract(unread.begin()).value());
                   read_into(ids, finished);
                 });
  }

 private:
  Session& ring_;
  std::optional<Request> first_write_;
  std::uint64_t written_row_ = 0;
  std::map<std::uint64_t, std::multiset<std::uint64_t>> rows_;
};

}  // namespace

std::vector<std::uint64_t> read_back_split_stream(const Scenario& scenario,
                                                  std::uint64_t messages) {
  Engine engine(scenario.platform, scenario.seed, scenario.dispatch);
  // The ring works out a read's cost only for the tables that its scenario reads.
  Scenario with_reader = scenario;
  with_reader.streams.push_back(scenario.streams.at(0));
  with_reader.streams.back().access.set_only(Operation::read);
  cassandra::Subsystem ring(engine, with_reader);
  const StreamSpec& spec = scenario.streams.at(0);
  Host& client = *engine.hosts(spec.hosts)[0];
  Table table(ring.sink().connect(client));

  // They come faster than they can be written, so writes are in flight at every change of route.
  const Rate burst(1e6);
  const Load load{RateSchedule({{{}, burst}, {static_cast<double>(messages) / burst, Rate()}}),
                  ArrivalPattern::periodic, spec.load.keys};
  Ledger ledger(engine);
  streams::Stream stream(engine, {spec, 0, client.spec()}, ledger.new_source(spec.name, load, 0, 1),
                         table);
  stream.on_stored([&, stored = std::uint64_t{0}](std::uint64_t id) mutable {
    table.keep(id);
    const std::uint64_t quarter = 4 * ++stored / messages;
    stream.route(table, static_cast<int>(quarter % 3) + 1);
  });

  std::vector<std::uint64_t> ids;
  const Callback stop = [&] { engine.stop(); };
  engine.calendar().at(scenario.duration, [&] { table.read_into(ids, stop); });
  engine.run();
  return ids;
}

}  // namespace spillway::arion
