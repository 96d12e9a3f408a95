version: 1
duration: 30s
platform:
  groups:
    api: {count: 2, cores: 4, nic: 1Gbps}
    ring: {count: 3, cores: 4, nic: 1Gbps}
cassandra: {hosts: ring}
streams:
  orders: {hosts: api, rate: 1000/s, size: 1kB, keys: distinct}
  audit: {hosts: api, rate: 1/s, size: 1kB, keys: distinct}
events:
  - {at: 10s, for: 10s, hosts: api-0, down: true}
slo: {loss: 1%}
