# What Storm 0.9 to 1.2 costs, beside the user's code. scripts/fit-corpus writes the fitted costs.
version: 1
model_error: {capacity_low: 0.4, capacity_high: 4.1, basis: "four published sets of Storm clusters, each left out of the fit in turn, of whose rows it holds 86%"}
tuple_cpu: {value: 2.98us, origin: fitted, source: &clusters "four published sets of clusters, of 0.9 to 1.0"}
wakeup_cpu: {value: 17.1us, origin: fitted, source: *clusters}
serialize_cpu: {value: 2.98us, origin: fitted, source: *clusters}
network_cpu: {value: 1.9us, origin: fitted, source: "the lab's Storm 2.8.0, as in lab.yaml"}
serialize_cpu_per_byte: {value: 0.72ns/B, origin: measured, source: "Storm 2.8.0 on a busy AMD EPYC, by scripts/measure-storm"}
network_cpu_per_byte: {value: 0.13ns/B, origin: measured, source: "a JVM on a busy AMD EPYC, by scripts/measure-storm"}
tuple_header: {value: 30B, origin: documented, source: "MessageBatch and KryoTupleSerializer: 6 B of framing, two ids, one anchor and a list"}
tuple_memory: {value: 250B, origin: assumed, source: "a TupleImpl with its list of values and its message id"}
spout_sleep: {value: 1ms, origin: documented, source: topology.spout.wait.progressive.level3.sleep.millis in defaults.yaml}
back_pressure_poll: {value: 50ms, origin: documented, source: topology.backpressure.check.millis in defaults.yaml}
supervisor_poll: {value: 3s, origin: documented, source: supervisor.monitor.frequency.secs in defaults.yaml}
nimbus_poll: {value: 10s, origin: documented, source: nimbus.monitor.freq.secs in defaults.yaml}
worker_start: {value: 10s, origin: assumed, source: "fetching the assignment and starting a JVM"}
gc_cpu: {value: 5ms, origin: assumed, source: a young collection that finds almost nothing live}
gc_cpu_per_byte: {value: 1ns/B, origin: assumed, source: copying tuples that wait in queues}
gc_old_cpu_per_byte: {value: 2ns/B, origin: assumed, source: a full collection takes about 2 s for each live gigabyte}
heap_floor: {value: 30MB, origin: assumed, source: "Storm's own objects, and none of the topology's state"}
tuple_allocation: {value: 500B, origin: assumed, source: twice tuple_memory}
allocation_per_byte: {value: 1, origin: assumed, source: one copy of the payload for each queue that it enters}
