version: 1
duration: 3s
platform: platform.yaml
payloads:
  line: {profile: ../stored/profile.yaml}
cassandra: {hosts: ring, replication_factor: 3, costs: ../stored/costs.yaml}
streams:
  writer: {hosts: clients, payload: line, rate: {trace: trace.csv, column: west, unit: per_row}}
controllers:
  arion: {model: ../stored/model.yaml}
slo: {loss: 0}
