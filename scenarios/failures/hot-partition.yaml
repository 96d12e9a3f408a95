# Every client writes to one partition, so the ring carries the same whatever its size.
#
# More nodes do nothing:  --set platform.groups.cassandra.count=24
# Bucket the key:         --set 'streams.events.keys={uniform: 256}'
version: 1
name: hot-partition
duration: 20s
platform:
  latency: 50us
  groups:
    clients: {count: 4, cores: 8, nic: 10Gbps}
    cassandra: {count: 12, cores: 4, memory: 32GiB, nic: 10Gbps}
cassandra:
  version: "5.0"
  hosts: cassandra
  replication_factor: 3
  consistency: ALL
streams:
  events: {hosts: clients, count: 4, rate: 20000/s, size: 100B, keys: {uniform: 1}, in_flight: 128}
