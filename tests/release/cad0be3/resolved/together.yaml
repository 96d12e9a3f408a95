version: 1
name: together
duration: 90s
warmup: 0s
seed: 1
fidelity: auto
dispatch: fast
load: 1x
platform:
  latency: 50us
  groups:
    nimbus:
      count: 1
      cores: 8
      nic: 1Gbps
      speed: 1
      memory: 16GiB
      disk: {read: 200MB/s, write: 150MB/s, size: 2TB, latency: 0s}
      racks: [rack1]
      datacenter: dc1
      price: 0/h
    storm:
      count: 8
      cores: 8
      nic: 1Gbps
      speed: 1
      memory: 16GiB
      disk: {read: 200MB/s, write: 150MB/s, size: 2TB, latency: 0s}
      racks: [rack1]
      datacenter: dc1
      price: 0/h
    cassandra:
      count: 6
      cores: 12
      nic: 1Gbps
      speed: 1
      memory: 32GiB
      disk: {read: 200MB/s, write: 150MB/s, size: 2TB, latency: 0s}
      racks: [rack1]
      datacenter: dc1
      price: 0/h
    clients:
      count: 2
      cores: 12
      nic: 1Gbps
      speed: 1
      memory: 32GiB
      disk: {read: 200MB/s, write: 150MB/s, size: 2TB, latency: 0s}
      racks: [rack1]
      datacenter: dc1
      price: 0/h
    spare:
      count: 6
      cores: 12
      nic: 1Gbps
      speed: 1
      memory: 32GiB
      disk: {read: 200MB/s, write: 150MB/s, size: 2TB, latency: 0s}
      racks: [rack1]
      datacenter: dc1
      price: 0/h
