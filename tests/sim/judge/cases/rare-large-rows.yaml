# Every node takes 50 kB and, in one row of 15 MB each 50 s, 300 kB a second. 2 TB last 66 days.
version: 1
duration: 60s
warmup: 10s
platform:
  groups:
    app: {count: 2, cores: 8, nic: 10Gbps}
    ring: {count: 3, cores: 8, memory: 32GiB, nic: 10Gbps, disk: {size: 2TB}}
cassandra: {hosts: ring}
streams:
  w: {hosts: app, rate: 50/s, size: 1kB, keys: distinct}
  blob: {hosts: app, rate: 0.02/s, size: 15MB, keys: distinct}
