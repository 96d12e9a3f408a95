version: 1
duration: 30s
warmup: 5s
platform:
  groups:
    api: {count: 1, cores: 8, nic: 1Gbps}
    ring:
      count: 3
      cores: 1
      memory: 8GiB
      nic: 1Gbps
      disk: {write: 25MB/s, read: 50MB/s, size: 20TB}
      price: 0.5/h
cassandra:
  hosts: ring
  consistency: QUORUM
  driver: {idempotent: true}
  memtable_heap_space: 1GiB
streams:
  w: {hosts: api, rate: 1000/s, size: 10kB, keys: distinct}
slo: {p99: 50ms, loss: 0.01%}
plan:
  load: 2x
  choose: {platform.groups.ring.count: 3..9}
