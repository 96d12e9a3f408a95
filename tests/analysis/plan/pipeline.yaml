# Slow bolts and slow writes on small hosts, so that few messages load them.
version: 1
duration: 20s
warmup: 2s
fidelity: exact
platform:
  latency: 100us
  groups:
    storm: {count: 1, cores: 1, nic: 1Gbps, price: 0.40/h}
    cassandra: {count: 3, cores: 1, nic: 1Gbps, price: 0.70/h, disk: {size: 100GB}}
payloads:
  item: {size: 1kB}
storm:
  version: "2"
  hosts: storm
  costs: ideal
  load_aware: false  # or the one spout keeps every tuple in its own worker
  spouts:
    source: {payload: item, rate: 10/s}
  bolts:
    parse:
      parallelism: 12
      inputs: [{from: source, grouping: shuffle}]
      cost: 80ms
      writes: cassandra
cassandra:
  version: "5.0"
  hosts: cassandra
  costs: {extends: ideal, mutation_cpu: 70ms}
  replication_factor: 1
  write_request_timeout: 10s  # or a chance queue of such slow writes sets off a storm of replays
slo: {p99: 2s}
plan:
  load: 3x
  horizon: 30d
  confidence: none
  choose:
    platform.groups.storm.count: 1..4
    platform.groups.cassandra.count: 1..4
