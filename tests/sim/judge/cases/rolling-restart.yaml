version: 1
duration: 300s
warmup: 5s
platform:
  groups:
    api: {count: 1, cores: 8, nic: 1Gbps}
    ring: {count: 3, cores: 1, memory: 8GiB, nic: 1Gbps}
cassandra:
  hosts: ring
  consistency: QUORUM
  driver: {idempotent: true}
  startup_time: 10s
streams:
  w: {hosts: api, rate: 2500/s, size: 1kB, keys: distinct}
slo: {p99: 50ms, loss: 0%}
events:
- {at: 30s, hosts: ring, restart: rolling}
