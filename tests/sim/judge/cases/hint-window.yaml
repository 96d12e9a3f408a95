version: 1
duration: 6h
warmup: 5s
platform:
  groups:
    app: {count: 1, type: c6i.4xlarge}
    ring: {count: 12, type: i4i.2xlarge, racks: [a, b, c]}
cassandra: {hosts: ring, version: "4.1", consistency: LOCAL_QUORUM, driver: {idempotent: true}, tables: {t: {compaction: twcs, compaction_window: 6h, ttl: 7d, gc_grace: 3h, data: 2.2TB, compression_ratio: 0.3}}}
streams:
  w: {hosts: app, count: 8, table: t, rate: 5600/s, size: 300B, keys: distinct}
slo: {p99: 250ms, loss: 0.01%}
events: [{at: 10s, for: 4h, hosts: ring/a, silent: true}]
