# Cassandra 2 and 3, and their driver. scripts/fit-corpus writes the fitted costs: see docs/validation.md.
version: 1
model_error: {capacity_low: 0.5, capacity_high: 1.5, basis: "four published Cassandra clusters, each left out of the fit in turn"}
client_cpu: {value: 12.3us, origin: fitted, source: &clusters "published clusters of 3.0 and 3.11, in step with the costs of 4 and 5"}
client_wait_cpu: {value: 74us, origin: fitted, source: *clusters}
client_delay: {value: 68.8us, origin: fitted, source: *clusters}
coordinator_cpu: {value: 4.65us, origin: fitted, source: *clusters}
coordinator_cpu_per_byte: {value: 1.58ns/B, origin: fitted, source: *clusters}
internode_cpu: {value: 3.69us, origin: fitted, source: *clusters}
internode_cpu_per_byte: {value: 1.58ns/B, origin: fitted, source: *clusters}
handover_cpu: {value: 107us, origin: fitted, source: *clusters}
wait_cpu: {value: 315us, origin: fitted, source: *clusters}
wake_delay: {value: 45.2us, origin: fitted, source: *clusters}
mutation_cpu_per_byte: {value: 3.16ns/B, origin: fitted, source: *clusters}
read_cpu: {value: 9.55us, origin: fitted, source: *clusters}
read_cpu_per_sstable: {value: 9.55us, origin: fitted, source: *clusters}

client_handover_cpu: {value: 76us, origin: assumed, source: as measured for driver 4.19}
wake_delay_cv: {value: 1, origin: assumed, source: that of an exponential distribution}
mutation_cpu_per_row: {value: 3us, origin: assumed, source: a share of the work on a whole write}
compaction_cpu_per_byte: {value: 20ns/B, origin: assumed, source: the order of what a live 5.0.9 node takes}
header: {value: 100B, origin: assumed, source: "TCP, IP and Cassandra's framing"}
row_overhead: {value: 33B, origin: documented, source: "the SSTable format, with a key of 8 bytes"}
memtable_row_overhead: {value: 200B, origin: assumed, source: "the JVM's objects for a row"}

# Taken from a live 5.0.9 node, and so only assumed for older versions.
cpu_cv: {value: 1.5, origin: assumed, source: &newer as on a live 5.0.9 node}
mutation_cpu: {value: 2.2us, origin: assumed, source: *newer}
mutation_cpu_per_cell: {value: 0.96us, origin: assumed, source: *newer}
partition_cpu: {value: 2.9us, origin: assumed, source: *newer}
partition_cpu_per_byte: {value: 1.3ns/B, origin: assumed, source: *newer}
read_cpu_per_cell: {value: 0.2us, origin: assumed, source: *newer}
flush_cpu_per_byte: {value: 4ns/B, origin: assumed, source: *newer}
read_cpu_per_byte: {value: 1.3ns/B, origin: assumed, source: *newer}
read_cpu_per_row: {value: 1.45us, origin: assumed, source: *newer}
read_cpu_per_tombstone: {value: 0.84us, origin: assumed, source: *newer}
write_allocation: {value: 7.1kB, origin: assumed, source: *newer}
read_allocation: {value: 14kB, origin: assumed, source: *newer}
allocation_per_byte: {value: 3.1, origin: assumed, source: *newer}
validation_cpu: {value: 3.4us, origin: assumed, source: *newer}
validation_cpu_per_byte: {value: 1.7ns/B, origin: assumed, source: *newer}
gc_cpu: {value: 150ms, origin: assumed, source: *newer}
gc_cpu_per_byte: {value: 0.3ns/B, origin: assumed, source: *newer}
heap_floor: {value: 200MB, origin: assumed, source: *newer}
gc_old_cpu_per_byte: {value: 2ns/B, origin: assumed, source: a full collection takes about 2 s for each live gigabyte}