payloads: {page: {profile: web-pages}, extract: {size: 1kB}}
cassandra:
  version: 2.1
  hosts: cassandra
  costs:
    extends: none
    client_cpu: {value: 851ns, origin: fitted, source: "Arion's Fig. 2, Eq. 1 and σ"}
    client_cpu_per_byte: {value: 214ns/B, origin: fitted, source: "Arion's Fig. 2, Eq. 1 and σ"}
    client_delay: {value: 0s, origin: assumed, source: in no profile}
    client_delay_cv: {value: 0, origin: assumed, source: in no profile}
    network_thread_cpu: {value: 3.99us, origin: fitted, source: "Arion's Fig. 2, Eq. 1 and σ"}
    network_thread_cpu_per_byte:
      value: 44.6ns/B
      origin: fitted
      source: Arion's Fig. 2, Eq. 1 and σ
    network_thread_per_replica: {value: 0.3, origin: fitted, source: "Arion's Fig. 2, Eq. 1 and σ"}
    coordinator_cpu: {value: 10us, origin: assumed, source: the paper found the hardware underused}
    coordinator_cpu_per_byte: {value: 0s/B, origin: assumed, source: in no profile}
    internode_cpu: {value: 5us, origin: assumed, source: the paper found the hardware underused}
    internode_cpu_per_byte: {value: 0s/B, origin: assumed, source: in no profile}
    wake_delay: {value: 0s, origin: assumed, source: in no profile}
    wake_delay_cv: {value: 0, origin: assumed, source: in no profile}
    mutation_cpu: {value: 10us, origin: assumed, source: the paper found the hardware underused}
    mutation_cpu_per_byte: {value: 0s/B, origin: assumed, source: in no profile}
    partition_cpu: {value: 16.9us, origin: fitted, source: "Arion's Fig. 2, Eq. 1 and σ"}
    partition_cpu_per_byte: {value: 0s/B, origin: assumed, source: in no profile}
    read_cpu: {value: 80us, origin: assumed, source: the paper times no reads}
    read_cpu_per_byte: {value: 0s/B, origin: assumed, source: in no profile}
    read_cpu_per_sstable: {value: 40us, origin: assumed, source: the paper times no reads}
    flush_cpu_per_byte:
      value: 10ns/B
      origin: assumed
      source: the paper found the hardware underused
    compaction_cpu_per_byte:
      value: 20ns/B
      origin: assumed
      source: the paper found the hardware underused
    header: {value: 100B, origin: assumed, source: "TCP, IP and Cassandra's framing"}
    row_overhead: {value: 30B, origin: assumed, source: "key, timestamp and lengths"}
    memtable_row_overhead: {value: 200B, origin: assumed, source: the JVM's objects for a row}
    cpu_cv: {value: 0, origin: assumed, source: in no profile}
    handover_cpu: {value: 0s, origin: assumed, source: in no profile}
    client_handover_cpu: {value: 0s, origin: assumed, source: in no profile}
    spin_cores: {value: 0, origin: assumed, source: in no profile}
    spin_time: {value: 0s, origin: assumed, source: in no profile}
    write_allocation: {value: 0B, origin: assumed, source: in no profile}
    read_allocation: {value: 0B, origin: assumed, source: in no profile}
    gc_cpu: {value: 0s, origin: assumed, source: in no profile}
    gc_cpu_per_byte: {value: 0s/B, origin: assumed, source: in no profile}
    gc_old_cpu_per_byte: {value: 0s/B, origin: assumed, source: in no profile}
    heap_floor: {value: 0B, origin: assumed, source: in no profile}
    allocation_per_byte: {value: 0, origin: assumed, source: in no profile}
  replication_factor: 3
  replication_strategy: NetworkTopologyStrategy
  num_tokens: 256
  consistency: ONE
  read_consistency: ONE
  routing: token_aware
  coordinators: 1
  native_transport_max_threads: 128
  concurrent_writes: 32
  concurrent_reads: 32
  write_request_timeout: 2s
  read_request_timeout: 5s
  internode_timeout: false
  internode_compression: all
  failure_detection: 20s
  driver: {version: 2, timeout: 12s, idempotent: true}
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
  concurrent_compactors: 2
  compaction_throughput: 16MiB/s
  compaction: stcs
  compaction_window: 1d
  ttl: unlimited
  gc_grace: 10d
  table_compression: lz4
  data: 0B
storm:
  version: "0.10"
  hosts: storm
  costs:
    extends: none
    tuple_cpu:
      value: 530ns
      origin: measured
      source: Storm 2.8.0 on a busy AMD EPYC, by scripts/measure-storm
    wakeup_cpu:
      value: 12us
      origin: measured
      source: a JVM on a busy AMD EPYC, by scripts/measure-storm
    serialize_cpu:
      value: 2.1us
      origin: measured
      source: Storm 2.8.0 on a busy AMD EPYC, by scripts/measure-storm
    serialize_cpu_per_byte:
      value: 0.72ns/B
      origin: measured
      source: Storm 2.8.0 on a busy AMD EPYC, by scripts/measure-storm
    network_cpu:
      value: 5.9us
      origin: measured
      source: a JVM on a busy AMD EPYC, by scripts/measure-storm
    network_cpu_per_byte:
      value: 0.13ns/B
      origin: measured
      source: a JVM on a busy AMD EPYC, by scripts/measure-storm
    tuple_header:
      value: 30B
      origin: documented
      source: "MessageBatch and KryoTupleSerializer: 6 B of framing, two ids, one anchor and a list"
    tuple_memory:
      value: 250B
      origin: assumed
      source: a TupleImpl with its list of values and its message id
    spout_sleep:
      value: 1ms
      origin: documented
      source: topology.spout.wait.progressive.level3.sleep.millis in defaults.yaml
    back_pressure_poll:
      value: 50ms
      origin: documented
      source: topology.backpressure.check.millis in defaults.yaml
    supervisor_poll:
      value: 3s
      origin: documented
      source: supervisor.monitor.frequency.secs in defaults.yaml
    nimbus_poll: {value: 10s, origin: documented, source: nimbus.monitor.freq.secs in defaults.yaml}
    worker_start: {value: 10s, origin: assumed, source: fetching the assignment and starting a JVM}
    poll_cpu: {value: 0s, origin: assumed, source: in no profile}
    bolt_park_period: {value: 0s, origin: assumed, source: in no profile}
    bolt_park_time: {value: 0s, origin: assumed, source: in no profile}
    bolt_sleep: {value: 0s, origin: assumed, source: in no profile}
    transfer_sleep: {value: 0s, origin: assumed, source: in no profile}
    tuple_allocation: {value: 500B, origin: assumed, source: twice tuple_memory}
    gc_cpu: {value: 5ms, origin: assumed, source: a young collection that finds almost nothing live}
    gc_cpu_per_byte: {value: 1ns/B, origin: assumed, source: copying tuples that wait in queues}
    gc_old_cpu_per_byte:
      value: 2ns/B
      origin: assumed
      source: a full collection takes about 2 s for each live gigabyte
    heap_floor:
      value: 30MB
      origin: assumed
      source: Storm's own objects, and none of the topology's state
    allocation_per_byte:
      value: 1
      origin: assumed
      source: one copy of the payload for each queue that it enters
  max_spout_pending: 200
  message_timeout: 30s
  failure_detection: 30s
  load_aware: true
  batch: {size: 10, timeout: 100ms}
  codec: none
  codec_threads: 4
  spouts:
    crawl:
      parallelism: 2
      cost: 0s
      payload: page
      rate:
        - {at: 0s, rate: 100/s, ramp: false}
        - {at: 20s, rate: 350/s, ramp: false}
        - {at: 50s, rate: 500/s, ramp: false}
      arrivals: poisson
      buffer: unlimited
      stagger: 0s
      selectivity: 1
      replay: true
  bolts:
    match:
      inputs: [{from: crawl, stream: default, grouping: shuffle}]
      parallelism: 6
      cost: 2ms
      selectivity: 30
      payload: extract
      join: false
      writes: nothing
      in_flight: 1024
    store:
      inputs: [{from: match, stream: default, grouping: shuffle}]
      parallelism: 2
      cost: 5us
      selectivity: 1
      join: false
      writes: cassandra
      in_flight: 1024
controllers:
  disco:
    policy: adaptive
    codecs: [none, lz4, snappy, zstd]
    weight: 0.5
    theta: 0.5
    reports: 3
    batches_per_report: 10
    min_accuracy: 0
    threshold: {codec: zstd, above: 1460B}
  arion:
    policy: adaptive
    split: true
    spares: spare
    redirect: true
    spare_ring: 1
    startup: 5s
    release_after: 60s
