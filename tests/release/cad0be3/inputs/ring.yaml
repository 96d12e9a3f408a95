version: 1
duration: 12s
fidelity: exact
dispatch: simgrid
platform:
  groups:
    clients: {count: 1, cores: 2, nic: 1Gbps, price: 0.10/h}
    ring: {count: 4, cores: 2, nic: 1Gbps, price: 0.70/h}
cassandra:
  hosts: ring
  replication_factor: 2
  coordinators: 3
  compaction: lcs
  data: 1MB
  gc_grace: 1d
  gc_threads: 1
  max_mutation_size: 8MiB
  startup_time: 1s
  stream_throughput_outbound: 50MB/s
  driver: {version: 4, timeout: 1s, idempotent: true}
  tables:
    latest: {compaction: ucs}
streams:
  writer: {hosts: clients, rate: 100/s, size: 100B, keys: distinct}
  reader: {hosts: clients, rate: 20/s, size: 100B, operation: read, table: latest, keys: {uniform: 100}}
controllers:
  arion: {policy: paper}
events:
  - {at: 1s, for: 1s, hosts: ring-2, silent: true}
  - {at: 3s, hosts: ring-0, restart: rolling, wait_for_hints: true}
  - {at: 6s, hosts: ring, add: 1}
  - {at: 9s, hosts: ring-3, remove: true}
slo: {p99: 5s, loss: 50%}
