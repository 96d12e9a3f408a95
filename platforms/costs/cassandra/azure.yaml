# Written by spillway fit for Cassandra 3.11 on Azure DS14_v2 machines.
# Version 0.1.0, from 4 rows of azure.csv.
# Median error of p50_s on the rows held out: 8.8%.
# Median error of p95_s on the rows held out: 27.0%.
# Median error of p99_s on the rows held out: 36.6%.
# Median error of throughput_per_s on the rows held out: 15.3%.
version: 1
client_cpu:
  value: 8.422us
  origin: fitted
  source: 4 rows of azure.csv; within a factor of 1.10
  within_factor: 1.10
client_cpu_per_byte: {value: 0s/B, origin: assumed, source: in no profile}
client_delay:
  value: 1.228ms
  origin: fitted
  source: 4 rows of azure.csv; within a factor of 1.41
  within_factor: 1.41
client_delay_cv:
  value: 1.064
  origin: fitted
  source: 4 rows of azure.csv; within a factor of 1.77
  within_factor: 1.77
network_thread_cpu: {value: 0s, origin: assumed, source: in no profile}
network_thread_cpu_per_byte: {value: 0s/B, origin: assumed, source: in no profile}
network_thread_per_replica: {value: 0, origin: assumed, source: in no profile}
coordinator_cpu: {value: 60us, origin: assumed, source: a share of the fitted total for a write}
coordinator_cpu_per_byte:
  value: 5ns/B
  origin: assumed
  source: a share of the fitted total for a byte
internode_cpu: {value: 25us, origin: assumed, source: a share of the fitted total for a write}
internode_cpu_per_byte:
  value: 3ns/B
  origin: assumed
  source: a share of the fitted total for a byte
wake_delay:
  value: 1266us
  origin: fitted
  source: 4 rows of azure.csv; within a factor of 1.88
  within_factor: 1.88
wake_delay_cv: {value: 5, origin: assumed, source: a long tail whose shape the rows leave open}
mutation_cpu: {value: 37us, origin: fitted, source: Netflix's 48 nodes}
mutation_cpu_per_byte:
  value: 54.52ns/B
  origin: fitted
  source: 4 rows of azure.csv; within a factor of 1.24
  within_factor: 1.24
partition_cpu: {value: 15us, origin: assumed, source: a share of the fitted total for a write}
partition_cpu_per_byte: {value: 0s/B, origin: assumed, source: in no profile}
read_cpu: {value: 80us, origin: assumed, source: no reads were checked against a real cluster}
read_cpu_per_byte:
  value: 5ns/B
  origin: assumed
  source: no reads were checked against a real cluster
read_cpu_per_sstable:
  value: 40us
  origin: assumed
  source: no reads were checked against a real cluster
flush_cpu_per_byte: {value: 0s/B, origin: assumed, source: counted in mutation_cpu_per_byte}
compaction_cpu_per_byte: {value: 0s/B, origin: assumed, source: counted in mutation_cpu_per_byte}
header: {value: 100B, origin: assumed, source: "TCP, IP and Cassandra's framing"}
row_overhead: {value: 33B, origin: documented, source: "the SSTable format, with a key of 8 bytes"}
memtable_row_overhead: {value: 200B, origin: assumed, source: the JVM's objects for a row}
cpu_cv: {value: 1.5, origin: assumed, source: as on a live 5.0.9 node}
handover_cpu: {value: 0s, origin: assumed, source: in no profile}
client_handover_cpu: {value: 0s, origin: assumed, source: in no profile}
spin_cores: {value: 0, origin: assumed, source: in no profile}
spin_time: {value: 0s, origin: assumed, source: in no profile}
write_allocation: {value: 7100B, origin: assumed, source: as on a live 5.0.9 node}
read_allocation: {value: 14kB, origin: assumed, source: as on a live 5.0.9 node}
gc_cpu: {value: 150ms, origin: assumed, source: as on a live 5.0.9 node}
gc_cpu_per_byte: {value: 0.3ns/B, origin: assumed, source: as on a live 5.0.9 node}
gc_old_cpu_per_byte:
  value: 2ns/B
  origin: assumed
  source: a full collection takes about 2 s for each live gigabyte
heap_floor: {value: 200MB, origin: assumed, source: as on a live 5.0.9 node}
allocation_per_byte: {value: 3.1, origin: assumed, source: as on a live 5.0.9 node}
fitted_over:
  cassandra.replication_factor: [1, 3]
  platform.groups.cassandra.count: [6, 6]
  platform.groups.client.count: [1, 1]
  streams.stress.in_flight: [128, 512]
  streams.stress.size: [4100B, 4100B]
