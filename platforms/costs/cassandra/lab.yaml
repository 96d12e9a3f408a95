# Written by spillway fit for the live lab's Cassandra on a virtual Intel Xeon, from 5 rows of lab-cassandra.csv.
# Median error of p50_s on the rows held out: 16.1%.
# Median error of p99_s on the rows held out: 41.4%.
# Median error of throughput_per_s on the rows held out: 6.7%.
version: 1
client_cpu:
  value: 0.2617us
  origin: fitted
  source: "5 rows of lab-cassandra.csv; not determined: its effect is small beside the errors, as one of 2 scaled together"
client_cpu_per_byte: {value: 0s/B, origin: assumed, source: in no profile}
client_delay:
  value: 2.571us
  origin: fitted
  source: "5 rows of lab-cassandra.csv; not determined: its effect is small beside the errors, as one of 2 scaled together"
client_delay_cv: {value: 0, origin: assumed, source: in no profile}
network_thread_cpu: {value: 0s, origin: assumed, source: in no profile}
network_thread_cpu_per_byte: {value: 0s/B, origin: assumed, source: in no profile}
network_thread_per_replica: {value: 0, origin: assumed, source: in no profile}
coordinator_cpu:
  value: 10.7us
  origin: fitted
  source: 5 rows of lab-cassandra.csv; within a factor of 1.25, as one of 7 scaled together
  within_factor: 1.25
  scaled_together: true
coordinator_cpu_per_byte:
  value: 0.4317ns/B
  origin: fitted
  source: "5 rows of lab-cassandra.csv; not determined: its effect is small beside the errors, as one of 3 scaled together"
internode_cpu:
  value: 18.98us
  origin: fitted
  source: 5 rows of lab-cassandra.csv; within a factor of 1.25, as one of 7 scaled together
  within_factor: 1.25
  scaled_together: true
internode_cpu_per_byte:
  value: 0.4317ns/B
  origin: fitted
  source: "5 rows of lab-cassandra.csv; not determined: its effect is small beside the errors, as one of 3 scaled together"
wake_delay:
  value: 1.27us
  origin: fitted
  source: "5 rows of lab-cassandra.csv; not determined: its effect is small beside the errors, as one of 2 scaled together"
wake_delay_cv: {value: 1, origin: assumed, source: that of an exponential distribution}
mutation_cpu:
  value: 2.5us
  origin: fitted
  source: 5 rows of lab-cassandra.csv; within a factor of 1.25, as one of 7 scaled together
  within_factor: 1.25
  scaled_together: true
mutation_cpu_per_byte:
  value: 0.8634ns/B
  origin: fitted
  source: "5 rows of lab-cassandra.csv; not determined: its effect is small beside the errors, as one of 3 scaled together"
mutation_cpu_per_row:
  value: 5.639us
  origin: fitted
  source: 5 rows of lab-cassandra.csv; within a factor of 1.25, as one of 7 scaled together
  within_factor: 1.25
  scaled_together: true
partition_cpu:
  value: 2.5us
  origin: fitted
  source: 5 rows of lab-cassandra.csv; within a factor of 1.25, as one of 7 scaled together
  within_factor: 1.25
  scaled_together: true
partition_cpu_per_byte: {value: 0s/B, origin: assumed, source: in no profile}
read_cpu:
  value: 7.85us
  origin: fitted
  source: a live ring of 5.0.9, and published clusters of 4.0 and 5.0
read_cpu_per_byte:
  value: 1.3ns/B
  origin: measured
  source: a live 5.0.9 node, as replica and coordinator, on 1,000 rows of 100 B and 1 kB
read_cpu_per_sstable:
  value: 7.85us
  origin: fitted
  source: a live ring of 5.0.9, and published clusters of 4.0 and 5.0
read_cpu_per_row:
  value: 1.45us
  origin: measured
  source: a live 5.0.9 node, as replica and coordinator, on 1,000 rows of 100 B and 1 kB
read_cpu_per_tombstone:
  value: 840ns
  origin: measured
  source: a live 5.0.9 node, as replica and coordinator, on 10,000 tombstones
flush_cpu_per_byte:
  value: 4ns/B
  origin: measured
  source: an idle 5.0.9 node flushed 31 MB of 1 kB rows in 117 ms, LZ4 included
compaction_cpu_per_byte:
  value: 38ns/B
  origin: measured
  source: an idle 5.0.9 node compacted 47 MB of 1 kB rows in 1.8 s, LZ4 included
validation_cpu:
  value: 3.4us
  origin: fitted
  source: the times of repairs of 100 B and 1 kB rows on live 5.0.9 nodes
validation_cpu_per_byte:
  value: 1.7ns/B
  origin: fitted
  source: the times of repairs of 100 B and 1 kB rows on live 5.0.9 nodes
header: {value: 100B, origin: assumed, source: "TCP, IP and Cassandra's framing"}
row_overhead: {value: 33B, origin: documented, source: "the SSTable format, with a key of 8 bytes"}
memtable_row_overhead:
  value: 492B
  origin: measured
  source: a live 5.0.9 node's memtables, with rows of 16 B to 1 kB
cpu_cv: {value: 1.5, origin: fitted, source: a live 5.0.9 node with one write in flight}
handover_cpu:
  value: 122.4us
  origin: fitted
  source: 5 rows of lab-cassandra.csv; within a factor of 1.25, as one of 7 scaled together
  within_factor: 1.25
  scaled_together: true
client_handover_cpu:
  value: 76us
  origin: measured
  source: driver 4.19 with one write in flight to a live ring, less client_cpu
wait_cpu:
  value: 231.2us
  origin: fitted
  source: 5 rows of lab-cassandra.csv; within a factor of 1.25, as one of 7 scaled together
  within_factor: 1.25
  scaled_together: true
client_wait_cpu:
  value: 1.57us
  origin: fitted
  source: "5 rows of lab-cassandra.csv; not determined: its effect is small beside the errors, as one of 2 scaled together"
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
model_error: {capacity_low: 0.58, capacity_high: 1.73, basis: a fit's errors on 4 saturated rows}
fitted_over:
  cassandra.replication_factor: [1, 1]
  platform.groups.client.cores: [1, 1]
  platform.groups.client.count: [1, 1]
  platform.groups.server.cores: [1, 2]
  platform.groups.server.count: [1, 1]
  streams.load.in_flight: [1, 1000]
  streams.load.rate: [1300/s, 1300/s]
  streams.load.size: [100B, 1kB]
