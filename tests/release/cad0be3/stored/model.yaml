# A capacity model, written by `spillway arion train`.
version: 1
trained_on: 12 measured runs of inputs/rates.csv
regression:
  streams: 0.08911
  log_size: -0.25964
  replication: -0.27466
  intercept: 11.90237
  sigma: 0.8
limits:
  stream:
    per_message: 21.353us
    per_byte: 21.353ns/B
    per_replica: 7.816us
    per_replica_byte: 7.816ns/B
  partition:
    per_message: 5.921us
    per_byte: 5.921ns/B
    per_replica: 2.167us
    per_replica_byte: 2.167ns/B
  ring:
    per_message: 4.737us
    per_byte: 4.737ns/B
    per_replica: 1.734us
    per_replica_byte: 1.734ns/B
