# Written by spillway fit for Netflix's Cassandra of 2011 on m1.xlarge machines.
# Version 0.1.0, from 1 row of netflix.csv.
# Median error of throughput_per_s on the rows held out: 4.4%.
version: 1
client_cpu: {value: 5us, origin: assumed, source: encoding one asynchronous request}
client_cpu_per_byte: {value: 0s/B, origin: assumed, source: in no profile}
client_delay: {value: 0s, origin: assumed, source: in no profile}
client_delay_cv: {value: 0, origin: assumed, source: in no profile}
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
wake_delay: {value: 0s, origin: assumed, source: in no profile}
wake_delay_cv: {value: 0, origin: assumed, source: in no profile}
mutation_cpu:
  value: 35.38us
  origin: fitted
  source: 1 row of netflix.csv; within a factor of 1.16
  within_factor: 1.16
mutation_cpu_per_byte: {value: 60ns/B, origin: assumed, source: about what the Azure rows give}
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
  cassandra.replication_factor: [3, 3]
  platform.groups.cassandra.count: [48, 48]
  platform.groups.clients.count: [10, 10]
  streams.stress.count: [10, 10]
  streams.stress.size: [400B, 400B]
