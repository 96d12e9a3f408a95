# Storm 1.x, whose queues hand on their tuples in batches.
version: 1
extends: ../default.yaml
bolt_sleep: {value: 1ms, origin: documented, source: &flush topology.disruptor.batch.timeout.millis in defaults.yaml}
transfer_sleep: {value: 1ms, origin: documented, source: *flush}
