# Once a node has left, each of the other three holds all 1.03 TB, on a disk of 1 TB.
version: 1
duration: 2min
warmup: 5s
platform:
  groups:
    api: {count: 1, cores: 8, nic: 1Gbps}
    ring: {count: 4, cores: 8, memory: 32GiB, nic: 1Gbps, disk: {size: 1TB}}
    small: {count: 1, cores: 8, memory: 32GiB, nic: 1Gbps, disk: {size: 300GB}}
streams: {w: {hosts: api, rate: 20/s, size: 100B, keys: distinct}}
cassandra: {hosts: ring, data: 1.03TB, compaction: lcs}
events: [{at: 10s, hosts: ring-3, remove: true}]
