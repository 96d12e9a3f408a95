# Written by spillway fit for Storm's WordCount on m3.large machines.
# Version 0.1.0, from 2 rows of wordcount.csv.
# Median error of storm.complete_latency_s on the rows held out: 20.0%.
# Median error of throughput_per_s on the rows held out: 17.9%.
version: 1
tuple_cpu:
  value: 2335ns
  origin: fitted
  source: 2 rows of wordcount.csv; within a factor of 1.05, as one of 3 scaled together
  within_factor: 1.05
  scaled_together: true
wakeup_cpu:
  value: 7.693us
  origin: fitted
  source: 2 rows of wordcount.csv; within a factor of 1.13, as one of 3 scaled together
  within_factor: 1.13
  scaled_together: true
serialize_cpu:
  value: 9.253us
  origin: fitted
  source: 2 rows of wordcount.csv; within a factor of 1.05, as one of 3 scaled together
  within_factor: 1.05
  scaled_together: true
serialize_cpu_per_byte:
  value: 3.172ns/B
  origin: fitted
  source: 2 rows of wordcount.csv; within a factor of 1.05, as one of 3 scaled together
  within_factor: 1.05
  scaled_together: true
network_cpu:
  value: 3.782us
  origin: fitted
  source: 2 rows of wordcount.csv; within a factor of 1.13, as one of 3 scaled together
  within_factor: 1.13
  scaled_together: true
network_cpu_per_byte:
  value: 0.08334ns/B
  origin: fitted
  source: 2 rows of wordcount.csv; within a factor of 1.13, as one of 3 scaled together
  within_factor: 1.13
  scaled_together: true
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
poll_cpu: {value: 0s, origin: assumed, source: in no profile}
bolt_park_period: {value: 0s, origin: assumed, source: in no profile}
bolt_park_time: {value: 0s, origin: assumed, source: in no profile}
bolt_sleep: {value: 0s, origin: assumed, source: in no profile}
transfer_sleep: {value: 0s, origin: assumed, source: in no profile}
tuple_allocation: {value: 500B, origin: assumed, source: twice tuple_memory}
gc_cpu: {value: 5ms, origin: assumed, source: a young collection that finds almost nothing live}
gc_cpu_per_byte: {value: 1ns/B, origin: assumed, source: copying tuples that wait in queues}
gc_old_cpu_per_byte:
  value: 2ns/B
  origin: assumed
  source: a full collection takes about 2 s for each live gigabyte
heap_floor:
  value: 30MB
  origin: assumed
  source: Storm's own objects, and none of the topology's state
allocation_per_byte:
  value: 1
  origin: assumed
  source: one copy of the payload for each queue that it enters
fitted_over:
  payloads.sentence.size: [50B, 50B]
  payloads.word.size: [6B, 6B]
  platform.groups.storm.count: [3, 3]
  storm.bolts.counter.parallelism: [6, 6]
  storm.bolts.splitter.parallelism: [1, 1]
  storm.max_spout_pending: [1, 1000]
