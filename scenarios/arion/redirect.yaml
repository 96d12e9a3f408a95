# Ten streams outgrow the ring, so splitting cannot help, and Arion wakes additional servers.
# It is case 4 of the paper's Table IV. Compare --set controllers.arion.policy=adaptive.
version: 1
name: arion/redirect
duration: 180s
platform: storm8-cassandra6
cassandra:
  version: "2.1"
  hosts: cassandra
  costs: arion-testbed
  replication_factor: 3
  consistency: ONE
streams:
  slow: {hosts: clients, size: 100B, arrivals: periodic, in_flight: 128, count: 4, rate: 8000/s}
  medium: {hosts: clients, size: 100B, arrivals: periodic, in_flight: 128, count: 4, rate: 9000/s}
  fast: {hosts: clients, size: 100B, arrivals: periodic, in_flight: 128, count: 2, rate: 10000/s}
controllers:
  arion: {policy: paper, spares: spare, spare_ring: 1}  # as we read the paper: one host, so one replica
