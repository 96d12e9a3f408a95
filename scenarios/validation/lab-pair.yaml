# Two Cassandra 5.0 nodes on a core each, as tests/live/lab runs them. The client shares the first.
#
# The rows of lab-pair.csv set the replication, the consistency, the operation and the load.
version: 1
name: lab-pair
duration: 5s
warmup: 1s
fidelity: exact
platform:
  latency: 5us  # assumed, as are the speeds of the loopback and the disk
  groups:
    ring: {count: 2, cores: 1, speed: 1.03, nic: 40Gbps, disk: {read: 10GB/s, write: 500MB/s}}  # the speed of EC2's m6a, which has this CPU
cassandra:
  version: "5.0"
  hosts: ring
  replication_factor: 2
  heap: 1GiB
  tables:
    events: {compression_ratio: 0.317}
    stored: {compression_ratio: 0.317, data: 16MB}
streams:
  load: {hosts: ring-0, table: events, rate: max, in_flight: 256, size: 1000B, keys: distinct}
