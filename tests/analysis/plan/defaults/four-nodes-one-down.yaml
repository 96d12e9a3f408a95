version: 1
name: growth
duration: 100min
load: 3x
warmup: 1s
platform:
  latency: 50us
  groups:
    client: {count: 1, cores: 16, nic: 11Gbps}
    cassandra:
      count: 4
      cores: 8
      memory: 56GiB
      nic: 6Gbps
      price: 0.75/h
      disk: {read: 384MB/s, write: 384MB/s, size: 4TB}
cassandra:
  version: "3.11"
  hosts: cassandra
  costs: azure
  replication_factor: 3
  consistency: LOCAL_QUORUM
  num_tokens: 64
  concurrent_writes: 64
  concurrent_compactors: 4
  compaction_throughput: 128MiB/s
streams:
  orders: {hosts: client, rate: 4000/s, size: 4100B, keys: distinct}
slo: {p99: 25ms, loss: 0.01%}
events: [{at: 1s, hosts: cassandra-0, down: true}]
