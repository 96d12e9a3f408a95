version: 1
duration: 30s
warmup: 2s
platform:
  between_datacenters: {latency: 35ms, bandwidth: 1Gbps}
  groups:
    app: {count: 1, type: c6i.2xlarge, datacenter: east}
    east: {count: 3, type: i4i.2xlarge, racks: 3, datacenter: east}
    west: {count: 3, type: i4i.2xlarge, racks: 3, datacenter: west}
cassandra: {hosts: [east, west], replication_factor: {east: 3, west: 3}, consistency: LOCAL_QUORUM, read_consistency: QUORUM, ttl: 1d, compaction: twcs, gc_grace: 3h}
streams:
  ingest: {hosts: app, rate: 5000/s, size: 300B, keys: distinct}
  dashboard: {hosts: app, operation: read, rate: 30/s, size: 300B, keys: distinct}
slo: {p99: 20ms}
