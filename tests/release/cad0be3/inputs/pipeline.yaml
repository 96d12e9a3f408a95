version: 1
duration: 20s
warmup: 1s
start: peak
platform:
  groups:
    storm: {count: 2, type: c6i.xlarge}
    ring: {count: 3, cores: 2, nic: 1Gbps, price: 0.70/h, racks: 3}
payloads:
  page: {size: 2kB, like: web-pages}
storm:
  hosts: storm
  slots: 2
  gc_threads: 2
  worker_memory: 64MiB
  message_timeout: 2s
  spouts:
    crawl:
      payload: page
      tasks: 2
      rate: {cycle: {low: 20/s, high: 50/s, peak_at: 14h}}
      kafka: {partitions: 4, retention: 1h, commit_period: 5s}
  bolts:
    parse: {inputs: [{from: crawl}], tasks: 4, cost: 1ms, wait: {exponential: 5ms}, concurrency: 8}
    keep: {inputs: [{from: parse}], writes: pages}
cassandra:
  hosts: ring
  replication_factor: 3
  tables:
    pages: {compaction: twcs, compaction_window: 1h, ttl: 1d, gc_grace: 1h, data: 1GB, compression: zstd, compression_ratio: 0.4}
controllers:
  disco: {codecs: [none, lz4], batches_per_report: 30}
  scaler: {policy: ds2, interval: 60s, utilization: 70%, bolts: [parse]}
  shedder: {target: 60s}
  period: 2s
  delay: 50ms
events:
  - {at: 2s, for: 1s, hosts: ring-1, isolate: true}
  - {at: 4s, worker: 1, down: true}
slo: {p99: 60s, loss: 50%, lag: 60s, disk: 80%}
