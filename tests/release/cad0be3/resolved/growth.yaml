version: 1
name: growth
duration: 60s
warmup: 1s
seed: 1
fidelity: auto
dispatch: fast
load: 1x
platform:
  latency: 50us
  groups:
    client:
      count: 1
      cores: 16
      nic: 11Gbps
      speed: 1
      memory: 16GiB
      disk: {read: 200MB/s, write: 150MB/s, size: 2TB, latency: 0s}
      racks: [rack1]
      datacenter: dc1
      price: 0/h
    cassandra:
      count: 3
      cores: 8
      nic: 6Gbps
      speed: 1
      memory: 56GiB
      disk: {read: 384MB/s, write: 384MB/s, size: 4TB, latency: 0s}
      racks: [rack1]
      datacenter: dc1
      price: 0.75/h
cassandra:
  version: 3.11
  hosts: cassandra
  costs:
    extends: none
    client_cpu: {value: 8422ns, origin: fitted, source: 4 rows of azure.csv; within a factor of 1.10}
    client_cpu_per_byte: {value: 0s/B, origin: assumed, source: in no profile}
    client_delay:
      value: 1228us
      origin: fitted
      source: 4 rows of azure.csv; within a factor of 1.41
    client_delay_cv:
      value: 1.064
      origin: fitted
      source: 4 rows of azure.csv; within a factor of 1.77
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
    wake_delay: {value: 1266us, origin: fitted, source: 4 rows of azure.csv; within a factor of 1.88}
    wake_delay_cv: {value: 5, origin: assumed, source: a long tail whose shape the rows leave open}
    mutation_cpu: {value: 37us, origin: fitted, source: Netflix's 48 nodes}
    mutation_cpu_per_byte:
      value: 54.52ns/B
      origin: fitted
      source: 4 rows of azure.csv; within a factor of 1.24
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
  replication_factor: 3
  replication_strategy: NetworkTopologyStrategy
  num_tokens: 64
  consistency: LOCAL_QUORUM
  read_consistency: LOCAL_QUORUM
  routing: token_aware
  native_transport_max_threads: 128
  concurrent_writes: 64
  concurrent_reads: 32
  write_request_timeout: 2s
  read_request_timeout: 5s
  internode_timeout: false
  internode_compression: dc
  failure_detection: 20s
  driver: {version: 3, timeout: 12s, idempotent: false}
  max_mutation_size: 16MiB
  startup_time: 40s
  stream_throughput_outbound: 24MiB/s
  hinted_handoff_enabled: true
  max_hint_window: 3h
  hinted_handoff_throttle: 1MiB/s
  max_hints_delivery_threads: 2
  commitlog_sync: periodic
  commitlog_sync_period: 10s
  memtable_flush_writers: 2
  concurrent_compactors: 4
  compaction_throughput: 128MiB/s
  compaction: stcs
  compaction_window: 1d
  ttl: unlimited
  gc_grace: 10d
  table_compression: lz4
  data: 0B
streams:
  orders:
    hosts: client
    count: 1
    rate: 4000/s
    arrivals: poisson
    keys: distinct
    buffer: 1s
    stagger: 0s
    size: 4100B
    in_flight: 1024
    operation: write
    table: cassandra
controllers: {}
slo: {p99: 25ms, loss: 0.0001}
