version: 1
duration: 6s
warmup: 1s
platform:
  groups:
    app: {count: 2, type: c6i.4xlarge}
    ring: {count: 6, type: i3en.xlarge, racks: [a, b, c]}
cassandra: {hosts: ring, consistency: LOCAL_QUORUM, ttl: 3h, compaction: twcs, compaction_window: 1h, gc_grace: 1h, driver: {idempotent: true}}
streams:
  w: {hosts: app, count: 8, rate: 2900/s, size: 300B, keys: distinct}
slo: {p99: 250ms, loss: 0.01%, disk: 70%}
plan: {load: 2.5x, survive: [ring/a], horizon: 365d, choose: {platform.groups.ring.count: [6, 9, 12]}}
