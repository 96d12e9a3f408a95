# Storm 2, whose idle threads poll. See docs/jvm.md.
version: 1
extends: ../default.yaml
model_error: {capacity_low: 0.4, capacity_high: 4.1, basis: "published clusters of older versions of Storm, since version 2 was measured on one machine only"}
tuple_cpu: {value: 0.53us, origin: measured, source: "Storm 2.8.0 on a busy AMD EPYC, by scripts/measure-storm"}
wakeup_cpu: {value: 12us, origin: measured, source: "a JVM on a busy AMD EPYC, by scripts/measure-storm"}
serialize_cpu: {value: 2.1us, origin: measured, source: "Storm 2.8.0 on a busy AMD EPYC, by scripts/measure-storm"}
network_cpu: {value: 5.9us, origin: measured, source: "a JVM on a busy AMD EPYC, by scripts/measure-storm"}
poll_cpu: {value: 6.5us, origin: measured, source: "an idle executor of Storm 2.8.0 took 0.65% of a virtual AMD EPYC core"}
bolt_park_period: {value: 50us, origin: documented, source: "Linux's timer slack, which is how long a park of 1 ns lasts"}
bolt_park_time: {value: 57ms, origin: documented, source: "topology.bolt.wait.progressive.level2.count in defaults.yaml: 1,000 parks"}
bolt_sleep: {value: 1ms, origin: documented, source: topology.bolt.wait.progressive.level3.sleep.millis in defaults.yaml}
transfer_sleep: {value: 1ms, origin: documented, source: WorkerTransfer.makeTransferThread}
gc_cpu: {value: 5ms, origin: measured, source: "a live 2.8.0 worker's pauses of 2.5 ms on two threads"}
heap_floor: {value: 22MB, origin: measured, source: "what a live 2.8.0 worker kept after each collection, with bolts that hold no state"}
tuple_allocation: {value: 670B, origin: fitted, source: "a live 2.8.0 worker allocated 4.2 kB for a message that enters six queues"}
