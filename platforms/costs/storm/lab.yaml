# Written by spillway fit for the live lab's Storm on a virtual Intel Xeon, from 6 rows of lab-storm.csv.
# Median error of p50_s on the rows held out: 5.8%.
# Median error of p99_s on the rows held out: 25.3%.
# Median error of throughput_per_s on the rows held out: 3.6%.
version: 1
tuple_cpu:
  value: 721.8ns
  origin: fitted
  source: 6 rows of lab-storm.csv; within a factor of 1.05
  within_factor: 1.05
wakeup_cpu:
  value: 9.539us
  origin: fitted
  source: "6 rows of lab-storm.csv; not determined: it has no clear effect on these rows, as one of 2 scaled together"
serialize_cpu:
  value: 0.38us
  origin: fitted
  source: "6 rows of lab-storm.csv; not determined: it has no clear effect on these rows, as one of 4 scaled together"
serialize_cpu_per_byte:
  value: 0.1303ns/B
  origin: fitted
  source: "6 rows of lab-storm.csv; not determined: it has no clear effect on these rows, as one of 4 scaled together"
network_cpu:
  value: 1.068us
  origin: fitted
  source: "6 rows of lab-storm.csv; not determined: it has no clear effect on these rows, as one of 4 scaled together"
network_cpu_per_byte:
  value: 0.02353ns/B
  origin: fitted
  source: "6 rows of lab-storm.csv; not determined: it has no clear effect on these rows, as one of 4 scaled together"
tuple_header:
  value: 30B
  origin: documented
  source: "MessageBatch and KryoTupleSerializer: 6 B of framing, two ids, one anchor and a list"
tuple_memory:
  value: 250B
  origin: assumed
  source: a TupleImpl with its list of values and its message id
spout_sleep:
  value: 1ms
  origin: documented
  source: topology.spout.wait.progressive.level3.sleep.millis in defaults.yaml
back_pressure_poll:
  value: 50ms
  origin: documented
  source: topology.backpressure.check.millis in defaults.yaml
supervisor_poll:
  value: 3s
  origin: documented
  source: supervisor.monitor.frequency.secs in defaults.yaml
nimbus_poll: {value: 10s, origin: documented, source: nimbus.monitor.freq.secs in defaults.yaml}
worker_start: {value: 10s, origin: assumed, source: fetching the assignment and starting a JVM}
poll_cpu:
  value: 5.167us
  origin: fitted
  source: "6 rows of lab-storm.csv; not determined: it has no clear effect on these rows, as one of 2 scaled together"
bolt_park_period:
  value: 50us
  origin: documented
  source: Linux's timer slack, which is how long a park of 1 ns lasts
bolt_park_time:
  value: 57ms
  origin: documented
  source: "topology.bolt.wait.progressive.level2.count in defaults.yaml: 1,000 parks"
bolt_sleep:
  value: 1ms
  origin: documented
  source: topology.bolt.wait.progressive.level3.sleep.millis in defaults.yaml
transfer_sleep: {value: 1ms, origin: documented, source: WorkerTransfer.makeTransferThread}
tuple_allocation:
  value: 670B
  origin: fitted
  source: a live 2.8.0 worker allocated 4.2 kB for a message that enters six queues
gc_cpu:
  value: 5ms
  origin: measured
  source: a live 2.8.0 worker's pauses of 2.5 ms on two threads
gc_cpu_per_byte: {value: 1ns/B, origin: assumed, source: copying tuples that wait in queues}
gc_old_cpu_per_byte:
  value: 2ns/B
  origin: assumed
  source: a full collection takes about 2 s for each live gigabyte
heap_floor:
  value: 22MB
  origin: measured
  source: what a live 2.8.0 worker kept after each collection, with bolts that hold no state
allocation_per_byte:
  value: 1
  origin: assumed
  source: one copy of the payload for each queue that it enters
model_error: {capacity_low: 0.79, capacity_high: 1.27, basis: a fit's errors on 9 saturated rows}
fitted_over:
  payloads.event.size: [100B, 100B]
  platform.groups.server.cores: [1, 2]
  platform.groups.server.count: [1, 1]
  storm.bolts.a.cost: [0s, 200us]
  storm.bolts.a.wait: [0s, 0s]
  storm.bolts.b.cost: [0s, 200us]
  storm.max_spout_pending: [1, 1000]
  storm.spouts.spout.rate: [800/s, 800/s]
  storm.workers: [1, 2]
