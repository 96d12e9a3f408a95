version: 1
duration: 10s
warmup: 1s
platform:
  groups:
    app: {count: 1, type: c6i.2xlarge}
    ring: {count: 12, type: i4i.2xlarge, racks: 3}
cassandra: {hosts: ring, consistency: LOCAL_QUORUM, tables: {t: {compaction: twcs, ttl: 7d, gc_grace: 3h, data: 600GB}}}
streams:
  w: {hosts: app, table: t, rate: 1000/s, size: 1kB, keys: distinct}
slo: {p99: 100ms}
plan: {load: 2.5x, horizon: 365d, choose: {platform.groups.ring.count: [3, 6, 12], platform.groups.ring.type: [i4i.xlarge, i4i.2xlarge]}}
