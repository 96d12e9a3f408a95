# Cassandra 4 and 5, with Java driver 4. scripts/fit-corpus writes the first block: see docs/validation.md.
version: 1
extends: ../default.yaml
client_cpu: {value: 4.05us, origin: fitted, source: &clusters "a live ring of 5.0.9, and published clusters of 4.0 and 5.0"}
client_wait_cpu: {value: 24.3us, origin: fitted, source: *clusters}
client_delay: {value: 71us, origin: fitted, source: *clusters}
coordinator_cpu: {value: 3.67us, origin: fitted, source: *clusters}
coordinator_cpu_per_byte: {value: 1.22ns/B, origin: fitted, source: *clusters}
internode_cpu: {value: 3.56us, origin: fitted, source: *clusters}
internode_cpu_per_byte: {value: 1.22ns/B, origin: fitted, source: *clusters}
handover_cpu: {value: 54.5us, origin: fitted, source: *clusters}
wait_cpu: {value: 136us, origin: fitted, source: *clusters}
wake_delay: {value: 46us, origin: fitted, source: *clusters}
mutation_cpu_per_byte: {value: 2.45ns/B, origin: fitted, source: *clusters}
read_cpu: {value: 8.74us, origin: fitted, source: *clusters}
read_cpu_per_sstable: {value: 8.74us, origin: fitted, source: *clusters}

# From a live 5.0.9 node on one core of a virtual AMD EPYC.
client_handover_cpu: {value: 76us, origin: measured, source: "driver 4.19 with one write in flight to a live ring, less client_cpu"}
partition_cpu: {value: 2.9us, origin: measured, source: &puts "a live 5.0.9 node's local write latency, with one partition"}
partition_cpu_per_byte: {value: 1.3ns/B, origin: measured, source: *puts}
mutation_cpu: {value: 2.2us, origin: measured, source: "what a partition for each row adds to that latency"}
mutation_cpu_per_cell: {value: 0.96us, origin: measured, source: &cells "a live 5.0.9 node's CPU time with rows of 1 and 32 columns"}
read_cpu_per_cell: {value: 0.2us, origin: measured, source: *cells}
read_cpu_per_byte: {value: 1.3ns/B, origin: measured, source: &scans "a live 5.0.9 node, as replica and coordinator, on 1,000 rows of 100 B and 1 kB"}
read_cpu_per_row: {value: 1.45us, origin: measured, source: *scans}
read_cpu_per_tombstone: {value: 0.84us, origin: measured, source: "a live 5.0.9 node, as replica and coordinator, on 10,000 tombstones"}
cpu_cv: {value: 1.5, origin: fitted, source: "a live 5.0.9 node with one write in flight"}
spin_cores: {value: 0.3, origin: fitted, source: "a live 5.0.9 node's CPU time at 500 and 900 writes a second"}
spin_time: {value: 10ms, origin: documented, source: stopCheckInterval in SEPWorker}
write_allocation: {value: 7.1kB, origin: measured, source: &allocated "a live 5.0.9 node's TotalThreadAllocatedBytes"}
read_allocation: {value: 14kB, origin: measured, source: *allocated}
allocation_per_byte: {value: 3.1, origin: measured, source: *allocated}
gc_cpu: {value: 150ms, origin: fitted, source: &pauses "a live 5.0.9 node's pauses with heaps of 1 GiB and 4 GiB"}
gc_cpu_per_byte: {value: 0.3ns/B, origin: fitted, source: *pauses}
heap_floor: {value: 200MB, origin: fitted, source: *pauses}
validation_cpu: {value: 3.4us, origin: fitted, source: &repairs "the times of repairs of 100 B and 1 kB rows on live 5.0.9 nodes"}
validation_cpu_per_byte: {value: 1.7ns/B, origin: fitted, source: *repairs}

# From the node's log, in the lab's parts `disk` and `reads`, on a virtual Intel Xeon.
memtable_row_overhead: {value: 492B, origin: measured, source: "a live 5.0.9 node's memtables, with rows of 16 B to 1 kB"}
flush_cpu_per_byte: {value: 4ns/B, origin: measured, source: "an idle 5.0.9 node flushed 31 MB of 1 kB rows in 117 ms, LZ4 included"}
compaction_cpu_per_byte: {value: 38ns/B, origin: measured, source: "an idle 5.0.9 node compacted 47 MB of 1 kB rows in 1.8 s, LZ4 included"}
