version: 1
duration: 4s
warmup: 1s
platform:
  groups:
    clients: {count: 1, cores: 2, nic: 1Gbps, price: 0.10/h}
    ring: {count: 4, type: i4i.xlarge}
cassandra: {hosts: ring, replication_factor: 3, driver: {idempotent: true}}
streams:
  writer: {hosts: clients, rate: 100/s, size: 200B, keys: distinct}
slo: {p99: 3s, loss: 1%, disk: 80%}
uncertain:
  streams.writer.size: 100B..400B
plan:
  load: 2x
  survive: [ring]
  horizon: 30d
  confidence: 80%
  choose:
    platform.groups.ring.count: 4..5
sweep:
  vary: {load: [1x, 2x]}
  seeds: 2
  baseline: {load: 1x}
