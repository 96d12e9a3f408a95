version: 1
name: pipeline
duration: 20s
warmup: 1s
start: peak
seed: 1
fidelity: auto
dispatch: fast
load: 1x
platform:
  latency: 50us
  groups:
    storm:
      count: 2
      type: c6i.xlarge
      cores: 4
      nic: 1562Mbps
      speed: 1
      memory: 7.63GiB
      disk: {read: 125MiB/s, write: 125MiB/s, size: 100GiB, latency: 0s}
      racks: [rack1]
      datacenter: dc1
      price: 0.07614155251141552/h
    ring:
      count: 3
      cores: 2
      nic: 1Gbps
      speed: 1
      memory: 16GiB
      disk: {read: 200MB/s, write: 150MB/s, size: 2TB, latency: 0s}
      racks: 3
      datacenter: dc1
      price: 0.7/h
payloads: {page: {size: 2kB, like: web-pages}}
cassandra:
  version: "5.0"
  hosts: ring
  costs:
    extends: none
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
      value: 13us
      origin: fitted
      source: a share of a live 5.0.9 node's CPU time at full speed, for 100 B and 1 kB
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
      value: 10us
      origin: fitted
      source: a share of a live 5.0.9 node's CPU time at full speed, for 100 B and 1 kB
    mutation_cpu_per_byte:
      value: 19ns/B
      origin: fitted
      source: a share of a live 5.0.9 node's CPU time at full speed, for 100 B and 1 kB
    partition_cpu: {value: 15us, origin: assumed, source: a share of the fitted total for a write}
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
    cpu_cv: {value: 1.5, origin: fitted, source: a live 5.0.9 node with one write in flight}
    handover_cpu: {value: 100us, origin: fitted, source: a live 5.0.9 node with one write in flight}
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
  replication_factor: 3
  replication_strategy: NetworkTopologyStrategy
  num_tokens: 16
  consistency: ONE
  read_consistency: ONE
  routing: token_aware
  native_transport_max_threads: 128
  concurrent_writes: 32
  concurrent_reads: 32
  write_request_timeout: 2s
  read_request_timeout: 5s
  internode_timeout: true
  internode_compression: dc
  failure_detection: 20s
  driver: {version: 4, timeout: 2s, idempotent: false}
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
  compaction_throughput: 64MiB/s
  compaction: stcs
  compaction_window: 1d
  ttl: unlimited
  gc_grace: 10d
  table_compression: lz4
  data: 0B
  tables:
    pages:
      compaction: twcs
      compaction_window: 1h
      ttl: 1d
      gc_grace: 1h
      compression: zstd
      data: 1GB
      compression_ratio: 0.4
storm:
  version: 2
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
    poll_cpu:
      value: 6.5us
      origin: measured
      source: an idle executor of Storm 2.8.0 took 0.65% of a virtual AMD EPYC core
    bolt_park_period:
      value: 50us
      origin: documented
      source: Linux's timer slack, which is how long a park of 1 ns lasts
    bolt_park_time:
      value: 57ms
      origin: documented
      source: "topology.bolt.wait.progressive.level2.count in defaults.yaml: 1,000 parks"
    bolt_sleep:
      value: 1ms
      origin: documented
      source: topology.bolt.wait.progressive.level3.sleep.millis in defaults.yaml
    transfer_sleep: {value: 1ms, origin: documented, source: WorkerTransfer.makeTransferThread}
    tuple_allocation:
      value: 670B
      origin: fitted
      source: a live 2.8.0 worker allocated 4.2 kB for a message that enters six queues
    gc_cpu:
      value: 5ms
      origin: measured
      source: a live 2.8.0 worker's pauses of 2.5 ms on two threads
    gc_cpu_per_byte: {value: 1ns/B, origin: assumed, source: copying tuples that wait in queues}
    gc_old_cpu_per_byte:
      value: 2ns/B
      origin: assumed
      source: a full collection takes about 2 s for each live gigabyte
    heap_floor:
      value: 22MB
      origin: measured
      source: what a live 2.8.0 worker kept after each collection, with bolts that hold no state
    allocation_per_byte:
      value: 1
      origin: assumed
      source: one copy of the payload for each queue that it enters
  slots: 2
  worker_memory: 64MiB
  gc_threads: 2
  max_spout_pending: unlimited
  message_timeout: 2s
  failure_detection: 30s
  load_aware: true
  batch: {size: 1, timeout: 1s}
  codec: none
  codec_threads: 1
  spouts:
    crawl:
      parallelism: 1
      tasks: 2
      cost: 0s
      payload: page
      rate: {cycle: {low: 20/s, high: 50/s, period: 1d, peak_at: 14h}}
      arrivals: poisson
      buffer: unlimited
      stagger: 0s
      kafka: {partitions: 4, retention: 1h, commit_period: 5s}
      selectivity: 1
      replay: true
  bolts:
    parse:
      inputs: [{from: crawl, stream: default, grouping: shuffle}]
      parallelism: 1
      tasks: 4
      cost: 1ms
      wait: {exponential: 5ms}
      concurrency: 8
      selectivity: 1
      join: false
      writes: nothing
      in_flight: 1024
    keep:
      inputs: [{from: parse, stream: default, grouping: shuffle}]
      parallelism: 1
      cost: 0s
      selectivity: 1
      join: false
      writes: pages
      in_flight: 1024
controllers:
  disco:
    policy: paper
    codecs: [none, lz4]
    weight: 0.5
    theta: 0.5
    reports: 3
    batches_per_report: 30
    min_accuracy: 0
    threshold: {codec: zstd, above: 1460B}
  scaler: {policy: ds2, utilization: 0.7, interval: 60s, bolts: [parse]}
  shedder: {target: 60s}
  period: 2s
  delay: 50ms
events:
  - {at: 2s, hosts: ring-1, for: 1s, isolate: true}
  - {at: 4s, worker: 1, for: unlimited, down: true}
slo: {p99: 60s, loss: 0.5, lag: 60s, disk: 0.8}
