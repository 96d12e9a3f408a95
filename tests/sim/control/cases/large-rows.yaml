version: 1
duration: 30s
platform:
  groups:
    clients: {count: 6, cores: 8, nic: 1Gbps}
    cassandra: {count: 6, cores: 12, memory: 32GiB, nic: 1Gbps}
    spare: {count: 1, cores: 12, memory: 32GiB, nic: 1Gbps}
cassandra: {hosts: cassandra, replication_factor: 1}
streams: {s: {hosts: clients, size: 20kB, count: 12, rate: 1100/s, keys: {uniform: 100000}}}
controllers: {arion: {spares: spare}}
sweep: {vary: {controllers.arion.policy: [fixed, paper, adaptive]}}
