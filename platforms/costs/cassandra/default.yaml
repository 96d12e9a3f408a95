# What Cassandra and its driver cost. Published rows fix the total for a write and for a byte, and
# the two fitted costs take up whatever the assumed ones leave of it: see docs/validation.md.
version: 1
model_error: {capacity_low: 0.5, capacity_high: 1.8, basis: 46 rows of four published Cassandra clusters}
client_cpu: {value: 5us, origin: assumed, source: encoding one asynchronous request}
coordinator_cpu: {value: 60us, origin: assumed, source: &write a share of the fitted total for a write}
coordinator_cpu_per_byte: {value: 5ns/B, origin: assumed, source: &byte a share of the fitted total for a byte}
internode_cpu: {value: 25us, origin: assumed, source: *write}
internode_cpu_per_byte: {value: 3ns/B, origin: assumed, source: *byte}
mutation_cpu: {value: 37us, origin: fitted, source: Netflix's 48 nodes}
mutation_cpu_per_byte: {value: 30ns/B, origin: fitted, source: "three Azure rows, less flushing and compaction"}
partition_cpu: {value: 15us, origin: assumed, source: *write}
read_cpu: {value: 80us, origin: assumed, source: &read no reads were checked against a real cluster}
read_cpu_per_sstable: {value: 40us, origin: assumed, source: *read}
mutation_cpu_per_row: {value: 3us, origin: assumed, source: *write}
flush_cpu_per_byte: {value: 10ns/B, origin: assumed, source: *byte}
compaction_cpu_per_byte: {value: 20ns/B, origin: assumed, source: *byte}
header: {value: 100B, origin: assumed, source: "TCP, IP and Cassandra's framing"}
row_overhead: {value: 33B, origin: documented, source: "the SSTable format, with a key of 8 bytes"}
memtable_row_overhead: {value: 200B, origin: assumed, source: "the JVM's objects for a row"}

# Taken from a live 5.0.9 node, and so only assumed for older versions.
cpu_cv: {value: 1.5, origin: assumed, source: &newer as on a live 5.0.9 node}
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
