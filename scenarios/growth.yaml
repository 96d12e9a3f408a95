# Which machines, and how many, for three times the writes with one lost?
# The ring is like that of validation/azure, and the prices are examples. See docs/planning.md.
version: 1
name: growth
duration: 60s
warmup: 1s
platform:
  latency: 50us
  groups:
    client: {count: 1, cores: 16, nic: 11Gbps}
    cassandra:
      count: 3
      cores: 8
      memory: 56GiB
      nic: 6Gbps
      price: 0.75/h
      disk: {read: 384MB/s, write: 384MB/s, size: 4TB}
cassandra:
  version: "3.11"
  hosts: cassandra
  costs: azure
  replication_factor: 3
  consistency: LOCAL_QUORUM
  num_tokens: 64
  driver: {version: 4, idempotent: true}   # it steers round a silent node, and driver 3 does not
  compaction: twcs
  compaction_window: 1h
  ttl: 12h
  gc_grace: 3h
  concurrent_writes: 64
  concurrent_compactors: 4
  compaction_throughput: 128MiB/s
streams:
  orders: {hosts: client, rate: 4000/s, size: 4100B, keys: distinct}
slo: {p99: 50ms, loss: 0.01%}
plan:
  load: 3x
  survive: [cassandra]
  choose:
    platform.groups.cassandra: [{cores: 4, price: 0.40/h}, {cores: 8, price: 0.75/h}]
    platform.groups.cassandra.count: 3..16
