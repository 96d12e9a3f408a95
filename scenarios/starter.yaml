# A small pipeline to start from, which `spillway init` prints.
#
# Change it, check it with `spillway check FILE`, and run it with `spillway run FILE`.
# docs/scenario-reference.md lists every key.
version: 1
duration: 2min
warmup: 5s                        # left out of rates and percentiles

platform:                         # the hosts; `type: i4i.xlarge` can stand for a group's hardware
  groups:
    storm: {count: 2, cores: 8, memory: 16GiB, nic: 1Gbps, price: 200/month}
    ring: {count: 3, cores: 8, memory: 32GiB, nic: 1Gbps, disk: {size: 2TB}, price: 500/month}

payloads:
  event: {size: 500B}

storm:
  version: "2"
  hosts: storm
  max_spout_pending: 500
  spouts:
    events: {parallelism: 2, payload: event, rate: 2000/s}   # or {trace: day.csv}
  bolts:
    parse:
      parallelism: 4
      inputs: [{from: events}]
      cost: 400us                 # CPU time for each tuple; `wait` is time without CPU
    store:
      parallelism: 2
      inputs: [{from: parse}]
      writes: events

cassandra:
  version: "5.0"
  hosts: ring
  replication_factor: 3
  consistency: QUORUM
  driver: {idempotent: true}
  tables:
    events: {compaction: twcs, ttl: 7d, gc_grace: 3h}

events:                           # faults and operations
  - {at: 60s, for: 20s, hosts: ring-0, down: true}

slo: {p99: 250ms, loss: 0.01%}    # a run that misses it exits with status 3

plan:                             # for `spillway plan FILE`
  load: 3x
  choose:
    storm.bolts.parse.parallelism: [4, 8]
    platform.groups.storm.count: 1..4
    platform.groups.ring.count: 3..6
