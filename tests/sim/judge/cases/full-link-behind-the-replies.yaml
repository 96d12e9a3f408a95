# Each write crosses to the other datacenter once: 900 × 2 kB a second is 14.4 Mbps.
version: 1
duration: 10s
warmup: 2s
platform:
  groups:
    east: {count: 3, type: i4i.2xlarge, datacenter: dc1}
    west: {count: 3, type: i4i.2xlarge, datacenter: dc2}
    app: {count: 1, type: c6i.xlarge, datacenter: dc1}
  between_datacenters: {latency: 30ms, bandwidth: 14Mbps}
cassandra: {hosts: [east, west], consistency: LOCAL_QUORUM, ttl: 1d}
streams:
  w: {hosts: app, rate: 900/s, size: 2kB}
