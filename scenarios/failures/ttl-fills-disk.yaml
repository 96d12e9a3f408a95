# Two days of rows take 864 GB of each 1.3 TB disk, which still fills on the fourth day.
# Size-tiered compaction keeps expired rows in its largest files, which it has no room to merge.
#
# Drop whole windows:  --set cassandra.tables.metrics.compaction=twcs
version: 1
name: ttl-fills-disk
duration: 74h
platform:
  latency: 50us
  groups:
    clients: {count: 1, cores: 4, nic: 10Gbps}
    cassandra: {count: 3, cores: 8, nic: 10Gbps, disk: {read: 1GB/s, write: 800MB/s, size: 1.3TB}}
cassandra:
  version: "5.0"
  hosts: cassandra
  replication_factor: 3
  consistency: QUORUM
  tables:
    metrics: {compaction: stcs, ttl: 2d, gc_grace: 3h, compaction_window: 2h}
streams:
  samples: {hosts: clients, table: metrics, rate: 50/s, size: 100kB, keys: distinct}
