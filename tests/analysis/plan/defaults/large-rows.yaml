version: 1
duration: 2min
warmup: 5s
platform:
  groups:
    api: {count: 1, cores: 16, nic: 10Gbps}
    ring: {count: 3, cores: 8, memory: 64GiB, nic: 10Gbps, disk: {size: 20TB}, price: 500/month}
cassandra: {hosts: ring, consistency: QUORUM, ttl: 1d, compaction: twcs}
streams:
  w: {hosts: api, rate: 1000/s, size: 50kB, keys: distinct}
slo: {p99: 100ms, loss: 0.01%}
plan: {load: 2x, choose: {platform.groups.ring.count: 3..12}}
