#include "ring.hpp"

namespace spillway::testing {
namespace {

/// One node that takes 1 MiB a second.
PrintedRun run_node(std::vector<std::string> settings) {
  settings.insert(settings.begin(),
                  {"duration=100s", "platform.groups.ring.count=1",
                   "cassandra.replication_factor=1", "streams.rows={rate: 16/s, size: 64KiB}"});
  return run_ring(settings);
}

constexpr double mebibyte = 1 << 20;

TEST(Storage, FlushesAtAThirdOfThePoolAndMergesInFours) {
  const PrintedRun run = run_node({"duration=95s", "cassandra.memtable_heap_space=30MiB"});
  EXPECT_EQ(figure(run, "/cassandra/nodes/0/flushes"), 9);
  // Four make a file of 40 MiB, which is still small enough to merge with the next three.
  EXPECT_EQ(figure(run, "/cassandra/nodes/0/compactions"), 2);
  EXPECT_EQ(figure(run, "/cassandra/nodes/0/sstables"), 3);
  EXPECT_THAT(figure(run, "/cassandra/disk_used_bytes"), within(0.01, 95 * mebibyte));
  EXPECT_THAT(figure(run, "/cassandra/disk_full_in_s"), within(0.01, 2e12 / mebibyte));
}

TEST(Storage, ASkipLeavesTheSameFiles) {
  const std::vector<std::string> settings = {"duration=95s", "cassandra.memtable_heap_space=30MiB",
                                             "fidelity=auto",
                                             "streams.rows={rate: 4096/s, size: 256B}"};
  const PrintedRun run = run_node(settings);
  EXPECT_LT(figure(run, "/fidelity/exact_fraction"), 0.5);
  EXPECT_EQ(figure(run, "/cassandra/nodes/0/flushes"), 9);
  EXPECT_EQ(figure(run, "/cassandra/nodes/0/sstables"), 3);
  EXPECT_NEAR(figure(run, "/cassandra/stored"), figure(run, "/messages/completed"), 10);
}

TEST(Storage, BatchSyncWaitsForTheDisk) {
  const std::string slow_disk = "platform.groups.ring.disk.latency=5ms";
  EXPECT_THAT(figure(run_node({slow_disk}), "/latency_s/mean"), within(0.01, 0.002));
  EXPECT_THAT(figure(run_node({slow_disk, "cassandra.commitlog_sync=batch"}), "/latency_s/mean"),
              within(0.02, 0.007));
}

TEST(Storage, WritesWaitForADiskThatCannotKeepUp) {
  const PrintedRun run =
      run_node({"duration=300s", "warmup=20s", "streams.rows={rate: max, in_flight: 1}",
                "platform.groups.ring.disk.write=2MiB/s",
                "cassandra={memtable_heap_space: 3MiB, compaction_throughput: 1B/s}",
                "cassandra.write_request_timeout=10s"});
  // Each row is written twice: to the commit log, and in a flush.
  EXPECT_THAT(figure(run, "/cassandra/nodes/0/disk_growth_bytes_per_s"), within(0.1, mebibyte));
  EXPECT_EQ(run.summary["bottleneck"]["kind"], "disk");
}

TEST(Storage, AFullDiskStopsWrites) {
  const PrintedRun run = run_node({"platform.groups.ring.disk.size=50MiB"});
  EXPECT_EQ(figure(run, "/cassandra/stored"), 50 * 16);
  EXPECT_GE(figure(run, "/messages/lost"), (50 - 2) * 16 - 1);
  EXPECT_EQ(figure(run, "/cassandra/disk_full_in_s"), 0);
}

TEST(Storage, ATtlBoundsTheDisk) {
  const PrintedRun run =
      run_node({"duration=600s", "cassandra={memtable_heap_space: 30MiB, ttl: 60s}",
                "cassandra={compaction: twcs, compaction_window: 60s, gc_grace: 0s}"});
  EXPECT_GE(figure(run, "/cassandra/disk_used_bytes"), 60 * mebibyte);
  EXPECT_LT(std::ranges::max(run.timeline.column("cassandra_disk_used_bytes")), 200 * mebibyte);
  EXPECT_TRUE(run.summary["cassandra"]["disk_full_in_s"].is_null());
}

// LZ4 shrinks the web pages between three and five times.
const std::vector<std::string> pages = {"payloads.page={size: 64KiB, like: web-pages}",
                                        "streams.rows.size=null", "streams.rows.payload=page"};

double with_pages(std::vector<std::string> settings, const std::string& pointer) {
  settings.insert(settings.begin(), pages.begin(), pages.end());
  return figure(run_ring(settings), pointer);
}

auto lz4_ratio() {
  return ::testing::AllOf(::testing::Gt(3), ::testing::Lt(5));
}

TEST(Compression, ShrinksTablesByThePayloadsRatio) {
  const std::string growth = "/cassandra/nodes/0/disk_growth_bytes_per_s";
  const double raw = with_pages({"cassandra.table_compression=none"}, growth);
  EXPECT_THAT(raw, within(0.01, 100 * 65536));
  EXPECT_THAT(raw / with_pages({}, growth), lz4_ratio());
}

TEST(Compression, AFlushUsesLz4InPlaceOfASlowCodecSince40) {
  const auto flushed = [](const std::string& keys) {
    return with_pages({"duration=3s", "cassandra.memtable_heap_space=24MiB", "cassandra=" + keys},
                      "/cassandra/tables/cassandra/disk_used_bytes");
  };
  EXPECT_GT(flushed("{table_compression: zlib}"),
            1.2 * flushed("{table_compression: zlib, version: 3.11}"));
}

TEST(Compression, TheThrottleCountsCompressedBytesSince311) {
  const auto compactions = [](const std::string& version) {
    return with_pages({"duration=20s", "cassandra.version=" + version,
                       "cassandra={memtable_heap_space: 24MiB, compaction_throughput: 1MiB/s}"},
                      "/cassandra/nodes/0/compactions");
  };
  // The first merge starts at 5 s, and reads 32 MiB, or about 10 compressed.
  EXPECT_EQ(compactions("2.1"), 0);
  EXPECT_GT(compactions("3.11"), 0);
}

TEST(Compression, RelievesTheLinkBetweenDatacenters) {
  const auto throughput = [](const std::string& where) {
    return with_pages(
        {"platform.groups.far={count: 3, cores: 4, nic: 100Gbps, datacenter: dc2}",
         "platform.between_datacenters={latency: 1ms, bandwidth: 10MB/s}",
         "cassandra={hosts: [ring, far], consistency: ALL}",
         "streams.rows={rate: max, in_flight: 16}", "cassandra.internode_compression=" + where},
        "/throughput_per_s");
  };
  EXPECT_THAT(throughput("dc") / throughput("none"), lz4_ratio());
}

}  // namespace
}  // namespace spillway::testing
