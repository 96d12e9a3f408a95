# Each node takes 30 MB/s and may compact 16 MiB/s. SSTables pile up, and as each partition
# is written all along, reads look in most of them.
#
# Lift the throttle:  --set cassandra.compaction_throughput=256MiB/s
version: 1
name: compaction-backlog
duration: 400s
platform:
  latency: 50us
  groups:
    clients: {count: 1, cores: 8, nic: 10Gbps}
    cassandra: {count: 3, cores: 8, memory: 32GiB, nic: 10Gbps, disk: {read: 1GB/s, write: 800MB/s}}
cassandra:
  version: "2.1"
  hosts: cassandra
  replication_factor: 3
  consistency: QUORUM
  memtable_heap_space: 128MiB
  compaction_throughput: 16MiB/s
  concurrent_compactors: 4  # enough that the throttle is the limit, and not their CPU time
streams:
  images: {hosts: clients, rate: 30/s, size: 1MB, keys: {uniform: 20}}
  lookups: {hosts: clients, operation: read, consistency: ONE, rate: 10/s, size: 1kB, keys: {uniform: 20}}
