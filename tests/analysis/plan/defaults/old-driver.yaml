version: 1
duration: 40s
warmup: 2s
platform:
  groups:
    app: {count: 1, type: c6i.2xlarge}
    ring: {count: 6, type: i4i.xlarge, racks: [a, b, c]}
cassandra: {hosts: ring, version: "4.1", consistency: LOCAL_QUORUM, ttl: 1d, compaction: twcs, gc_grace: 3h, driver: {version: 3, idempotent: true}}
streams:
  w: {hosts: app, rate: 1000/s, size: 300B, keys: distinct}
slo: {p99: 250ms, loss: 0.01%}
plan: {survive: [ring/a], choose: {platform.groups.ring.count: [3, 6]}}
