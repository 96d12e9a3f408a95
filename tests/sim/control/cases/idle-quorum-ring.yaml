version: 1
duration: 20s
platform: storm8-cassandra6
cassandra: {hosts: cassandra, consistency: QUORUM}
streams: {s: {hosts: clients, size: 1kB, count: 6, rate: 4000/s}}
controllers: {arion: {policy: adaptive, spares: spare}}
