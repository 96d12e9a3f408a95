version: 1
duration: 10s
warmup: 5s
platform: {groups: {ring: {count: 12, cores: 4, nic: 10Gbps}, app: {count: 4, cores: 8, nic: 10Gbps}}}
cassandra: {version: "3.11", hosts: ring, replication_factor: 3, consistency: QUORUM, costs: {extends: default, read_cpu_per_byte: 8ns/B, mutation_cpu_per_byte: 30ns/B}}
streams:
  calm: {hosts: app, operation: read, rate: 2000/s, size: 1kB, keys: {uniform: 10000000}}
  hot: {hosts: app, count: 4, operation: read, rate: 4000/s, size: 50kB, keys: {uniform: 1}}
