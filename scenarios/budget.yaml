# Next year's budget for a telemetry pipeline: two million devices report to Kafka, Storm 2.6 parses
# the readings, and Cassandra 4.1 keeps them on twelve nodes in three zones.
#
# Today's peak:      spillway run budget
# What to buy next:  spillway plan budget
version: 1
name: budget
duration: 60s
warmup: 5s
start: peak

platform:
  groups:
    storm: {count: 6, type: c6i.2xlarge, racks: [a, b, c]}
    api: {count: 3, type: c6i.xlarge}
    ring: {count: 12, type: i4i.2xlarge, racks: [a, b, c]}

payloads:
  reading: {size: 300B, like: short-messages}
  state: {size: 200B, like: short-messages}

storm:
  version: 2.6.2
  hosts: storm
  worker_memory: 4GiB
  max_spout_pending: 1000
  spouts:
    kafka:
      parallelism: 12
      payload: reading
      rate: {cycle: {low: 20000/s, high: 45000/s, peak_at: 14h}}
      keys: {uniform: 2000000}  # devices
      kafka: {partitions: 48, retention: 3d}
  bolts:
    parse: {parallelism: 12, inputs: [{from: kafka, grouping: local_or_shuffle}], cost: {lognormal: {mean: 90us, cv: 0.5}}}
    series: {parallelism: 12, inputs: [{from: parse, grouping: local_or_shuffle}], cost: 15us, writes: readings}
    dedupe:
      parallelism: 12
      inputs: [{from: parse, grouping: fields}]
      cost: 20us
      selectivity: 0.25
      payload: state
      streams: {alerts: {selectivity: 0.01}}
    latest: {parallelism: 6, inputs: [{from: dedupe, grouping: local_or_shuffle}], cost: 15us, writes: device_state}
    alert: {parallelism: 3, inputs: [{from: dedupe, stream: alerts}], cost: 30us, payload: state, writes: open_alerts}

cassandra:
  version: "4.1"
  hosts: ring
  replication_factor: 3
  consistency: LOCAL_QUORUM
  heap: 16GiB
  driver: {version: 4, idempotent: true}
  tables:
    # A week of readings, in one partition for each device.
    readings: {compaction: twcs, compaction_window: 6h, ttl: 7d, gc_grace: 3h, compression_ratio: 0.3, data: 2.2TB}
    # Each of these has at most one row for a device.
    device_state: {compaction: lcs, overwrite: 100%, compression_ratio: 0.5, data: 260MB}
    open_alerts: {compaction: stcs, overwrite: 100%, compression_ratio: 0.5, data: 100MB}

streams:
  point: {hosts: api, count: 3, operation: read, table: device_state, rate: 1500/s, size: 200B, keys: {uniform: 2000000}}
  lasthour: {hosts: api, count: 3, operation: read, table: readings, rows: 60, within: 1h, rate: 150/s, size: 300B, keys: {uniform: 2000000}}
  close: {hosts: api, count: 3, operation: delete, table: open_alerts, rate: 100/s, size: 200B, keys: {uniform: 2000000}}

slo: {p99: 250ms, loss: 0.01%, lag: 60s, disk: 70%}

plan:
  load: 2.5x
  survive: [ring/a, storm/a]
  horizon: 365d
  choose:
    platform.groups.ring.type: [i4i.xlarge, i4i.2xlarge, i4i.4xlarge, i3en.xlarge, i3en.3xlarge]
    platform.groups.ring.count: "9..36:3"
    platform.groups.storm.count: "18..36:9"
