version: 1
duration: 60s
warmup: 2s
platform:
  groups:
    app: {count: 1, type: c6i.4xlarge}
    ring: {count: 6, type: i4i.2xlarge, racks: 3}
cassandra: {hosts: ring, consistency: LOCAL_QUORUM, tables: {t: {compaction: lcs, ttl: 6h, gc_grace: 1h, data: 200GB}}}
streams:
  w: {hosts: app, table: t, rate: 1000/s, size: 10kB, keys: distinct}
slo: {p99: 250ms, loss: 0.01%, disk: 70%}
plan: {load: 2x, horizon: 365d, choose: {platform.groups.ring.count: [3, 6, 12, 18]}}
