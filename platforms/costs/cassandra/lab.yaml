# Written by spillway fit for the live lab's Cassandra on a virtual Intel Xeon, from 5 rows of lab-cassandra.csv.
# Median error of p50_s on the rows held out: 21.7%.
# Median error of p99_s on the rows held out: 36.9%.
# Median error of throughput_per_s on the rows held out: 2.1%.
version: 1
client_cpu:
  value: 11us
  origin: measured
  source: driver 4.19 at full speed, less its hand-overs
client_cpu_per_byte: {value: 0s/B, origin: assumed, source: in no profile}
client_delay: {value: 77us, origin: fitted, source: a live 5.0.9 node with one write in flight}
client_delay_cv: {value: 0, origin: assumed, source: in no profile}
network_thread_cpu: {value: 0s, origin: assumed, source: in no profile}
network_thread_cpu_per_byte: {value: 0s/B, origin: assumed, source: in no profile}
network_thread_per_replica: {value: 0, origin: assumed, source: in no profile}
coordinator_cpu:
  value: 9.16us
  origin: fitted
  source: 5 rows of lab-cassandra.csv; within a factor of 1.32, as one of 3 scaled together
  within_factor: 1.32
  scaled_together: true
coordinator_cpu_per_byte:
  value: 5ns/B
  origin: assumed
  source: a share of the fitted total for a byte
internode_cpu: {value: 25us, origin: assumed, source: a share of the fitted total for a write}
internode_cpu_per_byte:
  value: 3ns/B
  origin: assumed
  source: a share of the fitted total for a byte
wake_delay: {value: 0s, origin: assumed, source: in no profile}
wake_delay_cv: {value: 0, origin: assumed, source: in no profile}
mutation_cpu:
  value: 7.046us
  origin: fitted
  source: 5 rows of lab-cassandra.csv; within a factor of 1.32, as one of 3 scaled together
  within_factor: 1.32
  scaled_together: true
mutation_cpu_per_byte:
  value: 0.3984ns/B
  origin: fitted
  source: "5 rows of lab-cassandra.csv; not determined: it has no clear effect on these rows"
partition_cpu:
  value: 10.57us
  origin: fitted
  source: 5 rows of lab-cassandra.csv; within a factor of 1.32, as one of 3 scaled together
  within_factor: 1.32
  scaled_together: true
partition_cpu_per_byte: {value: 0s/B, origin: assumed, source: in no profile}
read_cpu:
  value: 97us
  origin: fitted
  source: a live 5.0.9 node's 160 us for a read, less the other costs of one
read_cpu_per_byte:
  value: 5ns/B
  origin: assumed
  source: no reads were checked against a real cluster
read_cpu_per_sstable:
  value: 40us
  origin: assumed
  source: no reads were checked against a real cluster
flush_cpu_per_byte:
  value: 4ns/B
  origin: measured
  source: an idle 5.0.9 node flushed 31 MB of 1 kB rows in 117 ms, LZ4 included
compaction_cpu_per_byte:
  value: 38ns/B
  origin: measured
  source: an idle 5.0.9 node compacted 47 MB of 1 kB rows in 1.8 s, LZ4 included
header: {value: 100B, origin: assumed, source: "TCP, IP and Cassandra's framing"}
row_overhead: {value: 33B, origin: documented, source: "the SSTable format, with a key of 8 bytes"}
memtable_row_overhead:
  value: 492B
  origin: measured
  source: a live 5.0.9 node's memtables, with rows of 16 B to 1 kB
cpu_cv:
  value: 2.59
  origin: fitted
  source: "5 rows of lab-cassandra.csv; not determined: its effect is small beside the errors"
handover_cpu:
  value: 24.69us
  origin: fitted
  source: "5 rows of lab-cassandra.csv; not determined: it trades off against cassandra.costs.coordinator_cpu"
client_handover_cpu:
  value: 46us
  origin: fitted
  source: the CPU time of the lab's client with 1, 16 and 256 writes in flight
spin_cores:
  value: 0.3
  origin: fitted
  source: a live 5.0.9 node's CPU time at 500 and 900 writes a second
spin_time: {value: 10ms, origin: documented, source: stopCheckInterval in SEPWorker}
write_allocation:
  value: 7100B
  origin: measured
  source: a live 5.0.9 node's TotalThreadAllocatedBytes
read_allocation:
  value: 14kB
  origin: measured
  source: a live 5.0.9 node's TotalThreadAllocatedBytes
gc_cpu:
  value: 150ms
  origin: fitted
  source: a live 5.0.9 node's pauses with heaps of 1 GiB and 4 GiB
gc_cpu_per_byte:
  value: 0.3ns/B
  origin: fitted
  source: a live 5.0.9 node's pauses with heaps of 1 GiB and 4 GiB
gc_old_cpu_per_byte:
  value: 2ns/B
  origin: assumed
  source: a full collection takes about 2 s for each live gigabyte
heap_floor:
  value: 200MB
  origin: fitted
  source: a live 5.0.9 node's pauses with heaps of 1 GiB and 4 GiB
allocation_per_byte:
  value: 3.1
  origin: measured
  source: a live 5.0.9 node's TotalThreadAllocatedBytes
fitted_over:
  cassandra.replication_factor: [1, 1]
  platform.groups.client.cores: [1, 1]
  platform.groups.client.count: [1, 1]
  platform.groups.server.cores: [1, 2]
  platform.groups.server.count: [1, 1]
  streams.load.in_flight: [1, 1000]
  streams.load.rate: [1300/s, 1300/s]
  streams.load.size: [100B, 1kB]
